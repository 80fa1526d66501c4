package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestExpAndLogAgreeWithMath(t *testing.T) {
	const n = 4096
	rng := rand.New(rand.NewPCG(1, 2))
	x := make([]float64, n)
	for i := range x {
		x[i] = -700 * math.Pow(rng.Float64(), 4)
	}
	x[0], x[1], x[2], x[3] = 0, math.Copysign(0, -1), math.Inf(-1), -1e300

	m := Matrix{make([]float64, 2*n), 2, n, n} // the row of zeros is each column's largest
	copy(m.Row(1), x)
	ExpColumns(m, make([]float64, n))
	logs := append([]float64(nil), m.Row(1)...)
	Log(logs)
	split := Wide{make([]float64, n), append([]float64(nil), x...)}
	ExpSplit(split)

	for i, v := range x {
		want := math.Exp(v)
		for name, pair := range map[string][2]float64{
			"ExpColumns": {m.Row(1)[i], want},
			"ExpSplit":   {split.Mant[i] * Pow2(split.Exp[i]), want},
			"Log":        {logs[i], math.Log(m.Row(1)[i])},
		} {
			if got, want := pair[0], pair[1]; got != want && !(math.Abs(got/want-1) < 1e-15) {
				t.Errorf("%s at %v: got %v, want %v", name, v, got, want)
			}
		}
	}
}

func TestSubnormalsSplitExactly(t *testing.T) {
	if mant, exp := Split(3 * math.SmallestNonzeroFloat64); mant != 1.5 || exp != -1073 {
		t.Errorf("got %v × 2^%v", mant, exp)
	}
	if got, want := Logarithm(math.SmallestNonzeroFloat64), -1074*math.Ln2; math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}
