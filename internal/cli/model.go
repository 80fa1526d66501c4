package cli

import (
	"bufio"
	"errors"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/pack"
	"github.com/gohmm/hmm/table"
)

func loadModel(path string) (*hmm.Model, error) {
	m, err := loadTrained(path)
	return m.Model, err
}

func loadTrained(path string) (hmm.Trained, error) { return loadWith(path, readModel) }

func readModel(r io.Reader) (hmm.Trained, error) {
	in := bufio.NewReader(r)
	head, _ := in.Peek(pack.HeadSize) // Load reports any fault in reading
	switch other, binary := errors.AsType[*pack.KindError](pack.Identify(head)); {
	case binary && other.Kind == "mstep":
		return hmm.Trained{}, errors.New(`these are statistics for "hmm mstep", not a model`)
	case binary:
		return hmm.Trained{}, other
	}
	return hmm.LoadTrained(in)
}

// shapeOf says what a model needs from a table.
func shapeOf(m *hmm.Model) table.Shape {
	in := m.Input()
	if in.Symbols > 0 {
		return table.Shape{Kind: table.Symbols, Names: m.Columns(), Symbols: m.Symbols()}
	}
	return table.Shape{Kind: table.Numbers, Names: m.Columns(), Width: len(in.Columns), Alphabets: in.Alphabets}
}

// shapeOfTrained also looks for the column that told sequences apart in training.
func shapeOfTrained(m hmm.Trained) table.Shape {
	want := shapeOf(m.Model)
	want.Sequence = m.Sequence
	return want
}

// job is what a command of the form "hmm VERB MODEL DATA" works with.
type job struct {
	model   *hmm.Model
	reader  *table.Reader
	writer  *table.Writer
	workers int
}

// applyModel completes such a command with its arguments and flags.
func applyModel(cmd *cobra.Command, run func(job) error) *input {
	in, out := addInput(cmd), addOutput(cmd)
	cmd.Args = arguments("MODEL", "DATA")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		m, err := loadTrained(args[0])
		if err != nil {
			return err
		}
		return in.read(args[1], shapeOfTrained(m), func(r *table.Reader) error {
			return out.write(func(w *table.Writer) error { return run(job{m.Model, r, w, workers(cmd)}) })
		})
	})
	return in
}

// codes makes a column of states or symbols. Those that are only numbered are numbers in JSON.
func codes(name string, values []int32, words []string) table.Column {
	for i, word := range words {
		if word != strconv.Itoa(i) {
			return table.Codes(name, values, words)
		}
	}
	return table.Codes(name, values, nil)
}

// perState names a column for each state, such as smoothed_walk.
func perState(m *hmm.Model, prefix string) []string {
	var names []string
	for _, state := range m.StateNames() {
		names = append(names, prefix+"_"+state)
	}
	return names
}

// modelledColumns counts the columns that are neither covariates nor drivers. They come first.
func modelledColumns(m *hmm.Model) int { return len(m.Input().Columns) - m.Input().Covariates }

// ofColumn names a figure about one column, such as mean_speed, or just mean if there is no other.
func ofColumn(m *hmm.Model, column int, figure string) string {
	if modelledColumns(m) == 1 {
		return figure
	}
	return figure + "_" + m.ColumnNames()[column]
}
