package cli

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/valid"
	"github.com/gohmm/hmm/table"
)

func init() { register("sample", sampleCommand) }

func sampleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sample MODEL --steps T",
		Short: "Draw states and observations from a model",
		Long: `Print a state and its observation for each of T steps, drawn at random from the model.

The same --seed gives the same rows. The other commands read the output as it is.`,
		Example: `  hmm sample nile.json --steps 100 --seed 7
  hmm sample model.json --steps 50 --sequences 20 | hmm score model.json -`,
		Args: arguments("MODEL"),
	}
	var steps, sequences positive
	cmd.Flags().Var(&steps, "steps", "draw `T` steps for each sequence")
	cmd.Flags().Var(&sequences, "sequences", "draw `K` sequences, numbered from 0 in a column of their own")
	cobra.CheckErr(cmd.MarkFlagRequired("steps"))
	out := addOutput(cmd)
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		m, err := loadModel(args[0])
		if err != nil {
			return err
		}
		if m.Input().Covariates > 0 {
			warn("the model does not say how its covariates are distributed, so they are all 0, and any drivers are missing")
		}
		if isA[emit.Scores](m.Emission()) {
			warn("only the model behind the scores knows how they are distributed; these are made up to fit the states")
		}
		return out.write(func(w *table.Writer) error { return sample(w, m, seed(cmd), int(steps), int(sequences)) })
	})
	return cmd
}

func sample(w *table.Writer, m *hmm.Model, seed uint64, steps, sequences int) error {
	names, stateNames, in, alphabet := m.ColumnNames(), m.StateNames(), m.Input(), m.Symbols()
	blockRows := max(1, 1<<17/len(names))
	// The model's own columns keep their names, so that it can read the rows back.
	sequenceName, stateName := "sequence", "state"
	if slices.Contains(names, sequenceName) {
		sequenceName = "sample_sequence"
	}
	if slices.Contains(names, stateName) {
		stateName = "hidden_state"
	}
	var ids, states, symbols []int32
	var values []float64
	flush := func() error {
		var columns []table.Column
		if sequences > 0 {
			columns = append(columns, table.Codes(sequenceName, ids, nil))
		}
		columns = append(columns, codes(stateName, states, stateNames))
		if in.Symbols > 0 {
			columns = append(columns, codes(names[0], symbols, alphabet))
		} else {
			columns = append(columns, mixedColumns(values, names, in.Alphabets)...)
		}
		err := w.Write(len(states), columns...)
		ids, states, symbols, values = ids[:0], states[:0], symbols[:0], values[:0]
		return err
	}
	sampler := m.NewSampler(seed)
	for id := range max(1, sequences) {
		if err := sampler.Begin(steps); err != nil {
			return err
		}
		for range steps {
			state, symbol, x := sampler.Next()
			if slices.ContainsFunc(x, func(v float64) bool { return math.Abs(v) > valid.Largest }) {
				return cmp.Or(flush(), errors.New("the values have grown past 1e150, as compounded returns and unstable regressions do; draw fewer steps"))
			}
			ids, states, symbols, values = append(ids, int32(id)), append(states, int32(state)), append(symbols, symbol), append(values, x...)
			if len(states) == blockRows {
				if err := flush(); err != nil {
					return err
				}
			}
		}
	}
	return flush()
}

// mixedColumns is table.Floats, with words in the columns that have an alphabet.
func mixedColumns(values []float64, names []string, alphabets [][]string) []table.Column {
	columns := table.Floats(values, names...)
	for c, alphabet := range alphabets {
		if alphabet == nil {
			continue
		}
		var symbols []int32
		for i := c; i < len(values); i += len(names) {
			symbols = append(symbols, int32(values[i]))
		}
		columns[c] = codes(names[c], symbols, alphabet)
	}
	return columns
}
