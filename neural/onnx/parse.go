package onnx

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	gomlx "github.com/gomlx/onnx-gomlx/onnx"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
)

// parse checks what GoMLX would take on trust, and spells out common operators that it lacks.
func parse(file []byte) (*gomlx.Model, error) {
	var m gomlx.Model
	if err := proto.Unmarshal(file, &m.Proto); err != nil || len(m.Proto.GetGraph().GetNode()) == 0 {
		return nil, errors.New("this is not an ONNX model, or it is damaged")
	}
	if err := checkGraph(&m, len(file)); err != nil {
		return nil, err
	}
	if err := spellOut(&m); err != nil {
		return nil, err
	}
	g := m.Proto.Graph
	for _, weights := range g.Initializer { // older files list these among the inputs
		for i := len(g.Input) - 1; i >= 0; i-- {
			if g.Input[i].Name == weights.Name {
				g.Input = slices.Delete(g.Input, i, i+1)
			}
		}
	}
	file, err := proto.Marshal(&m.Proto)
	if err != nil {
		return nil, err
	}
	return gomlx.Parse(file)
}

func checkGraph(m *gomlx.Model, fileSize int) error {
	known, tensors := map[string]bool{"": true}, slices.Clone(m.Proto.Graph.Initializer)
	for _, input := range m.Proto.Graph.Input {
		known[input.Name] = true
	}
	for _, weights := range tensors {
		known[weights.Name] = true
	}
	for _, node := range m.Proto.Graph.Node {
		if node.Domain != "" && node.Domain != "ai.onnx" {
			return unsupported(node.Domain + "." + node.OpType)
		}
		if i := slices.IndexFunc(node.Input, func(name string) bool { return !known[name] }); i >= 0 {
			return fmt.Errorf("the operator %s takes %q, which nothing before it gives", node.OpType, node.Input[i])
		}
		for _, name := range node.Output {
			known[name] = true
		}
		for _, attribute := range node.Attribute {
			tensors = append(tensors, attribute.T)
		}
	}
	for _, t := range tensors {
		size := 1.0
		for _, length := range t.GetDims() {
			size *= float64(length)
		}
		if len(t.GetExternalData()) > 0 {
			return errors.New("the weights are in another file; export the model as one file")
		} else if size > float64(fileSize) {
			return fmt.Errorf("the tensor %q has the shape %v, which is more than the file holds", t.Name, t.Dims)
		}
	}
	return nil
}

// scratchMark is in the name of each value that spellOut adds.
const scratchMark = "#step"

// recipe gives an operator as a list of steps: each is another operator and its operands, or a
// number. The operand x is the input, and 0, 1 and so on are the results of earlier steps.
func recipe(operator string, alpha float32, approximate string) []string {
	switch {
	case operator == "Dropout":
		return []string{"Identity x"}
	case operator == "Sigmoid":
		return []string{"1", "Neg x", "Exp 1", "Add 2 0", "Div 0 3"}
	case operator == "LogSoftmax": // down to the least probability of a float32
		return []string{"Softmax x", "1e-37", "Max 0 1", "Log 2"}
	case operator == "LeakyRelu":
		return []string{fmt.Sprint(alpha), "Relu x", "Sub x 1", "Mul 2 0", "Add 1 3"}
	case operator == "Gelu" && approximate == "none":
		return []string{"0.70710678", "0.5", "Mul x 0", "Erf 2", "Mul x 1", "Mul 3 4", "Add 4 5"}
	}
	return nil
}

// spellOut builds nodes from text, since GoMLX keeps their types to itself.
func spellOut(m *gomlx.Model) error {
	g := m.Proto.Graph
	nodes := g.Node[:0:0]
	for _, node := range g.Node {
		alpha, approximate := float32(0.01), "none"
		for _, a := range node.Attribute {
			switch a.Name {
			case "alpha":
				alpha = a.F
			case "approximate":
				approximate = string(a.S)
			}
		}
		steps := recipe(node.OpType, alpha, approximate)
		if steps == nil {
			nodes = append(nodes, node)
		}
		for i, step := range steps {
			part := proto.CloneOf(node)
			if err := prototext.Unmarshal([]byte(stepText(step, i, node.Input[0], node.Output[0])), part); err != nil {
				return err
			}
			if part.OpType == "Softmax" {
				part.Attribute = node.Attribute
			}
			if nodes = append(nodes, part); i == len(steps)-1 {
				part.Output = node.Output[:1]
			}
		}
	}
	g.Node = nodes
	return nil
}

func stepText(step string, index int, input, output string) string {
	fields, text := strings.Fields(step), fmt.Sprintf("output: %q", output+scratchMark+strconv.Itoa(index))
	if len(fields) == 1 {
		return text + ` op_type: "Constant" attribute {name: "value" type: TENSOR t {data_type: 1 float_data: ` + step + `}}`
	}
	for _, operand := range fields[1:] {
		name := input
		if operand != "x" {
			name = output + scratchMark + operand
		}
		text += fmt.Sprintf(" input: %q", name)
	}
	return text + fmt.Sprintf(" op_type: %q", fields[0])
}
