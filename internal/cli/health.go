package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/sensor/health"
	"github.com/gohmm/hmm/table"
)

func init() {
	register("health", healthCommand)
	describers["health"] = describeWith(health.Load, describeWear)
}

func healthCommand() *cobra.Command {
	return group("health", "Tell how worn a unit is, and how long it has left",
		healthTrainCommand(), healthPredictCommand(), healthEvalCommand())
}

func healthTrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train DATA --sequence COLUMN -o MODEL",
		Short: "Learn stages of wear from the histories of a fleet",
		Long: `Learn stages of wear, how long they last, and the ways in which units fail.

DATA has a row of sensors for each cycle, or other even interval, of each unit since it was new.
Each history is taken to end in a failure, unless --failed or --censored says otherwise.`,
		Example: `  hmm health train fleet.csv --sequence engine --failed broke -o wear.json
  hmm health train train_FD001.txt --sequence 1 --time 2 -o wear.json`,
	}
	var o health.Options
	flags := cmd.Flags()
	flags.Var((*positive)(&o.Stages), "states", fmt.Sprintf("use up to `N` stages of wear (default %d)", health.DefaultStages))
	flags.Var((*positive)(&o.Modes), "modes", "tell `N` ways to fail apart (default: as many as are clear)")
	failed := flags.String("failed", "", "a `COLUMN` that is 1, true or yes in some row of each unit that failed")
	censored := flags.String("censored", "", "a `COLUMN` that is so for each unit that has not failed yet")
	cmd.MarkFlagsMutuallyExclusive("failed", "censored")
	addTraining(cmd, func(in *input, path string) (save func(io.Writer) error, summary string, err error) {
		in.options.Label = *failed + *censored
		var result *health.Result
		err = in.read(path, table.Shape{Kind: table.Numbers}, func(r *table.Reader) error {
			d, err := readDataset(r)
			if err != nil {
				return err
			}
			if o.Censored, err = censoring(d, *censored != ""); err != nil {
				return err
			}
			o.Columns, o.Sequence, o.Seed, o.Workers = r.Columns(), r.SequenceColumn(), seed(cmd), workers(cmd)
			result, err = health.Train(cmd.Context(), d.Data, o)
			return d.place(err)
		})
		if err != nil {
			return nil, "", err
		}
		if summary = describeWear(result.Model); result.Checks == 0 {
			warn("warning: fewer than three units failed, so the intervals could not be checked and may be much too narrow")
		} else {
			summary += fmt.Sprintf("\non held-out units, all through their lives, the RMSE was %s rows\n", rounded(result.RMSE))
		}
		return result.Model.Save, summary, nil
	})
	return cmd
}

// place gives an error the line that it is about, or else the file.
func (d *dataset) place(err error) error {
	if _, placed := errors.AsType[*hmm.DataError](err); err != nil && !placed {
		return d.reader.ErrorAt(0, -1, err)
	}
	return d.locate(err)
}

// censoring reads which units have not failed, from labels that mark those, or else the others.
func censoring(d *dataset, marksCensored bool) ([]bool, error) {
	if d.reader.SequenceColumn() == "" {
		return nil, wrongCall("training needs several units; name the column that tells them apart with --sequence")
	}
	censored := make([]bool, d.Sequences())
	if d.rows.Label == nil {
		for _, name := range d.reader.Columns() {
			if slices.Contains([]string{"failed", "failure", "event", "censored", "running"}, strings.ToLower(name)) {
				return nil, wrongCall(fmt.Sprintf("column %s does not look like a sensor; give it to --failed or --censored, or pick the sensors with --columns", name))
			}
		}
		return censored, nil
	}
	marks := map[string]bool{"1": true, "true": true, "yes": true, "0": false, "false": false, "no": false}
	labels, words := table.Gather(d.groups, d.rows.Label), d.reader.Labels()
	for unit := range censored {
		marked := false
		for row, end := d.Bounds(unit); row < end; row++ {
			if labels[row] == table.Missing {
				continue
			}
			mark, known := marks[strings.ToLower(words[labels[row]])]
			if !known {
				return nil, d.locate(&hmm.DataError{Row: row, Column: -1, Err: fmt.Errorf("%q is not 1, true, yes, 0, false or no", words[labels[row]])})
			}
			marked = marked || mark
		}
		censored[unit] = marked == marksCensored
	}
	return censored, nil
}

