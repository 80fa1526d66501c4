package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/gohmm/hmm"
)

func (f *fitter) checkpointPath() string { return f.output + ".checkpoint" }

// keepsCheckpoint is false if the model goes to a pipe or a device, which has no place beside it.
func (f *fitter) keepsCheckpoint() bool {
	info, err := os.Stat(f.output)
	return !f.online && !isStdout(f.output) && (err != nil || info.Mode().IsRegular())
}

// openCheckpoint lets training write one beside the model, and go on from one with --resume.
func (f *fitter) openCheckpoint() error {
	if !f.keepsCheckpoint() {
		if f.resume {
			return wrongCall("--resume needs a file for -o, and does not go with --online")
		}
		return nil
	}
	path, checkpoint, expected := f.checkpointPath(), new(hmm.Checkpoint), false
	switch _, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist) && f.resume:
		warn("there is no " + path + ", so training starts from the beginning")
	case f.resume:
		expected = true
		if checkpoint, err = loadWith(path, hmm.LoadCheckpoint); err != nil {
			return err
		}
	case err == nil:
		warn("starting afresh; --resume would go on from " + path)
	}

	// Quick iterations share a write, so that it does not take most of the time. No more than a second's work goes unsaved.
	due := time.Now().Add(100 * time.Millisecond)
	checkpoint.Changed = func() error {
		if expected && !checkpoint.Resumed() {
			return fmt.Errorf("%s is from other data, flags or another kind of processor; leave out --resume to start afresh", path)
		}
		began := time.Now()
		if began.Before(due) {
			return nil
		}
		err := replaceFile(path, checkpoint.Save)
		due = time.Now().Add(min(20*time.Since(began), time.Second))
		return err
	}
	f.spec.Checkpoint = checkpoint
	return nil
}

func (f *fitter) removeCheckpoint() {
	if f.keepsCheckpoint() {
		_ = os.Remove(f.checkpointPath()) // a short run writes none
	}
}
