package cli

import (
	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

func init() { register(posteriorCommand) }

func posteriorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "posterior MODEL DATA",
		Short: "Give each state's probability at each row, from all the data (smoothed)",
		Long: `Print smoothed_STATE, the probability of each state at each row given its whole sequence.

Smoothed probabilities use later rows too. For what could be known at the time, use "hmm filter".`,
		Example: `  hmm posterior nile.json examples/nile.csv --time year
  hmm posterior model.json x.npy --lengths lengths.npy -o smoothed.npy`,
	}
	applyModel(cmd, posterior)
	return cmd
}

func posterior(j job) error {
	d, err := readDataset(j.reader)
	if err != nil {
		return err
	}
	p, err := j.model.Posterior(d.Data, hmm.Workers(j.workers))
	if err != nil {
		return d.locate(err)
	}
	smoothed := table.Floats(table.Scatter(d.groups, p.Smoothed), perState(j.model, "smoothed")...)
	return j.writer.Write(d.rows.Len, append(j.reader.Carried(d.rows), smoothed...)...)
}
