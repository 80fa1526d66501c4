package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/table"
)

var interrupts = []os.Signal{os.Interrupt, syscall.SIGTERM}

// output holds the flags that say where rows of results go.
type output struct {
	cmd         *cobra.Command
	path        string
	json, jsonl bool
}

// addOutput gives a command the flags for writing a table.
func addOutput(cmd *cobra.Command) *output {
	out := &output{cmd: cmd}
	flags := cmd.Flags()
	flags.StringVarP(&out.path, "output", "o", "", "write to `FILE`: CSV, or by its ending .tsv, .json, .jsonl or .npy; .gz compresses")
	flags.BoolVar(&out.json, "json", false, "write a JSON array with an object for each row")
	flags.BoolVar(&out.jsonl, "jsonl", false, "write a JSON object on each line")
	cmd.MarkFlagsMutuallyExclusive("json", "jsonl")
	cmd.PreRunE = func(_ *cobra.Command, args []string) error {
		if _, err := out.format(); err != nil {
			return err
		}
		return checkNotInput(out.path, args...)
	}
	return out
}

func (out *output) format() (format table.Output, err error) {
	name, zipped := strings.CutSuffix(strings.ToLower(out.path), ".gz")
	switch ending := filepath.Ext(name); {
	case ending == ".npy" && (zipped || out.json || out.jsonl):
		return 0, wrongCall("a .npy array cannot also be JSON or gzipped")
	case ending == ".parquet" || ending == ".xlsx" || ending == ".npz":
		return 0, wrongCall(fmt.Sprintf("%s files cannot be written; use .csv, .tsv, .json, .jsonl or .npy", ending))
	case ending == ".npy":
		format = table.NPY
	case out.jsonl || ending == ".jsonl" || ending == ".ndjson":
		format = table.JSONLines
	case out.json || ending == ".json":
		format = table.JSON
	case ending == ".tsv":
		format = table.TSV
	}
	return format, nil
}

// write hands a writer to fill. A file appears only if all goes well.
func (out *output) write(fill func(*table.Writer) error) error {
	format, err := out.format()
	if err != nil {
		return err
	}
	return writeFile(out.path, func(to io.Writer) error {
		if out.cmd.Flags().Changed("plot") && isStdout(out.path) {
			to = dispensable{to} // the picture is still wanted
		}
		w := table.NewWriter(to, format, workers(out.cmd))
		if err := fill(w); err != nil {
			return err
		}
		return w.Close()
	})
}

// addTextOutput gives -o to a command that prints lines of text, or else a line of JSON for each.
func addTextOutput(cmd *cobra.Command, jsonUsage string) *output {
	out, flags := &output{cmd: cmd}, cmd.Flags()
	flags.StringVarP(&out.path, "output", "o", "", "write to `FILE`: text, or by its ending .json or .jsonl; .gz compresses")
	flags.BoolVar(&out.json, "json", false, jsonUsage)
	flags.BoolVar(&out.jsonl, "jsonl", false, "the same as --json")
	return out
}

func (out *output) isJSON() bool {
	format, _ := out.format() // an ending that no table may have leaves it text
	return format == table.JSON || format == table.JSONLines
}

func isStdout(path string) bool { return path == "" || path == "-" || path == "/dev/stdout" }

// writeFile replaces a file with what fill writes. An error or Ctrl-C leaves it as it was.
func writeFile(path string, fill func(io.Writer) error) error {
	if isStdout(path) {
		return fill(stdout{})
	}
	return writeFiles([]string{path}, func(to []io.Writer) error { return fill(to[0]) })
}

// checkNotInput keeps a slip from replacing the data or the model with results.
func checkNotInput(output string, inputs ...string) error {
	target, err := os.Stat(output)
	for _, path := range inputs {
		if source, missing := os.Stat(path); err == nil && missing == nil && target.Mode().IsRegular() && os.SameFile(source, target) {
			return wrongCall(fmt.Sprintf("-o would replace the input %s", path))
		}
	}
	return nil
}

func printText(path, text string) error {
	return writeFile(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}
