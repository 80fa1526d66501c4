package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

// group makes a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: noVerb, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(commands...)
	return cmd
}

// loadWith reads an application's model.
func loadWith[M any](path string, load func(io.Reader) (M, error)) (m M, err error) {
	err = withFile(path, func(file *os.File, name string) error {
		if m, err = load(file); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
	return m, err
}

// describeWith makes an entry for describers.
func describeWith[M any](load func(io.Reader) (M, error), describe func(M) string) func(io.Reader) (string, error) {
	return func(r io.Reader) (string, error) {
		m, err := load(r)
		if err != nil {
			return "", err
		}
		return describe(m), nil
	}
}

// addTraining completes a command of the form "train DATA -o MODEL", which saves a model and prints a summary.
func addTraining(cmd *cobra.Command, train func(in *input, path string) (save func(io.Writer) error, summary string, err error)) *input {
	in, output := addInput(cmd), addModelOutput(cmd)
	cmd.Args = arguments("DATA")
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		if err := checkOutputs([]string{*output}, args...); err != nil {
			return err
		}
		save, summary, err := train(in, args[0])
		if err != nil {
			return err
		}
		return saveWith(*output, save, summary)
	})
	return in
}

// addModelOutput gives a command that trains its -o.
func addModelOutput(cmd *cobra.Command) *string {
	path := cmd.Flags().StringP("output", "o", "", "save the model to `FILE`")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	return path
}

// saveWith writes a model, and then its summary.
func saveWith(path string, save func(io.Writer) error, summary string) error {
	if err := writeFile(path, save); err != nil {
		return err
	}
	_, err := io.WriteString(summaryOutput(path), summary)
	return err
}

// summaryOutput is standard output, unless the model goes there.
func summaryOutput(modelPath string) io.Writer {
	if progress.end(); isStdout(modelPath) {
		return os.Stderr
	}
	return os.Stdout
}

func describeColumns(names []string, width int) string {
	if names == nil {
		return counted(width, "column")
	}
	return strings.Join(printable(names), ", ")
}

func prefixed(prefix string, names []string) (list []string) {
	for _, name := range names {
		list = append(list, prefix+name)
	}
	return list
}
