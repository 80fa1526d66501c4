package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/neural"
	"github.com/gohmm/hmm/table"
)

// addLayers gives a command the flags for the size of a network, with the defaults in o.
func addLayers(cmd *cobra.Command, o *neural.Options) {
	flags := cmd.Flags()
	flags.Var((*positive)(&o.Hidden), "hidden", "put `N` units in each hidden layer")
	flags.Var((*positive)(&o.Layers), "layers", "have `N` hidden layers")
	flags.Var((*positive)(&o.Epochs), "epochs", "make `N` passes over the data")
	flags.Float64Var(&o.Noise, "noise", o.Noise, "blur the input by `X` standard deviations in training, to suit other people or machines")
	addScale(cmd, &o.Scale)
}

func trainNetwork(cmd *cobra.Command, d *hmm.Data, labels []int32, o neural.Options) (m *neural.Model, summary string, err error) {
	o.Seed, o.Workers = seed(cmd), workers(cmd)
	o.Progress = func(epoch, epochs int, loss float64) {
		summary = fmt.Sprintf("learnt from %s in %s, to a loss of %s a row\n", counted(d.Rows(), "row"), counted(epochs, "epoch"), rounded(loss))
		progress.reach(float64(epoch)/float64(epochs), fmt.Sprintf("epoch %d of %d, loss %s", epoch, epochs, rounded(loss)))
	}
	if m, err = neural.Train(cmd.Context(), d, labels, o); err != nil {
		return nil, "", err
	}
	return m, summary + describeNeural(m), nil
}

func neuralTrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train DATA (--label COLUMN | --align MODEL) -o MODEL",
		Short: "Train a network and its chain",
		Long: `Train a network to tell the state of each row, from columns of numbers or one column of symbols.

The states come from labels, which some rows may lack, or from the path of a model of "hmm fit".
The network is a perceptron of 2 layers of 128 units, or with --lstm one layer of 64 each way.`,
		Example: `  hmm neural train mill.csv --label phase --context 3 -o phases.hmm
  hmm neural train words.csv --sequence sentence --label tag --lstm -o tags.hmm
  hmm neural train mill.csv --align gaussian.json --attention -o phases.hmm`,
	}
	var o neural.Options
	flags := cmd.Flags()
	align := flags.String("align", "", "take each row's state from the most likely path of `MODEL`")
	flags.BoolVar(&o.LSTM, "lstm", false, "make the hidden layers bidirectional LSTMs")
	flags.BoolVar(&o.Attention, "attention", false, "let an attention layer change the transitions at each step")
	flags.Var((*positive)(&o.Span), "span", fmt.Sprintf("let those two see `N` rows at once (default %d)", neural.DefaultSpan))
	flags.IntVar(&o.Context, "context", 0, "input `N` rows on each side together with a row")
	flags.Var((*positive)(&o.Stride), "stride", "take those `N` rows apart (default 1)")
	addLayers(cmd, &o)
	addOrder(cmd, &o.Order)
	addTraining(cmd, func(in *input, path string) (save func(io.Writer) error, summary string, err error) {
		if o.Span > 0 && !o.LSTM && !o.Attention {
			return nil, "", wrongCall("--span goes with --lstm or --attention; a perceptron takes --context")
		}
		var e *examples
		if *align != "" {
			e, err = in.readAligned(path, *align)
		} else {
			e, err = in.readTable(path, table.Shape{})
		}
		if err != nil {
			return nil, "", err
		}
		o.States, o.Columns, o.Symbols = e.names, e.columns, e.symbols
		m, summary, err := trainNetwork(cmd, e.Data, e.labels, o)
		if err != nil {
			return nil, "", e.locate(err)
		}
		return m.Save, summary, nil
	}).addLabel("the `COLUMN` of states")
	cmd.MarkFlagsMutuallyExclusive("label", "align")
	return cmd
}

// readAligned labels each row with its state on a model's path.
func (in *input) readAligned(path, model string) (*examples, error) {
	if err := checkNotInput(in.cmd.Flag("output").Value.String(), model); err != nil {
		return nil, err
	}
	m, err := loadModel(model)
	if err != nil {
		return nil, err
	}
	if m.Input().Alphabets != nil {
		return nil, errors.New(model + ": a network takes numbers or one column of symbols, and this model takes a mixture")
	}
	in.options.Label = ""
	e, err := in.readTable(path, shapeOf(m))
	if err != nil {
		return nil, err
	}
	aligned, err := m.Decode(e.Data, hmm.Workers(workers(in.cmd)))
	e.labels, e.names = aligned.States, m.StateNames()
	return e, e.locate(err)
}
