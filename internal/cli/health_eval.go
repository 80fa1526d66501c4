package cli

import (
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/sensor/health"
	"github.com/gohmm/hmm/table"
)

func healthEvalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval MODEL DATA TRUTH",
		Short: "Score predictions of remaining life",
		Long: `Print the root mean squared and the mean absolute error of rul, the share of 90% intervals that
hold the truth, and their mean width.

TRUTH has the rows that each unit of DATA had left: beside its name, under the same heading as in DATA,
or else alone and in the order of the units.`,
		Example: "  hmm health eval wear.json test_FD001.txt RUL_FD001.txt --sequence 1 --cap 125",
	}
	var limit amount
	cmd.Flags().Var(&limit, "cap", "in the errors, count truths and predictions above so many `ROWS` as that many")
	addOutlooks(cmd, []string{"MODEL", "DATA", "TRUTH"}, func(d *dataset, outlooks []health.Outlook, w *table.Writer) error {
		truths, err := readLives(cmd, cmd.Flags().Arg(2), d)
		if err != nil {
			return err
		}
		most, units := math.Inf(1), float64(len(outlooks))
		if limit.value != nil {
			most = *limit.value
		}
		var squares, misses, covered, widths float64
		for i, o := range outlooks {
			miss, low, high := min(o.Remaining(0.5), most)-min(truths[i], most), o.Remaining(0.05), o.Remaining(0.95)
			if squares, misses, widths = squares+miss*miss, misses+math.Abs(miss), widths+high-low; low <= truths[i] && truths[i] <= high {
				covered++
			}
		}
		figures := []float64{units, math.Sqrt(squares / units), misses / units, covered / units, widths / units}
		return w.Write(1, table.Floats(figures, "units", "rmse", "mae", "coverage", "width")...)
	})
	return cmd
}

// readLives gives the true remaining life of each unit of d.
func readLives(cmd *cobra.Command, path string, d *dataset) (lives []float64, err error) {
	in := input{cmd: cmd}
	err = in.read(path, table.Shape{Kind: table.Numbers, Width: 1, Sequence: d.reader.SequenceColumn()}, func(r *table.Reader) error {
		rows, err := r.ReadAll()
		if err != nil {
			return err
		}
		if row := slices.IndexFunc(rows.Values, func(life float64) bool { return !(life >= 0) }); row >= 0 {
			return r.ErrorAt(rows.Line(row), -1, fmt.Errorf("a remaining life is a number from 0 up, not %v", rows.Values[row]))
		}
		if r.SequenceColumn() != "" && d.reader.SequenceColumn() != "" {
			lives, err = livesByName(r, rows, d)
			return err
		}
		if lives = rows.Values; len(lives) != d.Sequences() {
			return r.ErrorAt(0, -1, fmt.Errorf("it has %s, but the data has %s", counted(len(lives), "value"), counted(d.Sequences(), "unit")))
		}
		return nil
	})
	return lives, err
}

func livesByName(r *table.Reader, rows *table.Rows, d *dataset) (lives []float64, err error) {
	named := map[string]float64{}
	for row, life := range rows.Values {
		name := r.Sequences()[rows.Sequence[row]]
		if _, twice := named[name]; twice {
			return nil, r.ErrorAt(rows.Line(row), -1, fmt.Errorf("unit %q has a second row", name))
		}
		named[name] = life
	}
	for _, unit := range d.groups.Sequences {
		name := d.reader.Sequences()[unit]
		life, known := named[name]
		if !known {
			return nil, r.ErrorAt(0, -1, fmt.Errorf("it has no row for unit %q", name))
		}
		lives = append(lives, life)
	}
	return lives, nil
}
