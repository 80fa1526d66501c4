package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

// ONNXNetwork is a Network of package onnx, which would slow every start of a program that linked it.
type ONNXNetwork interface {
	Run(*hmm.Data) (*hmm.Data, error)
	RunWords(sentences [][]string, vocabulary []string, mostPieces int) (*hmm.Data, error)
}

// OpenONNX is set by the program hmm-neural. Without it, a command that needs it runs that program instead.
var OpenONNX func(file []byte, output string) (ONNXNetwork, error)

const onnxProgram = "hmm-neural"

func addONNX(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "onnx", "", "first run the ONNX network in `FILE` on the data")
}

func isONNX(path string) bool { return strings.EqualFold(filepath.Ext(path), ".onnx") }

// loadONNX may not return, so it must come before anything is read from standard input, or written.
func loadONNX(path, output string) (ONNXNetwork, error) {
	if OpenONNX == nil {
		return nil, handOver()
	}
	return loadWith(path, func(r io.Reader) (ONNXNetwork, error) {
		file, err := io.ReadAll(r)
		if err != nil {
			return nil, err
		}
		return OpenONNX(file, output)
	})
}

// handOver runs the same call in the other program, and ends with its status.
func handOver() error {
	progress.end()
	self, _ := os.Executable() // if that is not known, the PATH is left
	program, err := exec.LookPath(filepath.Join(filepath.Dir(self), onnxProgram))
	if err != nil {
		if program, err = exec.LookPath(onnxProgram); err != nil {
			return fmt.Errorf(`ONNX networks need the program %s, beside hmm or on the PATH; in the checkout, run "go install ./cmd/..."`, onnxProgram)
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), interrupts...)
	child := exec.CommandContext(ctx, program, os.Args[1:]...)
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
	child.Cancel = func() error { return child.Process.Signal(os.Interrupt) }
	err = child.Run()
	if stop(); child.ProcessState != nil && child.ProcessState.Exited() {
		os.Exit(child.ProcessState.ExitCode())
	}
	return fmt.Errorf("%s: %w", program, err)
}

// readOutputs reads a table, or with a network's path what that makes of it.
func (in *input) readOutputs(path string, want table.Shape, onnx string) (*examples, error) {
	if onnx == "" {
		return in.readTable(path, want)
	}
	return in.readThrough(path, onnx, "")
}

func (in *input) readThrough(path, onnx, output string) (*examples, error) {
	network, err := loadONNX(onnx, output)
	if err != nil {
		return nil, err
	}
	e, err := in.readTable(path, table.Shape{Kind: table.Numbers})
	if err != nil {
		return nil, err
	}
	e.Data, err = network.Run(e.Data)
	if _, placed := errors.AsType[*hmm.DataError](err); placed {
		return nil, e.locate(err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", onnx, err)
	}
	e.columns = nil
	return e, nil
}
