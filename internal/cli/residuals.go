package cli

import (
	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/table"
)

func init() { register("residuals", residualsCommand) }

func residualsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "residuals MODEL DATA",
		Short: "Check a model: say how surprising each value was, as a normal score",
		Long: `Print a pseudo-residual for each value: where it fell in the distribution that the rows before
it predicted, as a standard normal score.

If the model is right they look like independent draws of mean 0 and standard deviation 1,
with about 1 in 370 beyond ±3. Heavier tails, or runs of one sign, show what the model misses.`,
		Example: "  hmm residuals nile.json examples/nile.csv --time year",
	}
	applyModel(cmd, residuals)
	return cmd
}

func residuals(j job) error {
	d, err := readDataset(j.reader)
	if err != nil {
		return err
	}
	scores, err := j.model.Residuals(d.Data)
	if err != nil {
		return d.locate(err)
	}
	var names []string
	for column := range d.Columns() {
		names = append(names, ofColumn(j.model, column, "residual"))
	}
	columns := table.Floats(table.Scatter(d.groups, scores), names...)
	return j.writer.Write(d.rows.Len, append(j.reader.Carried(d.rows), columns[:modelledColumns(j.model)]...)...)
}
