package hmm_test

import (
	"slices"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

// These time what bench/core cannot resolve: calls that take less than a microsecond.

func fourStates(family emit.Family) *hmm.Model {
	p := hmm.Params{Start: slices.Repeat([]float64{0.25}, 4), Emission: family}
	for i := range 4 {
		p.Transitions = append(p.Transitions, slices.Repeat([]float64{0.05}, 4))
		p.Transitions[i][i] = 0.85
	}
	return must(hmm.New(p))
}

var (
	fourSymbols = emit.Categorical{Probabilities: table{{0.1, 0.9}, {0.3, 0.7}, {0.6, 0.4}, {0.8, 0.2}}}
	fourLevels  = emit.Gaussian{Means: table{{0}, {1}, {2}, {3}}, Variances: table{{1}, {1}, {1}, {1}}}
)

func BenchmarkFilter(b *testing.B) {
	b.Run("symbol", func(b *testing.B) {
		f := fourStates(fourSymbols).NewFilter()
		for i := int32(0); b.Loop(); i++ {
			must(f.UpdateSymbol(i & 1))
		}
	})
	b.Run("number", func(b *testing.B) {
		f := fourStates(fourLevels).NewFilter()
		for i := 0; b.Loop(); i++ {
			must(f.Update(float64(i & 3)))
		}
	})
}

func BenchmarkFiftySteps(b *testing.B) {
	m := fourStates(fourSymbols)
	d, _, _ := m.Sample(1, 50)
	for name, call := range map[string]func(){
		"score":     func() { must(m.Score(d)) },
		"decode":    func() { must(m.Decode(d)) },
		"posterior": func() { must(m.Posterior(d)) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				call()
			}
		})
	}
}
