package hmmtest_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/hmmtest"
)

// ar1 is a family from outside package emit: x = Level + Slope × the previous x + noise.
// An observation whose predecessor is missing is not scored. It is its own Emission.
type ar1 struct {
	States []regression `json:"states"`
}

type regression struct {
	Level    float64 `json:"level"`
	Slope    float64 `json:"slope"`
	Variance float64 `json:"variance"`
}

func init() { emit.Register[ar1]() }

func TestAFamilyFromOutsideConforms(t *testing.T) {
	hmmtest.Run(t, ar1{[]regression{{-1, 0.6, 0.5}, {3, -0.4, 1.5}}})
}

func (ar1) Type() string         { return "test_ar1" }
func (ar1) Input(int) emit.Input { return emit.Input{Columns: []emit.Domain{emit.Real}, Lags: 1} }

func (ar1) Guess(h emit.Hint) emit.Family {
	return h.Refine(ar1{slices.Repeat([]regression{{Variance: 1}}, h.Weights.Rows)})
}

func (a ar1) Compile() (emit.Emission, error) {
	if slices.ContainsFunc(a.States, func(r regression) bool { return !(r.Variance > 0) }) {
		return nil, errors.New("a variance must be positive")
	}
	return ar1{slices.Clone(a.States)}, nil
}

func (a ar1) Family(states []int) emit.Family {
	var picked ar1
	for _, i := range states {
		picked.States = append(picked.States, a.States[i])
	}
	return picked
}

func (a ar1) Size() emit.Size {
	return emit.Size{States: len(a.States), Columns: 1, Parameters: 3 * len(a.States), Statistics: 6 * len(a.States)}
}

func (a ar1) LogDensities(dst emit.Matrix, b *emit.Batch) {
	for i, r := range a.States {
		for j, x := range b.Values.Row(0) {
			residual := x - r.Level - r.Slope*b.Values.Row(1)[j]
			dst.Row(i)[j] = -0.5 * (math.Log(2*math.Pi*r.Variance) + residual*residual/r.Variance)
		}
		for _, j := range b.Incomplete {
			dst.Row(i)[j] = 0
		}
	}
}

func (ar1) Accumulate(sums []float64, b *emit.Batch, weights emit.Matrix) {
	for i := range weights.Rows {
		for j, w := range weights.Row(i) {
			if y, x := b.Values.Row(0)[j], b.Values.Row(1)[j]; !math.IsNaN(x + y) {
				for k, term := range []float64{1, x, y, x * x, x * y, y * y} {
					sums[6*i+k] += w * term
				}
			}
		}
	}
}

func (a ar1) Update(sums []float64, _ emit.Prior) (emit.Family, []int) {
	next := ar1{slices.Clone(a.States)}
	for i := range next.States {
		if s := sums[6*i:]; s[0] > 0 {
			x, y := s[1]/s[0], s[2]/s[0]
			xx, xy, yy := s[3]/s[0]-x*x, s[4]/s[0]-x*y, s[5]/s[0]-y*y
			next.States[i] = regression{y - xy/xx*x, xy / xx, yy - xy*xy/xx}
		}
	}
	return next, nil
}

func (ar1) LogPrior(emit.Prior) float64 { return 0 }

func (a ar1) Sample(dst, past []float64, state int, rng *rand.Rand) {
	r := a.States[state]
	if dst[0] = r.Level + math.Sqrt(r.Variance)*rng.NormFloat64(); !math.IsNaN(past[0]) {
		dst[0] += r.Slope * past[0]
	}
}

func (a ar1) Moments(state int) (mean, variance []float64) {
	r := a.States[state]
	return []float64{r.Level / (1 - r.Slope)}, []float64{r.Variance / (1 - r.Slope*r.Slope)}
}
