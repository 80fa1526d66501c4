package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

func init() { register(filterCommand) }

func filterCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "filter MODEL DATA",
		Short: "Give each state's probability at each row, from the data so far (filtered)",
		Long: `Print filtered_STATE, the probability of each state at each row given the rows up to it.

Later rows never change a filtered value. Each row is answered as soon as it is read, so DATA
can be an endless pipe.`,
		Example: `  hmm filter nile.json examples/nile.csv --time year
  tail -n +1 -f sensor.csv | hmm filter model.json - --jsonl`,
	}
	applyModel(cmd, filter).options.Live = true
	return cmd
}

func filter(j job) error {
	const heldBeliefs = 1 << 18 // bounds memory when there are many states
	names := perState(j.model, "filtered")
	pieceRows := max(1, heldBeliefs/len(names))
	f := filtering{job: j, spare: j.model.NewFilter()}
	return eachBlock(j.reader, func(block *table.Rows) error {
		f.tracks = grow(f.tracks, j.reader)
		for start := 0; start < block.Len; start += pieceRows {
			rows := block.Slice(start, min(start+pieceRows, block.Len))
			fault := f.run(rows)
			columns := append(j.reader.Carried(rows), table.Floats(f.beliefs, names...)...)
			if err := cmp.Or(j.writer.Write(len(f.beliefs)/len(names), columns...), fault); err != nil {
				return err
			}
		}
		return nil
	})
}

type filtering struct {
	job
	tracks  []track
	spare   *hmm.Filter // serves the sequences that get parked
	beliefs []float64
}

// run fills beliefs for some rows, or for those before a fault.
func (f *filtering) run(rows *table.Rows) error {
	f.beliefs = f.beliefs[:0]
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
				return locate(f.reader, rows, start+row, err)
			}
			f.beliefs = append(f.beliefs, belief...)
		}
	}
	return nil
}
