package server

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/gohmm/hmm/internal/jsonfile"
	"github.com/gohmm/hmm/table"
)

// A stateFolder keeps the streams in one file: a line of JSON with its header, and then one for each stream.
//
// A stream stays as it was saved until its next rows, so one whose model is not served today is kept too.
type stateFolder struct {
	path    string
	lock    *flock.Flock
	streams *streams

	saving  sync.Mutex
	changes int64 // of the streams, when they were last saved
}

func stateHeader() jsonfile.Header { return jsonfile.Header{Kind: "serve", Format: 1} }

type savedStream struct {
	Model   string `json:"model"`
	Name    string `json:"name"`
	Version string `json:"version"`
	Rows    int64  `json:"rows"`
	State   []byte `json:"state"`
}

func openState(folder string, streams *streams) (*stateFolder, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	f := &stateFolder{path: filepath.Join(folder, "streams.jsonl"), lock: flock.New(filepath.Join(folder, "lock")), streams: streams}
	if locked, err := f.lock.TryLock(); !locked {
		return nil, fmt.Errorf("%s: %w", folder, cmp.Or(err, errors.New("another server keeps its streams there")))
	}
	if err := f.load(); err != nil {
		return nil, errors.Join(err, f.lock.Unlock())
	}
	return f, nil
}

func (f *stateFolder) load() error {
	file, err := os.Open(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return f.write() // a folder that cannot be written should fail now, not after a day
	} else if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	if err := f.streams.read(file); err != nil {
		return fmt.Errorf("%s: %w; to start without the streams, move the file away", f.path, err)
	}
	return nil
}

func (t *streams) read(file io.Reader) error {
	var header jsonfile.Header
	lines := json.NewDecoder(file)
	if lines.Decode(&header) != nil || header != stateHeader() {
		return fmt.Errorf("these are not streams of format %d", stateHeader().Format)
	}
	for line, now := 2, time.Now(); ; line++ {
		var s savedStream
		switch err := lines.Decode(&s); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("line %d: %w", line, err)
		case s.Rows < 1:
			return fmt.Errorf("line %d: the stream has no rows", line)
		}
		key := streamKey{s.Model, s.Name}
		t.open[key] = &stream{key: key, saved: s.State, version: s.Version, rows: s.Rows, used: now}
	}
}

// save replaces the file, unless no stream has changed.
func (f *stateFolder) save() error {
	f.saving.Lock()
	defer f.saving.Unlock()
	changes := f.streams.changes.Load()
	if changes == f.changes {
		return nil
	}
	if err := f.write(); err != nil {
		return fmt.Errorf("saving the streams: %w", err)
	}
	f.changes = changes
	return nil
}

// write leaves out a stream that cannot be saved, and reports it, so that the others are not lost with it.
func (f *stateFolder) write() error {
	file, err := table.Create(f.path)
	if err != nil {
		return err
	}
	defer file.Discard()
	buffer := bufio.NewWriterSize(file, 1<<16)
	lines := json.NewEncoder(buffer)
	_ = lines.Encode(stateHeader()) // Flush reports any fault in writing
	var unsaved error
	f.streams.each(func(s *stream) {
		if state, err := s.state(); err != nil {
			unsaved = fmt.Errorf("stream %q of %s: %w", s.key.name, s.key.model, err)
		} else {
			_ = lines.Encode(savedStream{s.key.model, s.key.name, s.version, s.rows, state})
		}
	})
	if err := buffer.Flush(); err != nil {
		return err
	}
	return errors.Join(file.Commit(), unsaved)
}
