package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/spark"
	"github.com/gohmm/hmm/table"
)

// sparkFitter is fit with another way to learn.
type sparkFitter struct {
	*fitter
	cluster *cluster
}

func sparkFitCommand() *cobra.Command {
	f := sparkFitter{fitter: newFitter(&cobra.Command{
		Use:   "fit DATA... --sequence COLUMN --states N -o MODEL [-- OPTIONS]",
		Short: "Learn a model from data",
		Long: `Do what "hmm fit" does, on a cluster. The model is saved on this machine.

Training goes on from --init, or else from the best start on a sample of 200,000 rows.

` + sparkHelp,
		Example: `  hmm spark fit visits.parquet --sequence user --time at --columns action --states 4 -o visits.json
  hmm spark fit hdfs:///runs --sequence unit --init start.json -o wear.json --master yarn -- --num-executors 20`,
	})}
	f.cluster = addCluster(f.in, []string{"DATA..."}, "label", "viterbi", "online", "recall", "memory", "good-turing", "floor")
	f.cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		if f.init != "" && (f.spec.Restarts > 0 || f.spec.Durations > 0 || f.emission.drivers != nil) {
			return wrongCall("on Spark, --init goes with no --restarts, --durations or --drivers")
		}
		data, _ := f.cluster.split(args)
		return f.run(data, f.learnOnSpark)
	})
	return f.cmd
}

func (f sparkFitter) learnOnSpark(data []string, want table.Shape) (s *summary, err error) {
	err = f.cluster.use(data, func(ctx context.Context, running *spark.Cluster) (err error) {
		spec, columns := f.spec, f.in.options.Columns
		if spec.Init == nil {
			if spec.Init, err = f.start(ctx, running, want); err != nil {
				return err
			}
			spec.Restarts, spec.Durations, spec.Drivers, columns = 0, 0, 0, nil
		}
		if f.spec.Durations+f.spec.Drivers == 0 { // otherwise they are in the start already
			if spec.Constraints, err = f.chain.constraints(spec.Init.StateNames(), spec.Init.States()); err != nil {
				return err
			}
		}
		if spec.Columns, err = running.Cache(ctx, spec.Init, columns); err != nil {
			return err
		}
		s, err = f.climb(ctx, running, spec)
		return err
	})
	return s, err
}

func (f sparkFitter) climb(ctx context.Context, running *spark.Cluster, spec hmm.Spec) (*summary, error) {
	spec.Progress = followFit(stateRange{spec.Init.States(), spec.Init.States()})
	var rows, sequences int64
	fit, err := hmm.FitShards(ctx, func(ctx context.Context, m *hmm.Model) (*hmm.Statistics, error) {
		total, err := running.Expect(ctx, m)
		if err == nil {
			rows, sequences = total.Rows, total.Sequences
		}
		return total, err
	}, spec)
	if fit == nil {
		return nil, err
	}
	return summarize(fit, int(rows), int(sequences)), err
}

// start searches on a sample. It smooths, and takes its symbols from all the data, so that it rules none of that out.
func (f sparkFitter) start(ctx context.Context, running *spark.Cluster, want table.Shape) (m *hmm.Model, err error) {
	const name = "the sample"
	sample, err := running.Sample(ctx)
	if err != nil {
		return nil, err
	}
	err = f.in.parse(strings.NewReader(sample), name, want, func(r *table.Reader) (err error) {
		want, err = withAlphabets(ctx, running, r, want)
		return err
	})
	if err != nil {
		return nil, err
	}
	local := *f.fitter
	local.spec.Checkpoint, local.spec.Iterations, local.spec.Tolerance, local.spec.Plain, local.spec.Pseudocount = nil, 0, nil, false, nil
	err = f.in.parse(strings.NewReader(sample), name, want, func(r *table.Reader) error {
		rows, err := r.ReadAll()
		if err != nil {
			return err
		}
		s, err := local.search(ctx, r, rows)
		if err == nil {
			m = s.best.Model
		}
		return err
	})
	return m, err
}

// withAlphabets declares every symbol of the columns in which a reader has found some.
func withAlphabets(ctx context.Context, running *spark.Cluster, r *table.Reader, want table.Shape) (_ table.Shape, err error) {
	if want.Symbols != nil {
		return want, nil
	}
	if want.Kind = r.Kind(); want.Kind == table.Symbols {
		want.Symbols, err = alphabetOf(ctx, running, r.Columns()[0])
		return want, err
	}
	alphabets := make([][]string, r.Width())
	for c := 0; c < len(alphabets) && err == nil; c++ {
		if alphabets[c] = r.Alphabet(c); alphabets[c] != nil && len(alphabets[c]) == 0 {
			alphabets[c], err = alphabetOf(ctx, running, r.Columns()[c])
		}
	}
	want.Alphabets = alphabets
	return want, err
}

func alphabetOf(ctx context.Context, running *spark.Cluster, column string) ([]string, error) {
	values, err := running.Distinct(ctx, column)
	if err != nil {
		return nil, err
	}
	r, err := table.NewReader(strings.NewReader(values), "the symbols", table.Options{Columns: []string{column}, Want: table.Shape{Kind: table.Symbols}})
	if err != nil {
		return nil, err
	}
	_, err = r.ReadAll()
	return table.SortCodes(nil, r.Symbols()), err
}
