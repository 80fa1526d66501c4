package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/neural"
	"github.com/gohmm/hmm/table"
)

func numberedNames(prefix string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = prefix + strconv.Itoa(i)
	}
	return names
}

func neuralOutputsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "outputs NETWORK DATA",
		Short: "Print what a network alone says of each row",
		Long: `Print the outputs of a .onnx file as they are, or the logarithms of the probabilities that the
network of "hmm neural train" gives the states.`,
		Example: "  hmm neural outputs classifier.onnx sensor.csv -o logits.npy",
		Args:    arguments("NETWORK", "DATA"),
	}
	in, out := addInput(cmd), addOutput(cmd)
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		if isONNX(args[0]) {
			e, err := in.readThrough(args[1], args[0], "")
			if err != nil {
				return err
			}
			return e.writeNumbers(out, e.Values(), numberedNames("output_", e.Columns()))
		}
		m, e, err := in.readNeural(args[0], args[1], "")
		if err != nil {
			return err
		}
		logs, err := m.Outputs(e.Data, workers(cmd))
		if err != nil {
			return e.locate(err)
		}
		return e.writeNumbers(out, logs, m.Chain().StateNames())
	})
	return cmd
}

// featurer holds the flags of neural features.
type featurer struct {
	layer, load, save string
	symbols           positive
}

func neuralFeaturesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "features NETWORK DATA",
		Short: "Print a network's hidden layer, as data for an ordinary model",
		Long: `Print the last hidden layer of a network of "hmm neural train", or the --layer of a .onnx file.

With --symbols, print one of so many symbols for each row. To give other data the same symbols,
keep their codebook.`,
		Example: `  hmm neural features phases.hmm mill.csv | hmm fit - --states 5 --emit gaussian_diag -o finer.json
  hmm neural features net.onnx mill.csv --layer relu_2 --symbols 32 --save-codebook book.json -o symbols.csv
  hmm neural features net.onnx today.csv --layer relu_2 --codebook book.json`,
		Args: arguments("NETWORK", "DATA"),
	}
	f, in, out, flags := new(featurer), addInput(cmd), addOutput(cmd), cmd.Flags()
	flags.StringVar(&f.layer, "layer", "", "the `NAME` of a value in an ONNX graph (default: its output)")
	flags.Var(&f.symbols, "symbols", "quantise the rows to `N` symbols, by k-means")
	flags.StringVar(&f.save, "save-codebook", "", "with --symbols: save their codebook to `FILE`")
	flags.StringVar(&f.load, "codebook", "", "quantise the rows by the codebook in `FILE`")
	cmd.MarkFlagsMutuallyExclusive("symbols", "codebook")
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		err := firstBroken(rule{f.save != "" && f.symbols == 0, "--save-codebook goes with --symbols"}, rule{f.layer != "" && !isONNX(args[0]), "--layer is for a .onnx file"})
		if err != nil {
			return wrongCall(err.Error())
		}
		if err := checkOutputs([]string{out.path, f.save}, args[0], args[1], f.load); err != nil {
			return err
		}
		e, err := f.read(in, args[0], args[1])
		if err != nil {
			return err
		}
		if f.symbols == 0 && f.load == "" {
			return e.writeNumbers(out, e.Values(), numberedNames("unit_", e.Columns()))
		}
		return f.writeSymbols(out, e)
	})
	return cmd
}

func (f *featurer) read(in *input, network, data string) (*examples, error) {
	if isONNX(network) {
		return in.readThrough(data, network, f.layer)
	}
	m, e, err := in.readNeural(network, data, "")
	if err != nil {
		return nil, err
	}
	e.Data, err = m.Hidden(e.Data, workers(in.cmd))
	return e, e.locate(err)
}

func (f *featurer) writeSymbols(out *output, e *examples) (err error) {
	var book *neural.Codebook
	if f.load != "" {
		book, err = loadWith(f.load, neural.LoadCodebook)
	} else {
		book, err = neural.NewCodebook(e.Data, int(f.symbols), seed(out.cmd))
	}
	if err != nil {
		return err
	}
	symbols, err := book.Quantise(e.Data)
	if err == nil && f.save != "" {
		err = writeFile(f.save, book.Save)
	}
	if err != nil {
		return err
	}
	// A letter keeps "hmm fit" from taking them for quantities.
	return e.writeRows(out, table.Codes("symbol", table.Scatter(e.table.groups, symbols.Symbols()), numberedNames("s", book.Symbols())))
}

func (e *examples) writeNumbers(out *output, values []float64, names []string) error {
	return e.writeRows(out, table.Floats(table.Scatter(e.table.groups, values), names...)...)
}
