package cli

import (
	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

func init() { register(decodeCommand) }

func decodeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "decode MODEL DATA",
		Short: "Give each row its state on the most likely path",
		Long: `Print the state of each row on the most likely path through its sequence (Viterbi).

The path uses the whole sequence, so later rows can change the state of earlier ones.
For what could be known at the time, use "hmm filter".`,
		Example: `  hmm decode nile.json examples/nile.csv --time year
  hmm decode model.json visits.csv --sequence user -o states.csv`,
	}
	applyModel(cmd, decode)
	return cmd
}

func decode(j job) error {
	d, err := readDataset(j.reader)
	if err != nil {
		return err
	}
	path, err := j.model.Decode(d.Data, hmm.Workers(j.workers))
	if err != nil {
		return d.locate(err)
	}
	states := codes("state", table.Scatter(d.groups, path.States), j.model.StateNames())
	return j.writer.Write(d.rows.Len, append(j.reader.Carried(d.rows), states)...)
}
