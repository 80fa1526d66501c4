package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/klauspost/compress/gzip"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gohmm/hmm/table"
)

// checkOutputs keeps the results of a command off its inputs and off each other. It passes over empty paths.
func checkOutputs(paths []string, inputs ...string) error {
	var taken []string
	for _, path := range paths {
		if path == "" || path == os.DevNull {
			continue
		}
		if err := checkNotInput(path, inputs...); err != nil {
			return err
		}
		if isStdout(path) {
			path = "standard output"
		}
		full, _ := filepath.Abs(path) // if there is no working folder, writing will say so
		if slices.Contains(taken, full) {
			return wrongCall(fmt.Sprintf("two results would go to %s; give each its own file", path))
		}
		taken = append(taken, full)
	}
	return nil
}

// writeFiles replaces files with what fill writes. An error or Ctrl-C leaves them all as they were.
// An empty path gets a nil writer, and one that ends in .gz is compressed.
func writeFiles(paths []string, fill func([]io.Writer) error) error {
	names := slices.DeleteFunc(slices.Clone(paths), isStdout)
	interrupted := make(chan os.Signal, 1)
	if len(names) > 0 {
		signal.Notify(interrupted, interrupts...)
		defer signal.Stop(interrupted)
	}
	var files []*table.File
	var zippers []*gzip.Writer
	writers := make([]io.Writer, len(paths))
	for i, path := range paths {
		switch {
		case path == "":
		case isStdout(path) && len(names) > 0:
			writers[i] = dispensable{stdout{}}
		case isStdout(path):
			writers[i] = stdout{}
		default:
			file, err := createDraft(path)
			if err != nil {
				return err
			}
			defer discardDraft(file)
			if files, writers[i] = append(files, file), file; isZipped(path) {
				zipper := gzip.NewWriter(file)
				zippers, writers[i] = append(zippers, zipper), zipper
			}
		}
	}
	// fill may be waiting on a pipe, where nothing can wake it. It ends with the program.
	done := make(chan error, 1)
	go func() { done <- fill(writers) }()
	select {
	case <-interrupted:
		return fmt.Errorf("interrupted; %s was not written", strings.Join(names, " or "))
	case err := <-done:
		for i := 0; i < len(zippers) && err == nil; i++ {
			err = zippers[i].Close()
		}
		for i := 0; i < len(files) && err == nil; i++ {
			err = files[i].Commit()
		}
		return err
	}
}

func isZipped(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".gz") }

// checkOutputFlag catches a mistake in -o before the work, which may take hours.
func checkOutputFlag(cmd *cobra.Command) error {
	o := cmd.Flag("output")
	if o == nil || isStdout(o.Value.String()) {
		return nil
	}
	path := o.Value.String()
	if isRequired(o) && isZipped(path) { // a model, a picture or the like, which is opened as it is
		return wrongCall("what this command saves is not compressed; leave .gz out of the name")
	}
	if kind, _ := pflag.UnquoteUsage(o); kind == "FOLDER" { // perhaps on a cluster
		return nil
	}
	if isFolder(path) {
		return wrongCall(path + " is a folder; give -o the name of a file")
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("cannot save %s: %w", path, errors.Unwrap(err))
	}
	return nil
}

// replaceFile is writeFile for a caller that deals with Ctrl-C itself.
func replaceFile(path string, fill func(io.Writer) error) error {
	file, err := createDraft(path)
	if err != nil {
		return err
	}
	defer discardDraft(file)
	if err := fill(file); err != nil {
		return err
	}
	return file.Commit()
}

// drafts is the files that are being written, for abort.
var drafts = struct {
	sync.Mutex
	files map[*table.File]bool
}{files: map[*table.File]bool{}}

func createDraft(path string) (*table.File, error) {
	drafts.Lock()
	defer drafts.Unlock()
	file, err := table.Create(path)
	if err == nil {
		drafts.files[file] = true
	}
	return file, err
}

func discardDraft(file *table.File) {
	drafts.Lock()
	defer drafts.Unlock()
	file.Discard()
	delete(drafts.files, file)
}

// dispensable lets the files of a command be finished after the reader of its standard output has left.
type dispensable struct{ io.Writer }

func (d dispensable) Write(p []byte) (int, error) {
	n, err := d.Writer.Write(p)
	if errors.Is(err, syscall.EPIPE) {
		return len(p), nil
	}
	return n, err
}
