package hmm_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

// The scores are those of the start, the transitions, and then each row's emissions and given moves.
func TestGradientMatchesFiniteDifferences(t *testing.T) {
	const n, rows, h = 3, 7, 1e-5
	softmax := func(scores []float64) (p []float64) {
		for _, x := range scores {
			p = append(p, math.Exp(x-floats.LogSumExp(scores)))
		}
		return p
	}
	throughSoftmax := func(g, scores []float64) (d []float64) {
		for i := 0; i < len(g); i += n {
			for j, p := range softmax(scores[i : i+n]) {
				d = append(d, g[i+j]-p*floats.Sum(g[i:i+n]))
			}
		}
		return d
	}
	for _, width := range []int{n, n + n*n} {
		rng, scores := rand.New(rand.NewPCG(1, 2)), make([]float64, n+n*n+rows*width)
		for i := range scores {
			scores[i] = 2 * rng.NormFloat64()
		}
		gradient := func() hmm.Gradient {
			p := hmm.Params{Start: softmax(scores[:n]), Emission: emit.Scores{Columns: []int{0, 1, 2}}}
			for row := range slices.Chunk(scores[n:n+n*n], n) {
				p.Transitions = append(p.Transitions, softmax(row))
			}
			if width > n {
				p.Drivers = &hmm.Drivers{Given: true}
			}
			values := slices.Clone(scores[n+n*n:])
			for i := range values {
				if i%width >= n {
					values[i] = math.Exp(values[i])
				}
			}
			m, err := hmm.New(p)
			if err != nil {
				t.Fatal(err)
			}
			d, _ := hmm.Numbers(values, width, 4, 1, 2)
			g, err := m.Gradient(d)
			if err != nil {
				t.Fatal(err)
			}
			return g
		}
		g := gradient()
		got := throughSoftmax(slices.Concat(g.Start, g.Transitions), scores)
		if width > n {
			clear(got[n:]) // given moves replace the usual ones
		}
		for row := range rows {
			if got = append(got, g.Emissions[row*n:][:n]...); width > n {
				got = append(got, throughSoftmax(g.Moves[row*n*n:][:n*n], scores[len(got):])...)
			}
		}
		for i := range scores {
			scores[i] += h
			above := gradient().LogLik
			scores[i] -= 2 * h
			want := (above - gradient().LogLik) / (2 * h)
			if scores[i] += h; !(math.Abs(got[i]-want) < 1e-8) {
				t.Errorf("width %d, score %d: gradient %v, want %v", width, i, got[i], want)
			}
		}
	}
}
