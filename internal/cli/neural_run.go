package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/neural"
	"github.com/gohmm/hmm/table"
)

// answers holds the flag that says what to print of each row.
type answers struct{ posterior bool }

func addAnswers(cmd *cobra.Command) *answers {
	a := new(answers)
	cmd.Flags().BoolVar(&a.posterior, "posterior", false, "print smoothed_STATE, the probability of each state, in place of the path")
	return a
}

func (a *answers) write(out *output, m *neural.Model, e *examples) error {
	if a.posterior {
		p, err := m.Posterior(e.Data, workers(out.cmd))
		if err != nil {
			return e.locate(err)
		}
		return e.writeRows(out, table.Floats(table.Scatter(e.table.groups, p.Smoothed), perState(m.Chain(), "smoothed")...)...)
	}
	path, err := m.Decode(e.Data, workers(out.cmd))
	if err != nil {
		return e.locate(err)
	}
	return e.writeRows(out, stateColumn(m.Chain(), table.Scatter(e.table.groups, path.States)))
}

// readNeural reads a model, and then data as it takes them.
func (in *input) readNeural(model, data, onnx string) (m *neural.Model, e *examples, err error) {
	if isONNX(model) {
		return nil, nil, wrongCall(`MODEL comes from "hmm neural fit" or "hmm neural train"; give an ONNX network with --onnx`)
	}
	if m, err = loadWith(model, neural.Load); err != nil {
		return nil, nil, err
	}
	if command, _, _ := strings.Cut(m.Source(), " "); command == "activity" || command == "speech" {
		return nil, nil, fmt.Errorf(`%s is for "hmm %s run MODEL ... --network %s"`, model, command, model)
	}
	want := table.Shape{Kind: table.Numbers, Names: m.Columns(), Width: m.Inputs()}
	if m.Symbols() != nil {
		want.Kind, want.Width = table.Symbols, 0
	}
	if e, err = in.readOutputs(data, want, onnx); err == nil && e.symbols != nil {
		err = e.respell(m.Symbols(), m.Inputs() > 0)
	}
	return m, e, err
}

func neuralRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run MODEL DATA",
		Short: "Give each row its state on the most likely path",
		Long:  `Print the state of each row. MODEL comes from "hmm neural train" or "hmm neural fit", and DATA is like what that took.`,
		Example: `  hmm neural run phases.hmm today.csv --time timestamp
  hmm neural run chain.hmm sensor.csv --onnx classifier.onnx --posterior`,
		Args: arguments("MODEL", "DATA"),
	}
	var onnx string
	in, out, a := addInput(cmd), addOutput(cmd), addAnswers(cmd)
	addONNX(cmd, &onnx)
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		if err := checkNotInput(out.path, onnx); err != nil {
			return err
		}
		m, e, err := in.readNeural(args[0], args[1], onnx)
		if err != nil {
			return err
		}
		return a.write(out, m, e)
	})
	return cmd
}

func neuralEvalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "eval MODEL DATA --label COLUMN",
		Short:   "Score a model on the rows that have labels",
		Long:    confusionHelp,
		Example: "  hmm neural eval phases.hmm others.csv --label phase",
		Args:    arguments("MODEL", "DATA"),
	}
	var onnx string
	in, out := addInput(cmd), addOutput(cmd)
	alone := cmd.Flags().Bool("alone", false, "score the network's own choice at each row, without the chain")
	in.addLabel("the `COLUMN` of true states")
	addONNX(cmd, &onnx)
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		if err := checkNotInput(out.path, onnx); err != nil {
			return err
		}
		m, e, err := in.readNeural(args[0], args[1], onnx)
		if err != nil {
			return err
		}
		states, err := chooseStates(m, e.Data, *alone, workers(cmd))
		if err != nil {
			return e.locate(err)
		}
		names := m.Chain().StateNames()
		err = e.translate(e.labels, names, func(name string) int32 {
			if names = append(names, name); len(names) > hmm.MaxStates {
				return hmm.Missing
			}
			return int32(len(names) - 1)
		})
		if err != nil {
			return err
		}
		return out.write(func(w *table.Writer) error { return writeConfusion(w, names, e.labels, states) })
	})
	return cmd
}

func chooseStates(m *neural.Model, d *hmm.Data, alone bool, workers int) (states []int32, _ error) {
	if !alone {
		path, err := m.Decode(d, workers)
		return path.States, err
	}
	logs, err := m.Outputs(d, workers)
	for row := range slices.Chunk(logs, m.Chain().States()) {
		states = append(states, int32(floats.MaxIdx(row)))
	}
	return states, err
}
