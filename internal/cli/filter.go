package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

func init() { register("filter", filterCommand) }

func filterCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "filter MODEL DATA",
		Short: "Give each state's probability at each row, from the data so far (filtered)",
		Long: `Print filtered_STATE, the probability of each state at each row given the rows up to it.

Later rows never change a filtered value. Each row is answered as soon as it is read, so DATA
can be an endless pipe.

A model that was fitted to these same rows has seen their future. --refit-every gives walk-forward
results: once a sequence has 20 rows for each parameter, the model is fitted again every K rows,
to the rows before alone.`,
		Example: `  hmm filter nile.json examples/nile.csv --time year
  hmm filter regimes.json prices.csv --time date --refit-every 250
  tail -n +1 -f sensor.csv | hmm filter model.json - --jsonl`,
	}
	var every, window positive
	cmd.Flags().Var(&every, "refit-every", "fit the model again every `K` rows of a sequence, to its rows so far")
	cmd.Flags().Var(&window, "refit-window", "with --refit-every: fit to the last `N` rows only")
	applyModel(cmd, func(j job) error {
		switch {
		case every > 0:
			return filterRefitting(j, int(every), int(window))
		case window > 0:
			return wrongCall("--refit-window goes with --refit-every")
		}
		f := filtering{job: j, spare: j.model.NewFilter()}
		return writeBeliefs(j, f.run)
	}).options.Live = true
	return cmd
}

// writeBeliefs streams a table through run, which appends the beliefs for some rows, or for those before a fault.
func writeBeliefs(j job, run func(beliefs []float64, rows *table.Rows) ([]float64, error)) error {
	const heldBeliefs = 1 << 18 // bounds memory when there are many states
	names := perState(j.model, "filtered")
	pieceRows := max(1, heldBeliefs/len(names))
	var beliefs []float64
	return eachBlock(j.reader, func(block *table.Rows) (fault error) {
		for start := 0; start < block.Len; start += pieceRows {
			rows := block.Slice(start, min(start+pieceRows, block.Len))
			beliefs, fault = run(beliefs[:0], rows)
			columns := append(j.reader.Carried(rows), table.Floats(beliefs, names...)...)
			if err := cmp.Or(j.writer.Write(len(beliefs)/len(names), columns...), fault); err != nil {
				return err
			}
		}
		return nil
	})
}

type filtering struct {
	job
	tracks []track
	spare  *hmm.Filter // serves the sequences that get parked
}

func (f *filtering) run(beliefs []float64, rows *table.Rows) ([]float64, error) {
	f.tracks = grow(f.tracks, f.reader)
	all := observations{rows.Symbols, rows.Values, f.reader.Width()}
	for start, end := range rows.Runs() {
		t, run := &f.tracks[rows.SequenceOf(start)], all.slice(start, end)
		filter := t.filter
		if end < rows.Len && t.park(run) {
			filter = f.spare
			filter.Reset()
		} else if filter == nil {
			filter = f.model.NewFilter()
			for row := range t.parked.rows() {
				_, _ = t.parked.update(filter, row) // it went well before
			}
			*t = track{filter: filter}
		}
		for row := range end - start {
			belief, err := run.update(filter, row)
			if err != nil {
				return beliefs, locate(f.reader, rows, start+row, err)
			}
			beliefs = append(beliefs, belief...)
		}
	}
	return beliefs, nil
}

// filterRefitting gives each sequence a model of its own.
func filterRefitting(j job, every, window int) error {
	spec := hmm.Spec{Init: j.model, Workers: j.workers}
	probe, err := hmm.NewRefitter(spec, every, window)
	if err != nil {
		return wrongCall(err.Error())
	}
	warn(fmt.Sprintf("the first %d rows of a sequence come before its first refit; they look ahead if the model was fitted to them", probe.FirstRefit()))
	refitters := map[int32]*hmm.Refitter{}
	return writeBeliefs(j, func(beliefs []float64, rows *table.Rows) ([]float64, error) {
		all := observations{rows.Symbols, rows.Values, j.reader.Width()}
		for row := range rows.Len {
			sequence := rows.SequenceOf(row)
			if refitters[sequence] == nil {
				refitters[sequence], _ = hmm.NewRefitter(spec, every, window) // it went well before
			}
			belief, err := all.update(refitters[sequence], row)
			if err != nil {
				return beliefs, locate(j.reader, rows, row, err)
			}
			beliefs = append(beliefs, belief...)
		}
		return beliefs, nil
	})
}
