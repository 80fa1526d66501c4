package cli

import (
	"fmt"
	"math"
	"os"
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

TRUTH has one column: the rows that each unit of DATA had left, in their order.`,
		Example: "  hmm health eval wear.json test_FD001.txt RUL_FD001.txt --sequence 1 --cap 125",
	}
	var limit amount
	cmd.Flags().Var(&limit, "cap", "in the errors, count truths and predictions above so many `ROWS` as that many")
	addOutlooks(cmd, []string{"MODEL", "DATA", "TRUTH"}, func(_ *dataset, outlooks []health.Outlook, w *table.Writer) error {
		truths, err := readLives(cmd.Flags().Arg(2), len(outlooks))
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

func readLives(path string, units int) (lives []float64, err error) {
	err = withFile(path, func(file *os.File, name string) error {
		r, err := table.NewReader(file, name, table.Options{Want: table.Shape{Kind: table.Numbers, Width: 1}, Note: warn})
		if err != nil {
			return err
		}
		defer r.Close()
		rows, err := r.ReadAll()
		if err != nil {
			return err
		}
		if row := slices.IndexFunc(rows.Values, func(life float64) bool { return !(life >= 0) }); row >= 0 {
			return r.ErrorAt(rows.Line(row), -1, fmt.Errorf("a remaining life is a number from 0 up, not %v", rows.Values[row]))
		}
		if lives = rows.Values; len(lives) != units {
			return fmt.Errorf("%s: it has %s, but the data has %s", name, counted(len(lives), "value"), counted(units, "unit"))
		}
		return nil
	})
	return lives, err
}
