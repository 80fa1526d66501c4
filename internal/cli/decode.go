package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

func init() { register("decode", decodeCommand) }

// decoder holds the flags of decode.
type decoder struct {
	cmd                 *cobra.Command
	best, sample, delay positive
	beam                amount
	live                bool
	plot                *plot
}

func decodeCommand() *cobra.Command {
	d := new(decoder)
	d.cmd = &cobra.Command{
		Use:   "decode MODEL DATA",
		Short: "Give each row its state on the most likely path",
		Long: `Print the state of each row on the most likely path through its sequence (Viterbi).

The path uses the whole sequence, so later rows can change the state of earlier ones.
For what could be known at the time, use "hmm filter".`,
		Example: `  hmm decode nile.json examples/nile.csv --time year
  hmm decode model.json visits.csv --sequence user -o states.csv
  hmm decode nile.json examples/nile.csv --best 3
  tail -n +1 -f sensor.csv | hmm decode model.json - --live`,
	}
	in, flags := applyModel(d.cmd, d.run), d.cmd.Flags()
	addMemory(d.cmd, 0)
	flags.Var(&d.best, "best", "print the `N` most likely paths of each sequence")
	flags.Var(&d.sample, "sample", "print `N` paths drawn from the posterior")
	flags.Var(&d.beam, "beam", "drop the paths that fall `X` behind the best, in log-probability")
	flags.BoolVar(&d.live, "live", false, "print each row once no later one can change it, in bounded memory")
	flags.Var(&d.delay, "max-delay", fmt.Sprintf("with --live: hold back at most `N` rows, and then trust the best path so far (default %d)", hmm.DefaultDelay))
	d.plot = addPlot(d.cmd, in, "the data, coloured by state,")
	d.cmd.MarkFlagsMutuallyExclusive("best", "sample", "live", "plot")
	d.cmd.MarkFlagsMutuallyExclusive("best", "sample", "beam")
	d.cmd.PreRunE = before(d.cmd.PreRunE, func() error {
		in.options.Live = d.live
		return firstBroken(
			rule{d.delay > 0 && !d.live, "--max-delay goes with --live"},
			rule{d.beam.value != nil && *d.beam.value == 0, "--beam must be above 0"},
		)
	})
	return d.cmd
}

func (d *decoder) run(j job) error {
	search := hmm.Search{Delay: int(d.delay)}
	if d.beam.value != nil {
		search.Beam = *d.beam.value
	}
	if d.live {
		return decodeLive(j, search)
	}
	data, err := readDataset(j.reader)
	if err != nil {
		return err
	}
	var path hmm.Path
	switch {
	case d.best > 0:
		return data.locate(writeBestPaths(j, data, int(d.best)))
	case d.sample > 0:
		return data.locate(writeSampledPaths(j, data, int(d.sample), seed(d.cmd)))
	case search.Beam > 0:
		path, err = j.model.DecodeBeam(data.Data, search.Beam)
	default:
		path, err = j.model.Decode(data.Data, hmm.Workers(j.workers))
	}
	if err != nil {
		return data.locate(err)
	}
	d.plot.states(j.model, data, path.States)
	return j.writer.Write(data.rows.Len, append(j.reader.Carried(data.rows), stateColumn(j.model, table.Scatter(data.groups, path.States)))...)
}

func stateColumn(m *hmm.Model, states []int32) table.Column {
	return codes("state", states, m.StateNames())
}

func writeBestPaths(j job, d *dataset, count int) error {
	best, err := j.model.BestPaths(d.Data, count)
	if err != nil {
		return err
	}
	for sequence, paths := range best {
		from, to := d.Bounds(sequence)
		var at places
		for place := from; place < to; place++ {
			at.add(d.groups.Sequences[sequence], timeOf(j.reader, d.rows, d.groups.Row(place)))
		}
		for rank, path := range paths {
			figures := table.Floats(slices.Repeat([]float64{float64(rank + 1), path.LogProb}, at.Len), "path", "logprob")
			if err := j.writer.Write(at.Len, append(append(j.reader.Carried(&at.Rows), figures...), stateColumn(j.model, path.States))...); err != nil {
				return err
			}
		}
	}
	return nil
}

func writeSampledPaths(j job, d *dataset, count int, seed uint64) error {
	paths, err := j.model.SamplePaths(d.Data, count, seed)
	for i := 0; i < len(paths) && err == nil; i++ {
		number := table.Codes("path", slices.Repeat([]int32{int32(i + 1)}, d.rows.Len), nil)
		err = j.writer.Write(d.rows.Len, append(j.reader.Carried(d.rows), number, stateColumn(j.model, table.Scatter(d.groups, paths[i])))...)
	}
	return err
}

func decodeLive(j job, search hmm.Search) error {
	return (&delayed[int32]{
		job: j, width: 1,
		follow: func() (follower[int32], error) {
			d, err := j.model.NewDecoder(search)
			return pathFollower{d}, err
		},
		columns: func(states []int32) []table.Column { return []table.Column{stateColumn(j.model, states)} },
	}).run()
}

type pathFollower struct{ *hmm.Decoder }

func (p pathFollower) Finish() ([]int32, error) {
	rest, err := p.Decoder.Finish()
	return rest.States, err
}
