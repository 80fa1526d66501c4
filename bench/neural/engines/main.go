// Command engines times training with package neural beside GoMLX's pure Go backend.
//
//	go run ./bench/neural/engines
//
// GoMLX's time leaves out compiling its graph, and the chain.
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/gomlx/gomlx/backends/simplego"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/tensors"
	weights "github.com/gomlx/gomlx/pkg/ml/context"
	"github.com/gomlx/gomlx/pkg/ml/layers"
	"github.com/gomlx/gomlx/pkg/ml/layers/activations"
	"github.com/gomlx/gomlx/pkg/ml/layers/lstm"
	"github.com/gomlx/gomlx/pkg/ml/train/optimizers"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/neural"
)

const steps = neural.DefaultSpan

type task struct {
	name                   string
	columns, states, batch int // the last in rows
	options                neural.Options
}

func main() {
	for _, t := range []task{
		{"perceptron, 195-256-256-100", 195, 100, 512, neural.Options{Hidden: 256, Layers: 2}},
		{"bidirectional LSTM, 32-64-17", 32, 17, 16 * steps, neural.Options{Hidden: 64, LSTM: true, Framewise: true}},
	} {
		fmt.Printf("%s, training: neural %v a row, GoMLX %s\n", t.name, t.own(), t.library())
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func random[T float32 | float64](count int) []T {
	values := make([]T, count)
	for i := range values {
		values[i] = T(rand.NormFloat64())
	}
	return values
}

func (t task) own() time.Duration {
	const rows = 800 * steps
	d, err := hmm.Numbers(random[float64](rows*t.columns), t.columns, slices.Repeat([]int{steps}, rows/steps)...)
	check(err)
	labels := make([]int32, rows)
	for i := range labels {
		labels[i] = int32(i % t.states)
	}
	t.options.Epochs = 1
	began := time.Now()
	_, err = neural.Train(context.Background(), d, labels, t.options)
	check(err)
	return time.Since(began) / rows
}

func (t task) library() (result string) {
	const updates = 5
	defer func() {
		if fault := recover(); fault != nil {
			result, _, _ = strings.Cut(fmt.Sprint("fails: ", fault), "\n")
		}
	}()
	backend, err := simplego.New("")
	check(err)
	update := weights.MustNewExec(backend, weights.New(), t.update)
	x := tensors.FromFlatDataAndDimensions(random[float32](t.batch*t.columns), t.batch, t.columns)
	update.MustExec(x)
	began := time.Now()
	for range updates {
		update.MustExec(x)
	}
	return (time.Since(began) / time.Duration(updates*t.batch)).String()
}

func (t task) update(w *weights.Context, x *graph.Node) *graph.Node {
	if t.options.LSTM {
		x, _, _ = lstm.New(w, graph.Reshape(x, -1, steps, t.columns), t.options.Hidden).Direction(lstm.DirBidirectional).Done()
		x = graph.Reshape(graph.TransposeAllAxes(x, 2, 0, 1, 3), t.batch, -1)
	}
	for i := range t.options.Layers {
		x = activations.Relu(layers.Dense(w.Inf("layer%d", i), x, true, t.options.Hidden))
	}
	loss := graph.Neg(graph.ReduceAllMean(graph.LogSoftmax(layers.Dense(w.In("head"), x, true, t.states))))
	optimizers.Adam().Done().UpdateGraph(w, x.Graph(), loss)
	return loss
}
