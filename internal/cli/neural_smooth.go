package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/neural"
	"github.com/gohmm/hmm/table"
)

// chainFitter holds the flags that smooth and fit share.
type chainFitter struct {
	options     neural.ChainOptions
	chain, onnx string
}

func addChainFitter(cmd *cobra.Command) *chainFitter {
	f, flags := new(chainFitter), cmd.Flags()
	o := &f.options
	addChoice(cmd, "outputs", "the `KIND` of outputs: logits, probabilities, loglik or labels (default: as they look, which is never loglik)",
		map[string]neural.Kind{"logits": neural.Logits, "probabilities": neural.Probabilities, "loglik": neural.LogLikelihoods, "labels": neural.Labels}, &o.Kind)
	flags.StringSliceVar(&o.States, "names", nil, "name the states `A,B`, in the order of the columns (default: as the columns are)")
	flags.Float64SliceVar(&o.Priors, "priors", nil, "divide by `P,Q`: how common each state was when the classifier was trained")
	flags.Lookup("priors").DefValue = ""
	flags.Float64Var(&o.Stay, "stay", 0, "learn nothing, but keep a state with the probability `P`")
	flags.StringVar(&f.chain, "chain", "", "learn nothing, but take the states and the transitions of `MODEL`")
	cmd.MarkFlagsMutuallyExclusive("chain", "stay")
	cmd.MarkFlagsMutuallyExclusive("chain", "names")
	addScale(cmd, &o.Scale)
	addOrder(cmd, &o.Order)
	addONNX(cmd, &f.onnx)
	return f
}

func (f *chainFitter) fit(in *input, path string) (m *neural.Model, e *examples, err error) {
	o, want := f.options, table.Shape{Kind: table.Numbers}
	if in.cmd.Flags().Changed("stay") && !(o.Stay > 0 && o.Stay < 1) {
		return nil, nil, wrongCall("--stay must be above 0 and below 1")
	}
	switch o.Kind {
	case "":
		want.Kind = table.AnyKind
	case neural.Labels:
		want.Kind = table.Symbols
	}
	if e, err = in.readOutputs(path, want, f.onnx); err != nil {
		return nil, nil, err
	}
	if f.chain != "" {
		if o.Chain, err = loadModel(f.chain); err != nil {
			return nil, nil, err
		}
		o.States = o.Chain.StateNames()
	}
	if o.States != nil {
		err = e.arrange(o.States)
	} else if o.Kind == "" && in.options.Label == "" {
		err = e.spellClasses()
	}
	if err != nil {
		return nil, nil, err
	}
	if err := nameStates(&o, e); err != nil {
		return nil, nil, err
	}
	if in.options.Label != "" {
		if o.Labels, err = e.stateLabels(o.States); err != nil {
			return nil, nil, fmt.Errorf("%w; name the states with --names", err)
		}
	}
	o.Columns, o.Workers = e.columns, workers(in.cmd)
	m, err = neural.Fit(in.cmd.Context(), e.Data, o)
	return m, e, e.locate(err)
}

// arrange puts the columns in the order of some names, if those are theirs.
func (e *examples) arrange(names []string) (err error) {
	if e.symbols != nil || !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(e.columns))) {
		return nil
	}
	values := make([]float64, len(e.Values()))
	for to, name := range names {
		from := slices.Index(e.columns, name)
		for row := range e.Rows() {
			values[row*len(names)+to] = e.At(row, from)
		}
	}
	e.columns = names
	e.Data, err = hmm.Numbers(values, len(names), e.Lengths()...)
	return err
}

