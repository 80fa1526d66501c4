package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/sensor/anomaly"
	"github.com/gohmm/hmm/table"
)

func anomalyTrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train DATA -o MODEL",
		Short: "Learn a model from normal data",
		Long: `Learn what is normal from DATA, for "hmm anomaly watch --model", and describe it.

DATA needs at least 200 rows, and should show every normal way of running. A daily cycle is
learnt from three days or more. The threshold, or the budget of false alarms, is stored in the model.`,
		Example: "  hmm anomaly train last-month.csv -o normal.json --false-alarms 1/week",
	}
	var flags *watchFlags
	flags = addWatchFlags(addTraining(cmd, func(_ *input, path string) (save func(io.Writer) error, summary string, err error) {
		if err := flags.prepare(); err != nil {
			return nil, "", err
		}
		err = flags.read(path, nil, func(t *watchedTable, first *table.Rows) error {
			data, err := readNormal(t, first)
			if err != nil {
				return err
			}
			m, err := anomaly.Train(cmd.Context(), data, anomaly.Training{Options: t.options, Seed: seed(cmd), Workers: workers(cmd)})
			if err != nil {
				return t.ErrorAt(0, -1, err)
			}
			save = m.Save
			summary, err = describeNormal(m)
			return err
		})
		return save, summary, err
	}))
	return cmd
}

func readNormal(t *watchedTable, first *table.Rows) (data []anomaly.Series, err error) {
	err = t.blocks(first, func(rows *table.Rows) error {
		data = append(data, make([]anomaly.Series, max(1, len(t.Sequences()))-len(data))...)
		for row := range rows.Len {
			d := &data[rows.SequenceOf(row)]
			if d.Times = append(d.Times, t.time(rows, row)); rows.Symbols != nil {
				d.Symbols = append(d.Symbols, t.symbol(rows, row))
			} else {
				d.Values = append(d.Values, rows.Values[row*t.Width():][:t.Width()]...)
			}
		}
		return nil
	})
	return data, err
}