func describeWear(m *health.Model) string {
	modes := m.Modes()
	rows := [][]string{{"mode", "share of units", "mean life", "mean rows in each stage"}}
	for i, mode := range modes {
		var dwells []string
		for _, dwell := range mode.Dwells {
			dwells = append(dwells, strconv.FormatFloat(dwell, 'f', 0, 64))
		}
		rows = append(rows, []string{strconv.Itoa(i), fmt.Sprintf("%.0f%%", 100*mode.Share), rounded(floats.Sum(mode.Dwells)), strings.Join(dwells, " ")})
	}
	return fmt.Sprintf("%s of wear and %s of failure, from %s\n\n%s",
		counted(m.Stages(), "stage"), counted(len(modes), "mode"), counted(m.Width(), "sensor"), aligned(rows))
}

func healthPredictCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "predict MODEL DATA",
		Short: "Give each unit its stage of wear and its remaining life",
		Long: `Print, for each unit at its last row, the likeliest stage of wear (state, from 0 for new), the
probability of each stage, and the rows that it has left: the median (rul) and a 90% interval.
If units fail in several ways, mode is the likeliest.

Each history should begin when the unit was new.`,
		Example: "  hmm health predict wear.json in-service.csv --sequence engine --within 30",
	}
	var horizon amount
	cmd.Flags().Var(&horizon, "within", "add fails_within, the probability of a failure within so many `ROWS`")
	var picture *plot
	addOutlooks(cmd, []string{"MODEL", "DATA"}, func(d *dataset, outlooks []health.Outlook, w *table.Writer) error {
		picture.lives(d, outlooks)
		var names []string
		for stage := range outlooks[0].Stages {
			names = append(names, "filtered_"+strconv.Itoa(stage))
		}
		if names = append(names, "rul", "rul_low", "rul_high"); horizon.value != nil {
			names = append(names, "fails_within")
		}
		var stages, modes []int32
		var values []float64
		for _, o := range outlooks {
			stages, modes = append(stages, int32(floats.MaxIdx(o.Stages))), append(modes, int32(floats.MaxIdx(o.Modes)))
			if values = append(append(values, o.Stages...), o.Remaining(0.5), o.Remaining(0.05), o.Remaining(0.95)); horizon.value != nil {
				values = append(values, o.FailsWithin(*horizon.value))
			}
		}
		columns := slices.Concat(d.reader.CarriedSequence(d.groups.Sequences), []table.Column{table.Codes("state", stages, nil)}, table.Floats(values, names...))
		if len(outlooks[0].Modes) > 1 {
			columns = append(columns, table.Codes("mode", modes, nil))
		}
		return w.Write(len(outlooks), columns...)
	})
	picture = addPlot(cmd, nil, "the remaining life of the most urgent units")
	return cmd
}

// addOutlooks completes a command that judges the units of DATA with MODEL.
func addOutlooks(cmd *cobra.Command, names []string, report func(*dataset, []health.Outlook, *table.Writer) error) {
	in, out := addInput(cmd), addOutput(cmd)
	cmd.Args = arguments(names...)
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		m, err := loadWith(args[0], health.Load)
		if err != nil {
			return err
		}
		return in.read(args[1], table.Shape{Kind: table.Numbers, Names: m.Columns(), Width: m.Width(), Sequence: m.Sequence()}, func(r *table.Reader) error {
			d, err := readDataset(r)
			if err != nil {
				return err
			}
			outlooks, err := m.Predict(d.Data, workers(cmd))
			if err != nil {
				return d.place(err)
			}
			return out.write(func(w *table.Writer) error { return report(d, outlooks, w) })
		})
	})
}
