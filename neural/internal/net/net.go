// Package net runs and trains small networks on the vector kernels. It knows nothing of states or labels.
//
// Matrices have a row for each unit and a column for each cell of a [Batch].
package net

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/gohmm/hmm/internal/kernel"
)

// Shape is the layers of a network.
type Shape struct {
	// The input is so many numbers, or else one of so many symbols.
	Columns, Symbols int
	// A row is seen together with Context rows on either side, which lie Stride apart.
	Context, Stride int
	Hidden, Layers  int
	Recurrent       bool // the layers are bidirectional LSTMs
	Attention       bool // Outputs × Outputs more outputs come from an attention layer
	Span            int  // the most rows that those two see at once
	Outputs         int
}

// Check keeps a shape within limits, so that its size can be worked out.
func (s Shape) Check() error {
	for _, l := range []struct {
		name               string
		value, least, most int
	}{
		{"input columns", s.Columns, 1, 1 << 14}, {"symbols", s.Symbols, 0, 1 << 20},
		{"rows of context", s.Context, 0, 64}, {"rows in a stride", s.Stride, 1, 1 << 10},
		{"hidden units", s.Hidden, 1, 1 << 11}, {"layers", s.Layers, 1, 8},
		{"rows in a span", s.Span, 4, 1 << 9}, {"states", s.Outputs, 2, 1 << 12},
	} {
		if l.value < l.least || l.value > l.most {
			return fmt.Errorf("a network has from %d to %d %s, not %d", l.least, l.most, l.name, l.value)
		}
	}
	const mostWeights = 1 << 25
	if s.Size() > mostWeights {
		return fmt.Errorf("the network would have %d weights, and the limit is %d", s.Size(), mostWeights)
	}
	return nil
}

// Sequential tells whether the network takes stretches of rows, and not each row apart.
func (s Shape) Sequential() bool { return s.Recurrent || s.Attention }

// Size is the number of weights.
func (s Shape) Size() int {
	var count ledger
	newPass(&Net{Shape: s}, &count)
	return count.used
}

// Width is the number of all outputs.
func (s Shape) Width() int {
	if s.Attention {
		return s.Outputs * (1 + s.Outputs)
	}
	return s.Outputs
}

// Features is the number of units in the last hidden layer.
func (s Shape) Features() int {
	if s.Recurrent {
		return 2 * s.Hidden
	}
	return s.Hidden
}

// Net is a network and its weights. Goroutines may run it at the same time.
type Net struct {
	Shape
	Means, Scales []float64 // standardise numbers
	Weights       []float64
}

// Randomise gives the network its first weights.
func (n *Net) Randomise(rng *rand.Rand) {
	n.Weights = make([]float64, n.Size())
	newPass(n, &ledger{weights: n.Weights, rng: rng})
}

// ledger deals weights out to layers. Without any, it only counts.
type ledger struct {
	weights, gradient []float64
	rng               *rand.Rand // if set, weights are drawn as they are dealt
	used              int
}

type parameters struct{ weights, gradient []float64 }

func (l *ledger) take(count int, spread float64) (p parameters) {
	if l.weights != nil {
		p.weights = l.weights[l.used:][:count]
	}
	if l.gradient != nil {
		p.gradient = l.gradient[l.used:][:count]
	}
	for i := 0; l.rng != nil && i < count; i++ {
		p.weights[i] = spread * l.rng.NormFloat64()
	}
	l.used += count
	return p
}

// A Piece is the rows [From, To) of a sequence that has the rows [First, End).
type Piece struct{ From, To, First, End int32 }

// Len is the number of rows.
func (p Piece) Len() int { return int(p.To - p.From) }

// Batch is pieces side by side.
type Batch struct {
	Pieces       []Piece
	lanes, steps int
	rng          *rand.Rand // set in training, for dropout
	noise        float64    // as in Lesson
}

func newBatch(pieces []Piece, rng *rand.Rand) *Batch {
	b := &Batch{Pieces: pieces, lanes: kernel.Pad(len(pieces)), rng: rng}
	for _, p := range pieces {
		b.steps = max(b.steps, p.Len())
	}
	return b
}

// Cell is the column of one step of one piece. Columns that belong to no piece are padding.
func (b *Batch) Cell(piece, step int) int { return step*b.lanes + piece }

func (b *Batch) cells() int { return b.lanes * b.steps }

// at gives the columns of one step.
func (b *Batch) at(m kernel.Matrix, step int) kernel.Matrix {
	m.Values, m.Cols = m.Values[step*b.lanes:], b.lanes
	return m
}

// A layer keeps what its way back needs, so it is for one goroutine. Both ways may change their argument.
type layer interface {
	forward(x *block, b *Batch) *block
	// backward adds to the gradient of the weights, and returns that of the input.
	backward(dy kernel.Matrix, b *Batch) kernel.Matrix
}

type stack []layer

func (s stack) forward(x *block, b *Batch) *block {
	for _, l := range s {
		x = l.forward(x, b)
	}
	return x
}

func (s stack) backward(dy kernel.Matrix, b *Batch) kernel.Matrix {
	for i := range s {
		dy = s[len(s)-1-i].backward(dy, b)
	}
	return dy
}

// pass is one goroutine's layers.
type pass struct {
	input       *input
	body, moves stack
	head        *dense
	outputs     kernel.Matrix
}

func newPass(n *Net, l *ledger) *pass {
	p := &pass{input: newInput(n, l)}
	width := p.input.width()
	for depth := range n.Layers {
		if n.Recurrent {
			p.body = append(p.body, newLSTM(l, width, n.Hidden), new(gate))
		} else {
			d := newDense(l, width, n.Hidden, math.Sqrt2)
			d.first = depth == 0 && n.Symbols == 0
			p.body = append(p.body, d, &gate{rectify: true})
		}
		width = n.Features()
	}
	const quiet, movesHidden = 0.1, 64
	if p.head = newDense(l, width, n.Outputs, quiet); n.Attention {
		p.moves = stack{
			newAttention(l, width, n.Span), newDense(l, width+attended, movesHidden, math.Sqrt2),
			&gate{rectify: true, steady: true}, newDense(l, movesHidden, n.Outputs*n.Outputs, quiet),
		}
	}
	return p
}

func (p *pass) hidden(rows Rows, b *Batch) *block { return p.body.forward(p.input.forward(rows, b), b) }

func (p *pass) forward(rows Rows, b *Batch) kernel.Matrix {
	hidden := p.hidden(rows, b)
	y := p.head.forward(hidden, b).Matrix
	if p.moves == nil {
		return y
	}
	join(&p.outputs, y, p.moves.forward(hidden, b).Matrix)
	return p.outputs
}

func (p *pass) backward(dy kernel.Matrix, b *Batch) {
	dx := p.head.backward(rowsOf(dy, 0, p.head.out), b)
	if p.moves != nil {
		add(dx, p.moves.backward(rowsOf(dy, p.head.out, dy.Rows), b))
	}
	p.input.backward(p.body.backward(dx, b))
}
