package hmm_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/optimize"

	"github.com/gohmm/hmm"
)

// likeliest searches, with no help from EM, for the best model that some shares from 0 to 1 can make.
func likeliest(d *hmm.Data, shares int, build func(shares []float64) hmm.Params) *hmm.Model {
	model := func(angles []float64) *hmm.Model {
		var p []float64
		for _, angle := range angles {
			p = append(p, (1+math.Sin(angle))/2)
		}
		return must(hmm.New(build(p)))
	}
	problem := optimize.Problem{Func: func(angles []float64) float64 { return -must(model(angles).Score(d)) }}
	settings := &optimize.Settings{Converger: &optimize.FunctionConverge{Absolute: 1e-9, Iterations: 60}}
	return model(must(optimize.Minimize(problem, make([]float64, shares), settings, &optimize.NelderMead{SimplexSize: 0.5})).X)
}

func TestConstrainedFitsAgreeWithADirectSearch(t *testing.T) {
	init := levels(sticky(3, 0.5), 0, 2, 4)
	d, _, _ := levels(table{{0.7, 0.2, 0.1}, {0.1, 0.6, 0.3}, {0.3, 0.2, 0.5}}, 0, 2, 4).Sample(1, 30, 20, 25, 15, 10)
	// split makes a row of one probability and a share of what that leaves.
	split := func(state int, first, share float64) []float64 {
		row := make([]float64, 3)
		row[state], row[(state+1)%3], row[(state+2)%3] = first, (1-first)*share, (1-first)*(1-share)
		return row
	}
	for name, c := range map[string]struct {
		constraints hmm.Constraints
		shares      int
		transitions func(p []float64) table
	}{
		"ring": {hmm.Constraints{Topology: hmm.Ring}, 3, func(p []float64) table {
			return table{split(0, p[0], 1), split(1, p[1], 1), split(2, p[2], 1)}
		}},
		"limits": {hmm.Constraints{Limits: map[hmm.Move]float64{{From: 0, To: 1}: 0.02, {From: 1, To: 0}: 0.9, {From: -1, To: -1}: 0.2}}, 6, func(p []float64) table {
			return table{split(1, 0.02*p[0], p[1]), split(0, 0.9*p[2], p[3]), split(2, 0.2*p[4], p[5])}
		}},
		"same stay": {hmm.Constraints{SameStay: true}, 4, func(p []float64) table {
			return table{split(0, p[0], p[1]), split(1, p[0], p[2]), split(2, p[0], p[3])}
		}},
		"tie": {hmm.Constraints{Topology: hmm.Only(hmm.Move{From: 0, To: 1}, hmm.Move{From: 1, To: 0}, hmm.Move{From: 1, To: 2}, hmm.Move{From: 2, To: 0}), Ties: [][]hmm.Move{{{From: 0, To: 1}, {From: 1, To: 0}}}}, 3, func(p []float64) table {
			return table{split(1, p[0], 0), split(0, p[0], p[1]), split(2, p[2], 1)}
		}},
		"stationary ring": {hmm.Constraints{Topology: hmm.Ring, Stationary: true}, 3, func(p []float64) table {
			return table{split(0, p[0], 1), split(1, p[1], 1), split(2, p[2], 1)}
		}},
		"end state": {hmm.Constraints{Topology: hmm.Ring, Last: []int{-1}}, 3, func(p []float64) table {
			return table{split(0, p[0], 1), split(1, p[1], 1), split(2, p[2], 1)}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			spec := hmm.Spec{Init: init, Fix: hmm.Emission | hmm.Start, Constraints: c.constraints, Pseudocount: new(0.0), Tolerance: new(1e-9)}
			if spec.Stationary {
				spec.Fix = hmm.Emission
			}
			want := likeliest(d, c.shares, func(shares []float64) hmm.Params {
				p := init.Params()
				if p.Transitions = c.transitions(shares); spec.Last != nil {
					p.End = []float64{0, 0, 1}
				}
				if spec.Stationary { // a ring spends time in proportion to its dwell times
					a, b, c := 1/(1-shares[0]), 1/(1-shares[1]), 1/(1-shares[2])
					p.Start = []float64{a / (a + b + c), b / (a + b + c), c / (a + b + c)}
				}
				return p
			})
			fit := must(hmm.Fit(t.Context(), d, spec))
			within(t, 1e-5, "log-likelihood and parameters", []float64{fit.LogLik, float64(fit.Parameters)}, must(want.Score(d)), float64(c.shares))
			within(t, 1e-3, "chain", chainOf(fit.Model), chainOf(want)...)
		})
	}
}

func TestTopologiesAreLearntFromScratch(t *testing.T) {
	staged := levels(table{{0.9, 0.1, 0, 0}, {0, 0.9, 0.1, 0}, {0, 0, 0.9, 0.1}, {0, 0, 0, 1}}, 3, 0, 6, 0).Params()
	staged.Start = []float64{1, 0, 0, 0}
	ring := levels(table{{0.9, 0.1, 0, 0}, {0, 0.9, 0.1, 0}, {0, 0, 0.9, 0.1}, {0.1, 0, 0, 0.9}}, 0, 9, 3, 6)
	for name, c := range map[string]struct {
		truth    *hmm.Model
		topology hmm.Topology
	}{"left to right": {must(hmm.New(staged)), hmm.LeftToRight}, "ring": {ring, hmm.Ring}} {
		d, _, _ := c.truth.Sample(3, slices.Repeat([]int{50}, 30)...)
		m := must(hmm.Fit(t.Context(), d, hmm.Spec{States: 4, Constraints: hmm.Constraints{Topology: c.topology}})).Model
		within(t, 0.2, name+": means", meansOf(m), meansOf(c.truth)...)
		want := slices.Concat(c.truth.Transitions()...)
		for i, p := range slices.Concat(m.Transitions()...) {
			if (p == 0) != (want[i] == 0) || math.Abs(p-want[i]) > 0.08 {
				t.Errorf("%s: got transitions %v", name, m.Transitions())
			}
		}
	}
}

func TestImpossibleConstraintsAreRefused(t *testing.T) {
	for want, c := range map[string]hmm.Constraints{
		"names state 2":            {Last: []int{2}},
		"from 0 to 1":              {Limits: map[hmm.Move]float64{{From: 0, To: 1}: 2}},
		"state 0":                  {Limits: map[hmm.Move]float64{{From: 0, To: 0}: 0.3, {From: 0, To: 1}: 0.3}},
		"lead to every other":      {Topology: hmm.LeftToRight, Stationary: true},
		"tied, but it is ruled":    {Topology: hmm.LeftToRight, Ties: [][]hmm.Move{{{From: 0, To: 1}, {From: 1, To: 0}}}},
		"cannot be kept to some s": {Stationary: true, First: []int{0}},
	} {
		_, err := hmm.Fit(t.Context(), letters("abab"), hmm.Spec{States: 2, Constraints: c})
		refused(t, err, want)
	}
}

func TestLongRunAndDwell(t *testing.T) {
	within(t, 1e-14, "model W", append(modelW().Stationary(), modelW().Dwell()...), 2.0/3, 1.0/3, 10, 5)
	within(t, 1e-14, "a periodic chain", levels(table{{0, 1}, {1, 0}}, 0, 1).Stationary(), 0.5, 0.5)
	forked := levels(table{{1, 0, 0}, {0.1, 0.6, 0.3}, {0, 0, 1}}, 0, 1, 2)
	within(t, 1e-14, "a chain of two parts", append(forked.Stationary(), forked.Dwell()...), 5.0/12, 0, 7.0/12, math.Inf(1), 2.5, math.Inf(1))
}
