package health

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/nums"
)

// wear is what training learns of a fleet.
type wear struct {
	Indexes []index `json:"indexes"`
	// Levels has a state for each stage of each mode.
	Levels emit.Regression `json:"levels"`
	// Paces are the lengths of life, in steps, that a unit may be headed for.
	Paces []float64 `json:"paces"`
	Modes []mode    `json:"modes"`
}

// mode is a way to fail.
type mode struct {
	Weights []float64 `json:"weights"` // the share of all units that fail this way, at each pace
	Dwells  []float64 `json:"dwells"`  // the share of a life that each stage takes
	Hazards []float64 `json:"hazards"` // the chance of a sudden failure at each step of each stage
}

func (w *wear) stages() int { return len(w.Modes[0].Dwells) }

// chain is wear as a hidden Markov model. It has a row of states for each mode and pace, along
// which a unit only moves forward. A stage takes several states, so that its dwell time is not
// geometric but gathers around its mean.
type chain struct {
	*wear
	params hmm.Params
	states []state // all but the last, which stands for a failed unit
	// The probabilities with which each state stays, moves on to the next, or fails.
	stay, advance, fail []float64
}

type state struct {
	mode, pace, stage int
	level             int  // its place in Levels
	last              bool // of its row
}

const (
	statesPerRow = 80
	leastStay    = 0.1
	// usedStart is the chance of a start in any later state, so that a unit that comes worn is not
	// taken for new for ever.
	usedStart = 1e-8
)

func newChain(w *wear) *chain {
	c := &chain{wear: w}
	for m, mode := range w.Modes {
		for pace, life := range w.Paces {
			first := len(c.states)
			for stage, share := range mode.Dwells {
				c.addStage(state{mode: m, pace: pace, stage: stage, level: m*w.stages() + stage}, share*life, mode.Hazards[stage])
			}
			end := len(c.states) - 1
			c.states[end].last, c.fail[end], c.advance[end] = true, c.fail[end]+c.advance[end], 0
			c.params.Start = append(c.params.Start, slices.Repeat([]float64{usedStart * mode.Weights[pace]}, end+1-first)...)
			c.params.Start[first] = mode.Weights[pace]
		}
	}
	nums.Normalise(c.params.Start)
	c.link()
	return c
}

func (c *chain) addStage(s state, dwell, hazard float64) {
	count := max(min(statesPerRow/c.stages(), int((1-leastStay)*dwell)), 1)
	advance := min(float64(count)/dwell, 1-leastStay)
	for range count {
		c.states = append(c.states, s)
		c.stay, c.advance, c.fail = append(c.stay, (1-hazard)*(1-advance)), append(c.advance, (1-hazard)*advance), append(c.fail, hazard)
	}
}

// link completes the parameters. No row can come from the failed state, so the belief about a
// unit that is still read takes its survival into account.
func (c *chain) link() {
	failed, count := len(c.states), len(c.Indexes)
	var groups []int
	for i, s := range c.states {
		groups = append(groups, s.level)
		c.params.Edges = append(c.params.Edges, hmm.Edge{From: i, To: i, Probability: c.stay[i]}, hmm.Edge{From: i, To: failed, Probability: c.fail[i]})
		if !s.last {
			c.params.Edges = append(c.params.Edges, hmm.Edge{From: i, To: i + 1, Probability: c.advance[i]})
		}
	}
	c.params.Start, c.params.Edges = append(c.params.Start, 0), append(c.params.Edges, hmm.Edge{From: failed, To: failed, Probability: 1})
	const outOfReach = 1e7
	levels := c.Levels
	levels.Intercepts = append(slices.Clone(levels.Intercepts), slices.Repeat([]float64{outOfReach}, count))
	levels.Variances = append(slices.Clone(levels.Variances), slices.Repeat([]float64{1}, count))
	levels.Coefficients = append(slices.Clone(levels.Coefficients), nums.Zeros(count, count))
	c.params.Emission = emit.Tied{Groups: append(groups, len(c.Levels.Intercepts)), Shared: emit.Typed{Family: levels}}
}

// model is the chain for histories that end in a failure, or else with the unit still running.
func (c *chain) model(failed bool) (*hmm.Model, error) {
	p := c.params
	if p.End = slices.Repeat([]float64{1}, len(c.states)); failed {
		p.End = slices.Clone(c.fail)
	}
	p.End = append(p.End, 0)
	return hmm.New(p)
}

// remaining runs a belief forward, and returns the probability of a failure within 0, 1, 2 and
// so on further steps, until that is all but certain.
func (c *chain) remaining(belief []float64) (within []float64) {
	const unlikely, farthest = 1e-3, 10 * longestSteps
	belief, moving := slices.Clone(belief), make([]float64, len(belief))
	for sum := 0.0; sum < 1-unlikely && len(within) < farthest; {
		sum += floats.Dot(belief, c.fail)
		within = append(within, min(sum, 1))
		floats.MulTo(moving, belief, c.advance)
		floats.Mul(belief, c.stay)
		floats.Add(belief[1:], moving[:len(moving)-1])
		for i := 0; len(within)%32 == 1 && i < len(belief); i++ {
			if belief[i] < 1e-100 {
				belief[i] = 0 // before it is subnormal, and slow
			}
		}
	}
	return within
}
