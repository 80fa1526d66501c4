package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

func init() { register("forecast", forecastCommand) }

// forecaster holds the flags of forecast.
type forecaster struct {
	cmd    *cobra.Command
	in     *input
	steps  positive
	level  float64
	future string
	plot   *plot
}

func forecastCommand() *cobra.Command {
	f := new(forecaster)
	f.cmd = &cobra.Command{
		Use:   "forecast MODEL DATA --steps K",
		Short: "Predict the states and observations that follow the data",
		Long: `Print, for each of K steps after the end of each sequence, predicted_STATE and the distribution
of the observation: the mean, sd, low and high of a number, or probability_SYMBOL.

A model with a transform predicts the transformed values, such as returns.`,
		Example: `  hmm forecast nile.json examples/nile.csv --steps 10
  hmm forecast sales.json sales.csv --steps 7 --level 0.8 --future prices.csv`,
	}
	f.in = applyModel(f.cmd, f.run)
	f.plot = addPlot(f.cmd, nil, "the last rows and the forecast")
	flags := f.cmd.Flags()
	flags.Var(&f.steps, "steps", "predict `K` steps ahead")
	flags.Float64Var(&f.level, "level", 0.9, "the probability `P` that a value lies between low and high")
	flags.StringVar(&f.future, "future", "", "a `TABLE` of the model's covariates and drivers, with a row for each step; with the sequence column, for each sequence too")
	cobra.CheckErr(f.cmd.MarkFlagRequired("steps"))
	f.cmd.PreRunE = before(f.cmd.PreRunE, func() error {
		if err := checkNotInput(f.cmd.Flag("output").Value.String(), f.future); err != nil {
			return err
		}
		return firstBroken(
			rule{f.steps > hmm.MaxHorizon, fmt.Sprintf("--steps goes up to %d", hmm.MaxHorizon)},
			rule{!(f.level > 0 && f.level < 1), "--level is a probability between 0 and 1, such as 0.9"},
		)
	})
	return f.cmd
}

func (f *forecaster) run(j job) error {
	horizon := hmm.Horizon{Steps: int(f.steps), Level: f.level, Seed: seed(f.cmd)}
	d, err := readDataset(j.reader)
	if err != nil {
		return err
	}
	futures, err := f.readFuture(j)
	if err != nil {
		return err
	}
	const heldValues = 1 << 16 // many short sequences are written together
	var names []string
	var owners []int32
	var values []float64
	filter := j.model.NewFilter()
	for i, sequence := range d.groups.Sequences {
		if err := d.filterSequence(filter, i); err != nil {
			return err
		}
		horizon.Covariates = futures[sequence]
		predictions, err := filter.Forecast(horizon)
		if err != nil {
			return f.explain(j.reader, sequence, err)
		}
		f.plot.forecast(j.model, d, predictions, f.level)
		if names == nil {
			names = forecastNames(j.model, predictions[0])
		}
		for step, p := range predictions {
			owners, values = append(owners, sequence), appendPrediction(append(values, float64(step+1)), p)
		}
		if len(values) >= heldValues || i == len(d.groups.Sequences)-1 {
			if err := j.writer.Write(len(owners), append(j.reader.CarriedSequence(owners), table.Floats(values, names...)...)...); err != nil {
				return err
			}
			owners, values = owners[:0], values[:0]
		}
	}
	return nil
}

// explain places an error of Forecast.
func (f *forecaster) explain(r *table.Reader, sequence int32, err error) error {
	if fault, ok := errors.AsType[*hmm.DataError](err); ok {
		return fmt.Errorf("%s: %sstep %d: %w", f.future, ofSequence(r, sequence), fault.Step+1, fault.Err)
	}
	return r.ErrorAt(0, -1, fmt.Errorf("%s%w", ofSequence(r, sequence), err))
}

func ofSequence(r *table.Reader, sequence int32) string {
	if r.SequenceColumn() == "" {
		return ""
	}
	return fmt.Sprintf("in sequence %q: ", r.Sequences()[sequence])
}

// readFuture gives the covariates of each sequence of the data.
func (f *forecaster) readFuture(j job) (futures [][]float64, err error) {
	in := j.model.Input()
	width, sequences := in.Covariates, max(len(j.reader.Sequences()), 1)
	switch {
	case f.future == "" && j.model.Emission().Input(len(in.Columns)).Covariates > 0:
		return nil, wrongCall("the forecast needs the future values of the model's covariates; give them with --future")
	case f.future == "":
		return make([][]float64, sequences), nil
	case width == 0:
		return nil, wrongCall("--future is for a model with covariates or drivers, and this one has none")
	}
	want := table.Shape{Kind: table.Numbers, Width: width}
	if names := j.model.Columns(); names != nil {
		want.Names = names[len(names)-width:]
	}
	o := f.in.options
	future := input{cmd: f.cmd, options: table.Options{Encoding: o.Encoding, Decimal: o.Decimal, Sequence: j.reader.SequenceColumn(), SequenceOptional: true}}
	err = future.read(f.future, want, func(r *table.Reader) error {
		rows, err := r.ReadAll()
		if err == nil {
			futures, err = f.shareOut(r, rows, j.reader)
		}
		return err
	})
	return futures, err
}

// shareOut gives each sequence of the data its own rows of the future, or all if they name no sequence.
func (f *forecaster) shareOut(r *table.Reader, rows *table.Rows, data *table.Reader) (futures [][]float64, err error) {
	width, named := r.Width(), r.SequenceColumn() != "" && data.SequenceColumn() != ""
	if !named && len(r.Sequences()) > 1 {
		return nil, r.ErrorAt(0, -1, errors.New("there are several sequences, but the data names none"))
	}
	own := map[string][]float64{}
	for row := 0; named && row < rows.Len; row++ {
		name := r.Sequences()[rows.SequenceOf(row)]
		own[name] = append(own[name], rows.Values[row*width:][:width]...)
	}
	for sequence := range max(len(data.Sequences()), 1) {
		values, place := rows.Values, ""
		if named {
			values, place = own[data.Sequences()[sequence]], ofSequence(data, int32(sequence))
		}
		if len(values) < int(f.steps)*width {
			return nil, r.ErrorAt(0, -1, fmt.Errorf("%sthere are %s for %s", place, counted(len(values)/width, "row"), counted(int(f.steps), "step")))
		}
		futures = append(futures, values[:int(f.steps)*width])
	}
	return futures, nil
}

func forecastNames(m *hmm.Model, p hmm.Prediction) []string {
	names := append([]string{"step"}, perState(m, "predicted")...)
	for c, outcome := range p.Columns {
		if outcome.Probabilities == nil {
			names = append(names, ofColumn(m, c, "mean"), ofColumn(m, c, "sd"), ofColumn(m, c, "low"), ofColumn(m, c, "high"))
			continue
		}
		for _, symbol := range symbolsOf(m, c) {
			names = append(names, ofColumn(m, c, "probability")+"_"+symbol)
		}
	}
	return names
}

func appendPrediction(values []float64, p hmm.Prediction) []float64 {
	values = append(values, p.States...)
	for _, o := range p.Columns {
		if values = append(values, o.Probabilities...); o.Probabilities == nil {
			values = append(values, o.Mean, o.SD, o.Low, o.High)
		}
	}
	return values
}

// symbolsOf names the alphabet of a column, or its bins.
func symbolsOf(m *hmm.Model, column int) []string {
	if symbols := m.Symbols(); symbols != nil {
		return symbols
	}
	return m.Emission().Input(len(m.Input().Columns)).Alphabets[column]
}
