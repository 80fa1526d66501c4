package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/pack"
	"github.com/gohmm/hmm/report"
)

func init() { register("show", showCommand) }

// describers has, for each kind of application model, what reads one and describes it for a person.
// A command's file adds its own in an init function.
var describers = map[string]func(model io.Reader) (string, error){}

func showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show MODEL",
		Short: "Describe a model for a person to read",
		Long: `Check a model and describe it: how likely each state is at the start, its share of the time
in the long run (the stationary distribution), how long it lasts (its dwell time),
what it emits and where it leads. Numbers are rounded; --json prints the model in full.

The model of any application, such as "hmm seg" or "hmm anomaly", is described too.`,
		Example: `  hmm show nile.json
  hmm show nile.json --dot | dot -Tsvg -o states.svg`,
		Args: arguments("MODEL"),
	}
	asJSON := cmd.Flags().Bool("json", false, "print the model file, checked and at full precision")
	asDot := cmd.Flags().Bool("dot", false, "print the state graph for Graphviz")
	cmd.MarkFlagsMutuallyExclusive("json", "dot")
	path := cmd.Flags().StringP("output", "o", "", "write to `FILE`")
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		if err := checkNotInput(*path, args...); err != nil {
			return err
		}
		var write func(hmm.Trained, io.Writer) error
		if *asJSON {
			write = hmm.Trained.Save
		} else if *asDot {
			write = func(m hmm.Trained, w io.Writer) error { return report.Dot(w, m) }
		}
		return withFile(args[0], func(file *os.File, name string) error {
			text, err := describeFile(file, write)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			return printText(*path, text)
		})
	})
	return cmd
}

// describeFile gives a model in words, unless there is a way to write it.
func describeFile(file io.Reader, write func(hmm.Trained, io.Writer) error) (string, error) {
	var seen bytes.Buffer
	m, err := readModel(io.TeeReader(file, &seen))
	if err != nil {
		describe := describers[pack.KindOf(seen.Bytes())]
		if describe == nil {
			return "", err
		}
		if write != nil {
			return "", wrongCall(`--json and --dot are for the models of "hmm fit"`)
		}
		return describe(io.MultiReader(&seen, file))
	}
	if write == nil {
		return describeModel(m), nil
	}
	var text bytes.Buffer
	err = write(m, &text)
	return text.String(), err
}
