package anomaly

import "math"

// This file adds, splits and merges the states of numbers. EM alone would only shift them.

func (s *state) addState() int {
	for k := range s.Columns {
		c := &s.Columns[k]
		c.Means, c.Variances = append(c.Means, 0), append(c.Variances, 0)
	}
	return s.Chain.add()
}

// open gives a novel row a state of its own, which is the wider the further it is from the rest.
func (s *state) open() {
	nearest, from := likeliest(s.Chain.Belief), s.from
	var state int
	if s.Chain.states() < s.Options.States {
		state = s.addState()
	} else {
		var kept int
		state, kept, _ = s.closestPair()
		s.merge(state, kept)
		if from == state {
			from = kept
		}
	}
	for k := range s.Columns {
		c := &s.Columns[k]
		x, mean, variance := c.value, c.Means[nearest], c.Variances[nearest]
		if math.IsNaN(x) {
			x = mean
		}
		reach := (x - mean) / 2
		c.Means[state], c.Variances[state] = x, max(reach*reach, min(variance, c.unit()*c.unit()))
	}
	s.Chain.enter(state, from)
}

// closestPair finds the two states whose merging loses least log-likelihood (Runnalls, 2007).
func (s *state) closestPair() (a, b int, loss float64) {
	weights := s.Chain.Weights
	var own [maxStates]float64
	for i := range weights {
		own[i] = s.pooledCost(i, i) / 2
	}
	loss = math.Inf(1)
	for i := range weights {
		for j := range i {
			if lost := s.pooledCost(i, j) - own[i] - own[j]; lost < loss {
				a, b, loss = i, j, lost
			}
		}
	}
	return a, b, loss
}

// pooledCost is, but for a constant, minus the log-likelihood of two states' rows under one Gaussian.
func (s *state) pooledCost(i, j int) float64 {
	weight := s.Chain.Weights[i] + s.Chain.Weights[j]
	logs, product := 0.0, 1.0
	for k := range s.Columns {
		c := &s.Columns[k]
		_, variance := c.pooled(i, j, s.Chain.Weights[i]/weight)
		if product *= min(1+variance/c.floor(), 1e100); product > 1e100 {
			logs, product = logs+math.Log(product), 1
		}
	}
	return weight * (logs + math.Log(product)) / 2
}

// merge empties one state into another.
func (s *state) merge(from, to int) {
	share := s.Chain.Weights[from] / (s.Chain.Weights[from] + s.Chain.Weights[to])
	for k := range s.Columns {
		c := &s.Columns[k]
		c.Means[to], c.Variances[to] = c.pooled(from, to, share)
	}
	s.Chain.transfer(from, to, 1)
}

// split halves the state that blurs most rows, if there is room or room comes cheap.
func (s *state) split() {
	widest, along, most := 0, -1, 0.0
	for k := range s.Columns {
		c := &s.Columns[k]
		for j, variance := range c.Variances {
			if blur := s.Chain.Weights[j] * math.Sqrt(variance) / c.unit(); blur > most && variance > c.floor() {
				widest, along, most = j, k, blur
			}
		}
	}
	if along < 0 || s.Options.States == 1 {
		return
	}
	var state int
	if s.Chain.states() < s.Options.States {
		state = s.addState()
	} else {
		const likelyGain = 0.1 // in log-likelihood, for each row of the state that is split
		from, to, loss := s.closestPair()
		if loss > likelyGain*s.Chain.Weights[widest] || from == widest || to == widest {
			return
		}
		s.merge(from, to)
		state = from
	}
	s.Chain.transfer(widest, state, 0.5)
	for k := range s.Columns {
		c, apart := &s.Columns[k], 0.0
		if k == along {
			apart = math.Sqrt(c.Variances[widest] / 2)
		}
		c.Variances[widest] -= apart * apart
		c.Means[state], c.Variances[state] = c.Means[widest]+apart, c.Variances[widest]
		c.Means[widest] -= apart
	}
}
