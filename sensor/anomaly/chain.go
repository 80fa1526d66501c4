package anomaly

import "github.com/gohmm/hmm/internal/nums"

// unseenMoves is how many moves out of each state are imagined beside those that were counted.
// They go to each state by its weight.
const unseenMoves = 0.5

// A chain is the states and their moves, as counts that change with every row. That is why it
// takes its own forward step: a hmm.Filter needs a model that stays as it is.
type chain struct {
	Weights []float64   `json:"weights"` // the rows that each state has explained
	Moves   [][]float64 `json:"moves"`   // from × to
	Belief  []float64   `json:"belief"`  // about the latest row's state

	// These last for one row.
	predicted []float64
	leaving   []float64 // the earlier belief, over the moves that leave each state
	fits      []float64 // in proportion to the row's likelihood in each state
	evidence  float64   // the sum of predicted × fits
}

func (c *chain) states() int { return len(c.Weights) }

// predict begins a row.
func (c *chain) predict() {
	n := c.states()
	if len(c.predicted) != n {
		c.predicted, c.leaving, c.fits = make([]float64, n), make([]float64, n), make([]float64, n)
	}
	predicted, unseen := c.predicted, 0.0
	clear(predicted)
	for i, belief := range c.Belief {
		c.fits[i], c.leaving[i] = 1, 0
		if belief == 0 {
			continue
		}
		share := belief / (nums.Sum(c.Moves[i]) + unseenMoves)
		c.leaving[i] = share
		unseen += share * unseenMoves
		for j, count := range c.Moves[i][:n] {
			predicted[j] += share * count
		}
	}
	unseen /= nums.Sum(c.Weights)
	for j, weight := range c.Weights {
		predicted[j] += unseen * weight
	}
}

// weigh brings the belief up to date, once fits is set.
func (c *chain) weigh() {
	const negligible = 1e-100 // far below any unseen move, and it keeps clear of slow denormal numbers
	c.evidence = 0
	for j, fit := range c.fits {
		c.evidence += fit * c.predicted[j]
	}
	scale := 1 / c.evidence
	for j, fit := range c.fits {
		if c.Belief[j] = fit * c.predicted[j] * scale; c.Belief[j] < negligible {
			c.Belief[j] = 0
		}
	}
}

// count adds the row's expected move to the counts: an E-step that has only the past to go by.
func (c *chain) count() {
	unseen := unseenMoves / nums.Sum(c.Weights)
	for i, share := range c.leaving {
		if share == 0 {
			continue
		}
		share /= c.evidence
		moves := c.Moves[i][:len(c.fits)]
		for j, fit := range c.fits {
			moves[j] += share * fit * (moves[j] + unseen*c.Weights[j])
		}
	}
	for j, belief := range c.Belief {
		c.Weights[j] += belief
	}
}

// loseTrack forgets which state the stream is in.
func (c *chain) loseTrack() {
	copy(c.Belief, c.Weights)
	scale(c.Belief, 1/nums.Sum(c.Weights))
}

// add appends a state with nothing in it.
func (c *chain) add() int {
	for i := range c.Moves {
		c.Moves[i] = append(c.Moves[i], 0)
	}
	c.Weights, c.Belief = append(c.Weights, 0), append(c.Belief, 0)
	c.Moves = append(c.Moves, make([]float64, c.states()))
	return c.states() - 1
}

// enter gives the whole row to one state.
func (c *chain) enter(state, from int) {
	clear(c.Belief)
	c.Belief[state] = 1
	c.Weights[state]++
	c.Moves[from][state]++
}

// transfer hands a share of one state's counts to another.
func (c *chain) transfer(from, to int, share float64) {
	move := func(a, b *float64) { *a, *b = *a*(1-share), *b+*a*share }
	move(&c.Weights[from], &c.Weights[to])
	move(&c.Belief[from], &c.Belief[to])
	for k := range c.Moves {
		move(&c.Moves[from][k], &c.Moves[to][k])
	}
	for _, moves := range c.Moves {
		move(&moves[from], &moves[to])
	}
}

// fade scales the counts down. A state never fades away altogether.
func (c *chain) fade(kept float64) {
	for i, moves := range c.Moves {
		c.Weights[i] = max(c.Weights[i]*kept, leastWeight)
		fade(moves, kept)
	}
}

const leastWeight = 1e-6

func fade(counts []float64, kept float64) {
	for i, count := range counts {
		if counts[i] = count * kept; count < leastWeight*leastWeight {
			counts[i] = 0
		}
	}
}

func scale(values []float64, by float64) {
	for i := range values {
		values[i] *= by
	}
}

func likeliest(probabilities []float64) int {
	best := 0
	for i, p := range probabilities {
		if p > probabilities[best] {
			best = i
		}
	}
	return best
}
