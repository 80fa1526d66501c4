package table

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A File is an output that takes the place of its path only when it is whole.
// A device or a named pipe cannot be replaced, and is written directly.
type File struct {
	*os.File
	target string // empty if written directly
}

// Create starts a file. The caller must Commit or Discard it.
func Create(path string) (*File, error) {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		direct, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		return &File{File: direct}, nil
	}
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		path = linked
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".hmm-"+rand.Text()[:12]), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, &fs.PathError{Op: "create", Path: path, Err: errors.Unwrap(err)}
	}
	if old != nil {
		_ = draft.Chmod(mode) // restores what the umask took; some file systems have no modes
	}
	return &File{File: draft, target: path}, nil
}

// Write names the path in its error, since the draft will be gone by the time that is read.
func (f *File) Write(p []byte) (int, error) {
	n, err := f.File.Write(p)
	if err != nil && f.target != "" {
		err = &fs.PathError{Op: "write", Path: f.target, Err: errors.Unwrap(err)}
	}
	return n, err
}

// Commit closes the file and puts it in place.
func (f *File) Commit() error {
	if f.target == "" {
		return f.Close()
	}
	err := errors.Join(f.Sync(), f.Close())
	if err == nil {
		err = os.Rename(f.Name(), f.target)
	}
	if err != nil {
		f.Discard()
	}
	return err
}

// Discard leaves the path as it was. After Commit it does nothing.
// It may be called from another goroutine.
func (f *File) Discard() {
	_ = f.Close() // it may be closed already
	if f.target != "" {
		_ = os.Remove(f.Name()) // or be gone already
	}
}
