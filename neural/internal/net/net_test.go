package net

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm/internal/kernel"
)

const testRows = 30

func eachShape(t *testing.T, test func(*testing.T, *Net, Rows)) {
	for name, s := range map[string]Shape{
		"mlp":       {Context: 1},
		"embedding": {Symbols: 4, Context: 1},
		"lstm":      {Recurrent: true},
		"attention": {Attention: true},
		"all":       {Symbols: 4, Recurrent: true, Attention: true},
	} {
		s.Columns, s.Stride, s.Hidden, s.Layers, s.Span, s.Outputs = 2, 2, 5, 2, 8, 3
		rng, n := rand.New(rand.NewPCG(1, 2)), &Net{Shape: s, Means: []float64{0, 1}, Scales: []float64{1, 2}}
		n.Randomise(rng)
		rows := Rows{Forget: make([]float64, 4)}
		for range testRows {
			rows.Values, rows.Symbols = append(rows.Values, rng.NormFloat64(), rng.NormFloat64()), append(rows.Symbols, rng.Int32N(5)-1)
		}
		rows.Values[3] = math.NaN()
		t.Run(name, func(t *testing.T) { test(t, n, rows) })
	}
}

func sines(gradient, outputs kernel.Matrix, b *Batch) (loss float64, _ error) {
	for i, p := range b.Pieces {
		for k := range p.Len() * outputs.Rows {
			unit, cell := k%outputs.Rows, b.Cell(i, k/outputs.Rows)
			sin, cos := math.Sincos(outputs.Row(unit)[cell] + float64(k))
			loss, gradient.Row(unit)[cell] = loss+sin, cos
		}
	}
	return loss, nil
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	eachShape(t, func(t *testing.T, n *Net, rows Rows) {
		measure := func() *shard {
			s := n.newShard(rand.New(rand.NewPCG(3, 4))) // the same dropout each time
			if err := s.learn(&Lesson{Rows: rows, Loss: sines}, []Piece{{0, 3, 0, 3}, {4, 9, 3, 12}, {12, 13, 12, 13}}); err != nil {
				t.Fatal(err)
			}
			return s
		}
		const h = 1e-6
		gradient, stride := measure().gradient, 1+len(n.Weights)/300
		if testing.Short() {
			stride *= 20
		}
		for i := 0; i < len(gradient); i += stride {
			n.Weights[i] += h
			above := measure().loss
			n.Weights[i] -= 2 * h
			want := (above - measure().loss) / (2 * h)
			if n.Weights[i] += h; !(math.Abs(gradient[i]-want) < 1e-6) {
				t.Fatalf("weight %d of %d: gradient %v, want %v", i, len(gradient), gradient[i], want)
			}
		}
	})
}

func TestARowsOutputsDependOnItsSequenceAlone(t *testing.T) {
	eachShape(t, func(t *testing.T, n *Net, rows Rows) {
		r := NewRunner(n)
		all := r.Run(rows, []Piece{{0, 3, 0, 3}, {3, testRows, 3, testRows}}, 2)
		for _, p := range []Piece{{0, 3, 0, 3}, {3, 4, 3, testRows}, {9, 22, 3, testRows}, {28, testRows, 3, testRows}} {
			if !floats.EqualApprox(r.Run(rows, []Piece{p}, 1), all[int(p.From)*n.Width():int(p.To)*n.Width()], 1e-12) {
				t.Errorf("%v differs when it is run alone", p)
			}
		}
	})
}