// spellClasses makes symbols of one column of whole numbers that do not count from 0, such as -1 and 1.
func (e *examples) spellClasses() (err error) {
	if e.symbols != nil || e.Columns() != 1 {
		return nil
	}
	classes := slices.DeleteFunc(slices.Clone(e.Values()), math.IsNaN)
	slices.Sort(classes)
	classes = slices.Compact(classes)
	fractional := slices.ContainsFunc(classes, func(x float64) bool { return x != math.Floor(x) })
	if last := len(classes) - 1; last < 1 || fractional || classes[0] == 0 && classes[last] == float64(last) {
		return nil
	}
	symbols := slices.Repeat([]int32{hmm.Missing}, e.Rows())
	for row, x := range e.Values() {
		if class, found := slices.BinarySearch(classes, x); found {
			symbols[row] = int32(class)
		}
	}
	for _, class := range classes {
		e.symbols = append(e.symbols, strconv.FormatFloat(class, 'f', -1, 64))
	}
	e.Data, err = hmm.Symbols(symbols, e.Lengths()...)
	return err
}

// nameStates takes the names from the flags, the data, or else the true labels in their sorted order.
func nameStates(o *neural.ChainOptions, e *examples) error {
	switch {
	case e.symbols != nil && o.States != nil:
		return e.respell(o.States, false)
	case e.symbols != nil:
		o.States = e.symbols
	case o.States != nil:
	case len(e.columns) > 1:
		o.States = e.columns
	case len(e.names) == max(e.Columns(), 2):
		o.States = e.names
	case o.Order != "":
		return wrongCall("--order reads the names of the states, and the outputs have none; give --names")
	}
	return nil
}

// stateLabels gives the state that each row's label names.
func (e *examples) stateLabels(states []string) ([]int32, error) {
	var unknown []string
	if states == nil {
		states = numberedNames("", e.Columns())
	}
	err := e.translate(e.labels, states, func(name string) int32 {
		unknown = append(unknown, name)
		return 0
	})
	if err == nil && unknown != nil {
		err = e.fault(fmt.Errorf("the label %q is not among the states: %s", unknown[0], strings.Join(printable(states), ", ")))
	}
	return e.labels, err
}

func neuralSmoothCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "smooth OUTPUTS",
		Short: "Turn a classifier's flickering outputs into a steady path",
		Long: `Print the state of each row on the most likely path.

OUTPUTS is a table or a .npy array with a row for each step: a logit or a probability for each
state, or just the chosen label. The transitions are learnt from OUTPUTS itself. With --order alone
nothing is learnt: the result is the likeliest valid tags.`,
		Example: `  hmm neural smooth logits.npy --names sit,walk,run
  hmm neural smooth frames.csv --columns predicted --stay 0.99
  hmm neural smooth tags.csv --sequence sentence --order iob
  hmm neural smooth sensor.csv --onnx classifier.onnx`,
		Args: arguments("OUTPUTS"),
	}
	f, in, out, a := addChainFitter(cmd), addInput(cmd), addOutput(cmd), addAnswers(cmd)
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		if err := checkNotInput(out.path, f.chain, f.onnx); err != nil {
			return err
		}
		o := &f.options
		o.OrderOnly = o.Order != "" && f.chain == "" && o.Priors == nil && cmp.Or(o.Stay, o.Scale) == 0
		m, e, err := f.fit(in, args[0])
		if err != nil {
			return err
		}
		return a.write(out, m, e)
	})
	return cmd
}

func neuralFitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit OUTPUTS -o MODEL",
		Short: "Learn the transitions for a classifier's outputs, and keep them",
		Long: `Learn transitions for "hmm neural run". OUTPUTS is as for "hmm neural smooth".

With --label, the true states give both the transitions and the priors. Some rows may have none.`,
		Example: "  hmm neural fit outputs.csv --label truth -o chain.hmm",
	}
	f := addChainFitter(cmd)
	in := addTraining(cmd, func(in *input, path string) (save func(io.Writer) error, summary string, err error) {
		if err := checkNotInput(cmd.Flag("output").Value.String(), f.chain, f.onnx); err != nil {
			return nil, "", err
		}
		m, _, err := f.fit(in, path)
		if err != nil {
			return nil, "", err
		}
		return m.Save, describeNeural(m), nil
	})
	cmd.Flags().StringVar(&in.options.Label, "label", "", "the `COLUMN` of true states")
	return cmd
}
