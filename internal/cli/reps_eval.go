package cli

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/sensor/reps"
	"github.com/gohmm/hmm/table"
)

func repsEvalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval COUNTS FOLDER",
		Short: "Score the counts against known ones",
		Long: `Print the share of clips that are counted exactly and within one, and the mean of |error| / count
over those whose count is not 0.

COUNTS is a table with the columns name and count. Each name is that of a file in FOLDER, perhaps
with another ending: squat.mp4 finds squat.csv. Of several people in a clip, the highest count is taken.`,
		Example: "  hmm reps eval annotations.csv poses",
		Args:    arguments("COUNTS", "FOLDER"),
	}
	in, out := addFrameInput(cmd), addOutput(cmd)
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		var e reps.Evaluation
		list := input{cmd: cmd, options: table.Options{Columns: []string{"count"}, Label: "name"}}
		err := list.read(args[0], table.Shape{Kind: table.Numbers}, func(r *table.Reader) error {
			return eachBlock(r, func(rows *table.Rows) error {
				for row, known := range rows.Values {
					if rows.Label[row] == table.Missing || known < 0 || known != math.Trunc(known) {
						return r.ErrorAt(rows.Line(row), -1, errors.New("a clip needs a name, and a count that is a whole number"))
					}
					count, err := countClip(in, args[1], r.Labels()[rows.Label[row]])
					if err != nil {
						return err
					}
					e.Add(count, int(known))
				}
				return nil
			})
		})
		if err != nil {
			return err
		}
		values := []float64{float64(e.Exact.Total), e.Exact.Accuracy(), e.WithinOne.Accuracy(), e.RelativeError()}
		return out.write(func(w *table.Writer) error {
			return w.Write(1, table.Floats(values, "clips", "exact", "within_one", "relative_error")...)
		})
	})
	return cmd
}

func countClip(in *frameInput, folder, name string) (count int, err error) {
	stem := filepath.Join(folder, strings.TrimSuffix(name, filepath.Ext(name)))
	for _, path := range []string{stem + ".csv", stem + ".json", stem + ".jsonl", stem + ".npy", filepath.Join(folder, name)} {
		if _, err := os.Stat(path); err != nil {
			continue
		}
		err = in.readFrames(path, func(t *frameTable) error {
			_, people, err := countAll(t, workers(in.cmd))
			for _, found := range people {
				count = max(count, len(found))
			}
			return err
		})
		return count, err
	}
	return 0, fmt.Errorf("%s: there is no file for the clip %q", folder, name)
}
