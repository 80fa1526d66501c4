package onnx_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/neural/onnx"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(name string) []byte { return must(os.ReadFile("testdata/" + name)) }
func vocabulary() []string    { return strings.Fields(string(read("vocab.txt"))) }

func TestOutputsAreThoseOfONNXRuntime(t *testing.T) {
	var expected struct {
		Lengths   []int
		Input     []float64
		Sentences [][]string
		Outputs   map[string][]float64
	}
	if err := json.Unmarshal(read("expected.json"), &expected); err != nil || len(expected.Outputs) != 5 {
		t.Fatal(len(expected.Outputs), err)
	}
	for name, want := range expected.Outputs {
		t.Run(name, func(t *testing.T) {
			file, output, _ := strings.Cut(name, ":")
			n := must(onnx.Open(read(file), output))
			got, err := n.Run(must(hmm.Numbers(expected.Input, 3, expected.Lengths...)))
			if file == "bert.onnx" {
				got, err = n.RunWords(expected.Sentences, vocabulary(), 32)
			}
			if err != nil {
				t.Fatal(err)
			}
			if gap := floats.Distance(got.Values(), want, math.Inf(1)); !(gap < 2e-5) {
				t.Errorf("they differ by %v", gap)
			}
		})
	}
}

func TestALongSentenceRunsInParts(t *testing.T) {
	n, part := must(onnx.Open(read("bert.onnx"), "")), strings.Fields("Ann plays in")
	whole := must(n.RunWords([][]string{slices.Concat(part, part)}, vocabulary(), 6))
	if apart := must(n.RunWords([][]string{part, part}, vocabulary(), 32)); !floats.EqualApprox(whole.Values(), apart.Values(), 1e-5) {
		t.Errorf("got %v, want %v", whole.Values(), apart.Values())
	}
}

func TestFaultsAreNamed(t *testing.T) {
	onTable := func(file []byte, output string, values []float64, columns int) error {
		n, err := onnx.Open(file, output)
		if err == nil {
			_, err = n.Run(must(hmm.Numbers(values, columns)))
		}
		return err
	}
	onWords := func(file string, vocabulary []string) error {
		_, err := must(onnx.Open(read(file), "")).RunWords([][]string{{"a"}}, vocabulary, 0)
		return err
	}
	zeros := make([]float64, 6)
	for want, err := range map[string]error{
		"the ONNX operator GRU is not supported":    onTable(read("gru.onnx"), "", zeros, 3),
		"x [rows, 3], and the data has 2 columns":   onTable(read("mlp.onnx"), "", zeros, 2),
		"not an ONNX model":                         onTable(read("mlp.onnx")[:300], "", zeros, 3),
		`no value "z"`:                              onTable(read("mlp.onnx"), "z", zeros, 3),
		"not a row for each step":                   onTable(read("lstm.onnx"), "v0", zeros, 3),
		"missing value":                             onTable(read("mlp.onnx"), "", []float64{0, math.NaN(), 0}, 3),
		"the limit for an ONNX network":             onTable(read("lstm.onnx"), "", make([]float64, 3*10_001), 3),
		"this one takes input_ids [batch, pieces]":  onTable(read("bert.onnx"), "", zeros, 3),
		"words need a network that takes input_ids": onWords("mlp.onnx", vocabulary()),
		"has 27 pieces, and the network knows 26":   onWords("bert.onnx", append(vocabulary(), "more")),
		"no line [UNK]":                             onWords("bert.onnx", []string{"a"}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(read("mlp.onnx"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if n, err := onnx.Open(file, ""); n == nil && err == nil {
			t.Error("there is neither a network nor an error")
		}
	})
}
