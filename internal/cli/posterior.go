package cli

import (
	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

func init() { register("posterior", posteriorCommand) }

func posteriorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "posterior MODEL DATA",
		Short: "Give each state's probability at each row, from all the data (smoothed)",
		Long: `Print smoothed_STATE, the probability of each state at each row given its whole sequence.

Smoothed probabilities use later rows too. For what could be known at the time, use "hmm filter".`,
		Example: `  hmm posterior nile.json examples/nile.csv --time year
  hmm posterior model.json x.npy --lengths lengths.npy -o smoothed.npy
  tail -n +1 -f sensor.csv | hmm posterior model.json - --lag 10`,
	}
	var lag positive
	in := applyModel(cmd, func(j job) error {
		if lag > 0 {
			return posteriorWithLag(j, int(lag))
		}
		return posterior(j)
	})
	addMemory(cmd, 0)
	cmd.Flags().Var(&lag, "lag", "look only `L` rows ahead, and print each row as soon as those are read")
	cmd.PreRunE = before(cmd.PreRunE, func() error {
		in.options.Live = lag > 0
		return nil
	})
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

func posteriorWithLag(j job, lag int) error {
	names := perState(j.model, "smoothed")
	return (&delayed[float64]{
		job: j, width: len(names),
		follow:  func() (follower[float64], error) { return j.model.NewSmoother(lag) },
		columns: func(smoothed []float64) []table.Column { return table.Floats(smoothed, names...) },
	}).run()
}
