package markov

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gohmm/hmm/internal/nums"
)

// Connected tells whether every state leads to every other, so that there is one stationary
// distribution, with no zero in it.
func (e Edges) Connected() bool {
	forward, backward := make([][]int, e.states()), make([][]int, e.states())
	for from := range forward {
		for _, to := range e.Targets[e.Firsts[from]:e.Firsts[from+1]] {
			forward[from], backward[to] = append(forward[from], int(to)), append(backward[to], from)
		}
	}
	return reachesAll(forward) && reachesAll(backward)
}

func reachesAll(neighbours [][]int) bool {
	seen := make([]bool, len(neighbours))
	seen[0] = true
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		for _, next := range neighbours[queue[0]] {
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return !slices.Contains(seen, false)
}

func (e Edges) matrix(probabilities []float64) [][]float64 {
	rows := make([][]float64, e.states())
	for from := range rows {
		rows[from] = make([]float64, len(rows))
		for edge := e.Firsts[from]; edge < e.Firsts[from+1]; edge++ {
			rows[from][e.Targets[edge]] = probabilities[edge]
		}
	}
	return rows
}

// Stationary is the stationary distribution of a connected chain.
func (e Edges) Stationary(probabilities []float64) []float64 {
	start := make([]float64, e.states())
	start[0] = 1
	return LongRun(start, e.matrix(probabilities))
}

// EstimateStationary is Estimate for a connected chain that starts in its stationary
// distribution, so that the counts of starts bear on the transitions too. That has no closed
// form: it climbs from the present probabilities, and never ends below them.
func (r *Rules) EstimateStationary(present, counts, starts []float64) (probabilities, start []float64) {
	const rounds, enough = 12, 1e-9
	probabilities = r.Estimate(present) // the same, unless they break a rule
	start = r.Stationary(probabilities)
	best, damping := LogLik(counts, probabilities)+LogLik(starts, start), 0.0
	for range rounds {
		pulled := r.pull(probabilities, start, starts, damping)
		floats.Add(pulled, counts)
		next := r.Estimate(pulled)
		nextStart := r.Stationary(next)
		gain := LogLik(counts, next) + LogLik(starts, nextStart) - best
		if gain > 0 {
			probabilities, start, best = next, nextStart, best+gain
		} else {
			damping = 4*damping + nums.Sum(counts)
		}
		if math.Abs(gain) < enough {
			break
		}
	}
	return probabilities, start
}

// pull gives the counts of transitions that have the same gradient as the counts of starts.
// A change dA moves the stationary distribution π by π dA (I - A + 1π)⁻¹ (Schweitzer, 1968).
// Damping adds counts that favour the present probabilities.
func (e Edges) pull(probabilities, start, starts []float64, damping float64) []float64 {
	n := e.states()
	system, surprise := mat.NewDense(n, n, nil), mat.NewVecDense(n, nil)
	for i, row := range e.matrix(probabilities) {
		floats.SubTo(system.RawRowView(i), start, row)
		system.RawRowView(i)[i]++
		if start[i] > 0 {
			surprise.SetVec(i, starts[i]/start[i])
		}
	}
	worth := mat.NewVecDense(n, nil)
	_ = worth.SolveVec(system, surprise) // a poor solution gives a step that the caller rejects
	least, counts := mat.Min(worth), make([]float64, len(probabilities))
	for from := range n {
		for edge := e.Firsts[from]; edge < e.Firsts[from+1]; edge++ {
			counts[edge] = probabilities[edge] * start[from] * (worth.AtVec(int(e.Targets[edge])) - least + damping)
		}
	}
	return counts
}

// LogLik is the log-likelihood of some counts of outcomes.
func LogLik(counts, probabilities []float64) (sum float64) {
	for i, count := range counts {
		if count > 0 {
			sum += count * math.Log(probabilities[i])
		}
	}
	return sum
}
