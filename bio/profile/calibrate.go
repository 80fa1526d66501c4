package profile

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm/bio/profile/internal/domains"
	"github.com/gohmm/hmm/bio/profile/internal/simd"
	"github.com/gohmm/hmm/internal/nums"
)

// calibrate scores random sequences to place the distributions, whose slope is known (Eddy 2008).
// It draws the same sequences as hmmbuild, so that E-values agree.
func (p *Profile) calibrate(seed uint32) *Calibration {
	const samples, tail = 200, 0.04
	var w pipeline
	q, random := newQuery(p), domains.NewRandom(seed)
	upTo := floats.CumSum(make([]float64, p.Alphabet.Size()), normalise(p.Alphabet.Background()))
	scores := func(length int, score func(simd.Target) float64) []float64 {
		t, bits := newTarget(make([]byte, length)), make([]float64, samples)
		for i := range bits {
			for j := range t.Codes {
				random = random.Next()
				t.Codes[j] = byte(sort.SearchFloat64s(upTo[:len(upTo)-1], random.Fraction()))
			}
			bits[i] = t.bits(score(t.Target))
		}
		return bits
	}
	// The slope of a bit score is ln 2, with a correction for the edges of short sequences.
	lambda := ln2 + 1.44/max(1, float64(p.Len())*p.Information())
	msv := scores(200, func(t simd.Target) float64 { return q.ungapped().Score(t, &w.scratch) })
	viterbi := scores(200, func(t simd.Target) float64 { return q.viterbi().Score(t, math.Inf(1), &w.scratch) })
	forward := fitGumbel(scores(100, func(t simd.Target) float64 { return w.finder.Score(q.model(), t.Codes) }))
	return &Calibration{
		MSV: placeGumbel(msv, lambda), Viterbi: placeGumbel(viterbi, lambda),
		Forward: Distribution{forward.gumbelScore(tail) + math.Log(tail)/lambda, lambda},
	}
}

// placeGumbel gives the likeliest Gumbel distribution with a known slope.
func placeGumbel(scores []float64, lambda float64) Distribution {
	scaled := floats.ScaleTo(make([]float64, len(scores)), -lambda, scores)
	return Distribution{(math.Log(float64(len(scores))) - floats.LogSumExp(scaled)) / lambda, lambda}
}

// fitGumbel gives the likeliest Gumbel distribution. Its slope solves an equation of Lawless (1982), here by bisection.
func fitGumbel(scores []float64) Distribution {
	mean, least := nums.Sum(scores)/float64(len(scores)), slices.Min(scores)
	low, high := 1e-3, 1e3
	for high/low > 1+1e-9 {
		lambda, total, weighted := math.Sqrt(low*high), 0.0, 0.0
		for _, x := range scores {
			weight := math.Exp(-lambda * (x - least))
			total, weighted = total+weight, weighted+weight*x
		}
		if 1/lambda > mean-weighted/total {
			low = lambda
		} else {
			high = lambda
		}
	}
	return placeGumbel(scores, low)
}
