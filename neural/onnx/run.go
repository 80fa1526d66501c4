package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gohmm/hmm"
)

// mostSteps is the longest sequence for a network that takes a whole one. GoMLX unrolls a recurrence.
const mostSteps = 10_000

// Run gives the network's output for each row of some numbers. The network must have one input:
// rows × columns, or for whole sequences batch × steps × columns or steps × batch × columns.
func (n *Network) Run(d *hmm.Data) (_ *hmm.Data, err error) {
	defer explain(&err)
	shapes := n.model.InputsShapes
	if len(shapes) != 1 || !shapes[0].IsFloat() || shapes[0].Rank() < 2 || shapes[0].Rank() > 3 {
		return nil, fmt.Errorf("a table needs a network with one input of real numbers, of two or three dimensions; this one takes %s", n.describeInputs())
	}
	want := shapes[0].Dimensions
	if d.Values() == nil {
		return nil, errors.New("the network takes numbers, and the data is symbols")
	}
	if columns := want[len(want)-1]; columns > 0 && columns != d.Columns() {
		return nil, fmt.Errorf("the network takes %s, and the data has %d columns", n.describeInputs(), d.Columns())
	}
	if i := slices.IndexFunc(d.Values(), math.IsNaN); i >= 0 {
		return nil, d.ErrorAt(i/d.Columns(), i%d.Columns(), errors.New("an ONNX network cannot take a missing value"))
	}
	run := n.runSequences
	if len(want) == 2 {
		run = n.runRows
	}
	values, err := run(d)
	if err != nil {
		return nil, err
	}
	return outputs(values, d.Rows(), d.Lengths())
}

func outputs(values []float64, rows int, lengths []int) (*hmm.Data, error) {
	if i := slices.IndexFunc(values, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }); i >= 0 {
		return nil, fmt.Errorf("the network gives %v for row %d", values[i], 1+i/(len(values)/rows))
	}
	return hmm.Numbers(values, len(values)/rows, lengths...)
}

func (n *Network) runRows(d *hmm.Data) (all []float64, _ error) {
	const usualBatch = 512
	batch := cmp.Or(max(n.model.InputsShapes[0].Dimensions[0], 0), min(usualBatch, d.Rows()))
	for rows := range slices.Chunk(d.Values(), batch*d.Columns()) {
		input := make([]float64, batch*d.Columns())
		copy(input, rows)
		values, width, err := n.call([][]float64{input}, []int{batch, d.Columns()}, batch)
		if err != nil {
			return nil, err
		}
		all = append(all, values[:len(rows)/d.Columns()*width]...)
	}
	return all, nil
}

// stepAxis tells from the input's sizes, its names or its use whether the steps come first or second.
func (n *Network) stepAxis() int {
	in := n.model.InputsShapes[0]
	for axis := range 2 {
		if in.Dimensions[axis] == 1 || strings.Contains(strings.ToLower(in.Names[axis]), "batch") {
			return 1 - axis
		}
	}
	for _, node := range n.model.Proto.Graph.Node {
		batchFirst := false
		for _, a := range node.Attribute {
			batchFirst = batchFirst || a.Name == "layout" && a.I == 1
		}
		if node.OpType == "LSTM" && node.Input[0] == n.model.InputsNames[0] && !batchFirst {
			return 0
		}
	}
	return 1
}

func (n *Network) runSequences(d *hmm.Data) ([]float64, error) {
	axis, lengths, results := n.stepAxis(), d.Lengths(), make([][]float64, d.Sequences())
	want := n.model.InputsShapes[0].Dimensions
	for i, steps := range lengths {
		first, _ := d.Bounds(i)
		if want[1-axis] > 1 || want[axis] > 0 && want[axis] != steps {
			return nil, d.ErrorAt(first, -1, fmt.Errorf("the network takes %s, and this is one sequence of %d rows", n.describeInputs(), steps))
		} else if steps > mostSteps {
			return nil, d.ErrorAt(first, -1, fmt.Errorf("the sequence has %d rows, and the limit for an ONNX network is %d", steps, mostSteps))
		}
	}
	widths := map[int]bool{}
	for _, i := range byLength(len(lengths), func(i int) int { return lengths[i] }) {
		from, to := d.Bounds(i)
		shape := []int{1, 1, d.Columns()}
		shape[axis] = to - from
		values, width, err := n.call([][]float64{d.Values()[from*d.Columns() : to*d.Columns()]}, shape, to-from)
		if err != nil {
			return nil, err
		}
		if results[i], widths[width] = values, true; len(widths) > 1 {
			return nil, fmt.Errorf("the width of the output %s changes with the length of a sequence", n.output)
		}
	}
	return slices.Concat(results...), nil
}
