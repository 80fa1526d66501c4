package cli

import (
	"cmp"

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
		Args:    arguments("DATA"),
	}
	flags := addWatchFlags(cmd)
	path := cmd.Flags().StringP("output", "o", "", "write the model to `FILE`")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		if err := cmp.Or(checkNotInput(*path, args...), flags.prepare()); err != nil {
			return err
		}
		return flags.read(args[0], nil, func(t *watchedTable, first *table.Rows) error {
			data, err := readNormal(t, first)
			if err != nil {
				return err
			}
			m, err := anomaly.Train(cmd.Context(), data, anomaly.Training{Options: t.options, Seed: seed(cmd), Workers: workers(cmd)})
			if err != nil {
				return t.ErrorAt(0, -1, err)
			}
			if err := writeFile(*path, m.Save); err != nil || isStdout(*path) {
				return err
			}
			text, err := describeNormal(m)
			return cmp.Or(err, printText("", text))
		})
	})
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
