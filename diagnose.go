package hmm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/nums"
)

// visits is how many observations each state explains.
func (p *point) visits() []float64 {
	visits := slices.Clone(p.counts.Start)
	for k, to := range p.model.moves.targets {
		visits[to] += p.counts.Edges[k]
	}
	return visits
}

// spikes lists the states that have shrunk onto scattered values that are equal, or nearly so,
// by chance or by rounding. A narrow state that lasts, or has much of the data, is real.
func (t *trainer) spikes(c *climb) (spikes []int) {
	const handful, few, lasting = 5, 20, 0.6
	m := c.model
	if len(c.floored) == m.States() || t.Fix&Emission != 0 || t.Plain {
		return nil // the data itself has no spread, or the user wants the likelihood and nothing else
	}
	_, correlated := t.Emission.(emit.FullGaussian)
	for state, visits := range c.visits() {
		stay := m.moves.find(state, state)
		switch {
		case state < t.labelled || visits < unused || visits > float64(c.data.Rows())/3:
		case visits >= handful && stay >= 0 && m.moves.probabilities[stay] >= lasting:
		case slices.Contains(c.floored, state),
			correlated && visits < 2*float64(c.data.columns),
			visits < few && m.needleInAnother(state):
			spikes = append(spikes, state)
		}
	}
	return spikes
}

// needleInAnother tells whether a state lies within another that is ten times as wide.
func (m *Model) needleInAnother(state int) bool {
	mean, variance := m.Moments(state)
	for other := range m.States() {
		otherMean, otherVariance := m.Moments(other)
		within, narrow := true, false
		for c := range min(len(mean), len(m.input.Columns)-m.input.Covariates) {
			within = within && math.Abs(mean[c]-otherMean[c]) < 4*math.Sqrt(otherVariance[c])
			narrow = narrow || !m.input.Columns[c].Discrete() && 100*variance[c] < otherVariance[c]
		}
		if within && narrow {
			return true
		}
	}
	return false
}

// mostCompared is the most states for which all pairs are compared.
const mostCompared = 64

// portrait is how a model divides a sample among its states.
type portrait struct {
	weights kernel.Matrix // the posterior, with a row per state
	sizes   []float64     // the sum of each row
	losses  [][]float64   // the log-likelihood lost if one state's share went to another's emission
}

// portray returns nil if the model cannot explain the sample.
func (m *Model) portray(sample corpus) *portrait {
	n := m.States()
	anywhere := *m // the sample is cut from the middle of sequences
	anywhere.start, anywhere.end = uniform(n), nil
	anywhere.link()
	posterior, err := anywhere.Posterior(sample.Data)
	if err != nil || m.remembers() {
		return nil
	}
	var batch emit.Batch
	sample.load(&batch, span{0, sample.Rows()}, m.input.Lags)
	scores := emit.NewMatrix(n, batch.Values.Cols)
	m.emission.LogDensities(scores, &batch)
	for i, score := range scores.Values {
		scores.Values[i] = max(score, -1e100) // so that a weight of zero cancels it
	}

	p := &portrait{weights: kernel.Matrix(emit.NewMatrix(n, scores.Cols))}
	for state := range n {
		weights, losses := p.weights.Row(state), make([]float64, n)
		for row := range sample.Rows() {
			weights[row] = posterior.Smoothed[row*n+state]
		}
		own := floats.Dot(weights, scores.Row(state))
		for other := range losses {
			losses[other] = own - floats.Dot(weights, scores.Row(other))
		}
		p.sizes, p.losses = append(p.sizes, nums.Sum(weights)), append(p.losses, losses)
	}
	return p
}

// setApart tells whether the user has given the states roles that do not rest on their emissions.
func (t *trainer) setApart() bool {
	_, tied := t.Emission.(emit.Tied)
	return tied || t.labelled > 0 || t.Fix&Emission != 0 || !t.frame.symmetric() ||
		t.Init != nil && len(t.Init.moves.targets) < t.States*t.States
}

// duplicates lists the pairs of states that emit nearly the same, and lead to much the same places.
func (t *trainer) duplicates(m *Model) (pairs [][2]int) {
	// A divergence of 0.1 is that of two Gaussians a third of a standard deviation apart.
	const sampleRows, divergence, detour = 4000, 0.1, 0.1
	n := m.States()
	if n < 2 || n > mostCompared || t.setApart() || t.elsewhere != nil {
		return nil
	}
	p := m.portray(t.scattered(t.all, sampleRows))
	if p == nil {
		return nil
	}
	rows := m.Transitions()
	for i := range n {
		for j := i + 1; j < n; j++ {
			elsewhere := floats.Distance(rows[i], rows[j], 1) - math.Abs(rows[i][i]-rows[j][i]) - math.Abs(rows[i][j]-rows[j][j])
			if min(p.sizes[i], p.sizes[j]) >= unused && p.losses[i][j]/p.sizes[i]+p.losses[j][i]/p.sizes[j] < divergence && elsewhere < 2*detour {
				pairs = append(pairs, [2]int{i, j})
			}
		}
	}
	return pairs
}
