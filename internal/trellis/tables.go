package trellis

import (
	"math"

	"github.com/gohmm/hmm/internal/kernel"
)

// The textbook tables hold every state's value, however small and whether or not a path reaches
// it. So they come from wide sweeps, a row at a time.

// LogForward gives log alpha for each row and state.
func (j Job) LogForward() []float64 { return j.logTable(j.Chain, wide, false) }

// LogBest is LogForward for the best path to each state, instead of the sum of all.
func (j Job) LogBest() []float64 { return j.logTable(j.Chain, maxPlus, false) }

// LogBackward gives log beta for each row and state. Beta is the prediction of the reversed
// chain, run from the end.
func (j Job) LogBackward() []float64 {
	edges := make([]Edge, len(j.Chain.edges))
	for i, e := range j.Chain.edges {
		edges[i] = Edge{From: e.To, To: e.From, Weight: e.Weight}
	}
	return j.logTable(NewChain(j.Chain.end.plain, nil, edges), wide, true)
}

func (j Job) logTable(chain *Chain, a arithmetic, reversed bool) []float64 {
	n := chain.states
	table, joint := make([]float64, j.rows()*n), &newSeams(1, n, wide)[0]
	t := openTile(chain, j.Source, j.rows())
	defer t.close()
	t.arithmetic = a
	chain.convert()
	start, unit := chain.start.wide, math.Ln2
	if a == maxPlus {
		start.Exp, unit = chain.start.logs, 1
	}
	write := func(row int, w kernel.Wide, logScale float64) {
		for i := range n {
			if table[row*n+i] = w.Exp[i]*unit + logScale; a == wide {
				table[row*n+i] += math.Log(w.Mant[i])
			}
		}
	}
	step := make([]lane, 1)
	for sequence := range j.Ends {
		from, to := j.bounds(sequence)
		joint.tell(start)
		logProb := 0.0
		for k := range to - from {
			row := from + k
			if reversed {
				row = to - 1 - k
				write(row, joint.assumed, logProb)
			}
			step[0] = lane{origin: from, row: row, to: 1, end: 1, before: joint, after: joint}
			t.arrange(step, kernel.Row)
			if t.forward(false); !reversed {
				write(row, t.alpha.From(kernel.Width), logProb+t.total[0]*unit)
			}
			logProb += step[0].logProb
			joint.tellForward()
		}
	}
	return table
}
