// Package onnx runs networks from ONNX files, in pure Go on GoMLX, as a source of outputs for package neural.
//
// It is apart from that package because GoMLX is large, and slows the start of any program that links it.
package onnx

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/backends/simplego"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/tensors"
	"github.com/gomlx/gomlx/pkg/ml/context"
	gomlx "github.com/gomlx/onnx-gomlx/onnx"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
)

// Network is one output of an ONNX model. It is for one goroutine at a time.
type Network struct {
	model   *gomlx.Model
	output  string
	backend backends.Backend
	weights *context.Context

	// A graph is compiled for one shape of input, and only the last is kept.
	compiled *context.Exec
	shape    []int
}

// Open reads a model. The output may be any value in its graph, such as a hidden layer; by default
// it is the model's first output of real numbers.
func Open(file []byte, output string) (_ *Network, err error) {
	defer explain(&err)
	n := &Network{output: output, weights: context.New()}
	if n.model, err = parse(file); err != nil {
		return nil, err
	}
	if err := n.settleOutput(); err != nil {
		return nil, err
	}
	// Its parallel executor has data races; large matrix products and Erf still use all cores, and other operators one.
	if n.backend, err = simplego.New("ops_sequential"); err != nil {
		return nil, err
	}
	return n, n.model.VariablesToContext(n.weights)
}

func (n *Network) settleOutput() error {
	if n.output == "" {
		i := slices.IndexFunc(n.model.OutputsShapes, func(s gomlx.DynamicShape) bool { return s.IsFloat() })
		if i < 0 {
			return errors.New("the network has no output of real numbers")
		}
		n.output = n.model.OutputsNames[i]
	}
	var names []string
	for _, node := range n.model.Proto.Graph.Node {
		names = append(names, node.Output...)
	}
	if slices.Contains(names, n.output) {
		return nil
	}
	const mostShown = 20
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" || strings.Contains(name, scratchMark) })
	return fmt.Errorf("the network has no value %q; its last are: %s", n.output, strings.Join(names[max(len(names)-mostShown, 0):], ", "))
}

// explain is deferred. GoMLX reports most faults by panicking, at length.
func explain(err *error) {
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("%v", fault)
	}
	if *err == nil {
		return
	}
	text, _, _ := strings.Cut((*err).Error(), "\n")
	if match := regexp.MustCompile(`unimplemented ONNX op "([^"]*)"`).FindStringSubmatch(text); match != nil {
		*err = unsupported(match[1])
	} else if text != (*err).Error() {
		*err = errors.New(text)
	}
}

func unsupported(operator string) error {
	return fmt.Errorf("the ONNX operator %s is not supported", operator)
}

// call runs the network on inputs of one shape, in the order of the model's, which hold so many rows.
// It gives the output, and how many of its numbers belong to each row.
func (n *Network) call(inputs [][]float64, shape []int, rows int) (values []float64, width int, err error) {
	if !slices.Equal(shape, n.shape) {
		if n.compiled != nil {
			n.compiled.Finalize()
		}
		if n.compiled, err = context.NewExec(n.backend, n.weights, n.build); err != nil {
			return nil, 0, err
		}
		n.shape = slices.Clone(shape)
	}
	var arguments []any
	for _, input := range inputs {
		arguments = append(arguments, tensors.FromFlatDataAndDimensions(input, shape...))
	}
	result, err := n.compiled.Exec1(arguments...)
	if err != nil {
		return nil, 0, err
	}
	defer result.MustFinalizeAll()
	got := result.Shape().Dimensions
	if first := slices.IndexFunc(got, func(size int) bool { return size != 1 }); rows > 1 && (first < 0 || got[first] != rows) {
		return nil, 0, fmt.Errorf("the output %s has the shape %v for an input of %v, and not a row for each step", n.output, got, shape)
	}
	values = tensors.MustCopyFlatData[float64](result)
	return values, len(values) / rows, nil
}

func (n *Network) build(weights *context.Context, inputs []*graph.Node) *graph.Node {
	named := map[string]*graph.Node{}
	for i, name := range n.model.InputsNames {
		named[name] = graph.ConvertDType(inputs[i], n.model.InputsShapes[i].DType)
	}
	return graph.ConvertDType(n.model.CallGraph(weights, inputs[0].Graph(), named, n.output)[0], dtypes.Float64)
}

func (n *Network) describeInputs() string {
	var list []string
	for i, name := range n.model.InputsNames {
		list = append(list, fmt.Sprintf("%s [%s]", name, strings.Join(n.model.InputsShapes[i].Names, ", ")))
	}
	return strings.Join(list, ", ")
}

// byLength gives the indexes of some lengths from the least up, so that each is compiled once.
func byLength(count int, length func(i int) int) []int {
	order := make([]int, count)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return length(a) - length(b) })
	return order
}
