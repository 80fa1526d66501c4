package health

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/parallel"
)

// unit is a history in training, and what is believed of it.
type unit struct {
	history
	failed bool
	stages [][]float64 // for each step, the probability of each stage of each mode
	end    []float64   // of each state of the chain, at the last step
}

func failures(fleet []unit) (failed []*unit) {
	for i, u := range fleet {
		if u.failed {
			failed = append(failed, &fleet[i])
		}
	}
	return failed
}

// learn runs expectation-maximisation from equal stages. Forward-backward is the core's; the
// update ties a chain's thousand transitions to a few dwell times.
func learn(ctx context.Context, fleet []unit, o Options) (*wear, error) {
	const rounds = 3
	fleet = slices.Clone(fleet)
	all, failed := make([]*unit, len(fleet)), failures(fleet)
	for i := range fleet {
		all[i] = &fleet[i]
	}
	w := guess(all, failed, o)
	if err := w.learnEmission(failed); err != nil {
		return nil, err
	}
	for range rounds {
		c := newChain(w)
		if err := c.expect(ctx, all, o.Workers); err != nil {
			return nil, err
		}
		w = &wear{Paces: w.Paces, Modes: c.update(all)}
		if err := w.learnEmission(all); err != nil {
			return nil, err
		}
	}
	return w, nil
}

func (w *wear) learnEmission(units []*unit) (err error) {
	if w.Indexes, err = learnIndexes(units, len(w.Modes)); err == nil {
		w.Levels = learnLevels(units, w.Indexes)
	}
	return err
}

// guess cuts the life of each failed unit into equal stages.
func guess(all, failed []*unit, o Options) *wear {
	modes, count := findModes(failed, o.Modes, o.Seed)
	for i, u := range failed {
		u.stages = nums.Zeros(len(u.drifts), count*o.Stages)
		for step, stages := range u.stages {
			stages[modes[i]*o.Stages+step*o.Stages/len(u.stages)] = 1
		}
	}
	w := &wear{Paces: choosePaces(all)}
	even := func(n int, sum float64) []float64 { return slices.Repeat([]float64{sum / float64(n)}, n) }
	for range count {
		w.Modes = append(w.Modes, mode{even(len(w.Paces), 1/float64(count)), even(o.Stages, 1), even(o.Stages, 1e-3/slices.Max(w.Paces))})
	}
	return w
}

const mostPaces = 16

// choosePaces covers the lives that were seen and some more, in even ratios.
func choosePaces(units []*unit) []float64 {
	const margin, ratio = 1.25, 1.15
	var lives []float64
	longest := 0.0
	for _, u := range units {
		steps := float64(len(u.drifts))
		if u.failed {
			lives = append(lives, steps)
		} else {
			steps *= margin
		}
		longest = max(longest, steps)
	}
	low, high := max(slices.Min(lives), quantile(lives, 0.5)/5)/margin, longest*margin
	count := min(int(math.Log(high/low)/math.Log(ratio))+2, mostPaces)
	return floats.LogSpan(make([]float64, count), low, high)
}

// expect sets what is believed of each unit, given its whole history and how that ended.
func (c *chain) expect(ctx context.Context, units []*unit, workers int) error {
	models := map[bool]*hmm.Model{}
	for _, failed := range []bool{false, true} {
		var err error
		if models[failed], err = c.model(failed); err != nil {
			return err
		}
	}
	return parallel.Try(len(units), workers, func(i int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		u := units[i]
		d, err := hmm.Numbers(observe(c.Indexes, u.history), 2*len(c.Indexes))
		if err != nil {
			return err
		}
		posterior, err := models[u.failed].Posterior(d)
		if err != nil {
			return err
		}
		u.stages, u.end = nums.Zeros(d.Rows(), len(c.Levels.Intercepts)), slices.Clone(posterior.At(d.Rows()-1))
		for step, stages := range u.stages {
			belief := posterior.At(step)
			for i, s := range c.states {
				stages[s.level] += belief[i]
			}
		}
		return nil
	})
}

// tally is what units are expected to have done in one mode.
type tally struct {
	paces []float64 // how many had each
	// For each stage: the steps in it, the same as shares of a life, and how many units got through
	// it or failed within it.
	steps, shares, passed, broke []float64
}

func (c *chain) update(units []*unit) (modes []mode) {
	tallies := make([]tally, len(c.Modes))
	for m := range tallies {
		rows := nums.Zeros(4, c.stages())
		tallies[m] = tally{make([]float64, len(c.Paces)), rows[0], rows[1], rows[2], rows[3]}
	}
	for _, u := range units {
		speed := 0.0
		for i, s := range c.states {
			t, p, passed := &tallies[s.mode], u.end[i], s.stage
			t.paces[s.pace] += p
			speed += p / c.Paces[s.pace]
			if u.failed && s.last {
				passed++
			} else if u.failed {
				t.broke[s.stage] += p
			}
			floats.AddConst(p, t.passed[:passed])
		}
		for _, stages := range u.stages {
			for m, t := range tallies {
				floats.Add(t.steps, stages[m*c.stages():][:c.stages()])
				floats.AddScaled(t.shares, speed, stages[m*c.stages():][:c.stages()])
			}
		}
	}
	sum := 0.0
	for _, t := range tallies {
		modes = append(modes, t.estimate(c.Paces))
		sum += nums.Sum(modes[len(modes)-1].Weights)
	}
	for _, m := range modes {
		floats.Scale(1/sum, m.Weights)
	}
	return modes
}

// estimate adds a few imagined units, with equal stages and a wider range of paces than was seen.
func (t tally) estimate(paces []float64) (m mode) {
	const imagined = 2
	logs, weights := make([]float64, len(paces)), slices.Clone(t.paces)
	for i, pace := range paces {
		logs[i] = math.Log(pace)
	}
	floats.AddConst(1e-6, weights)
	mean, variance := stat.PopMeanVariance(logs, weights)
	for _, x := range logs {
		m.Weights = append(m.Weights, 1e-4+math.Exp(-(x-mean)*(x-mean)/(4*variance+0.05)))
	}
	floats.Scale(imagined/nums.Sum(m.Weights), m.Weights)
	floats.Add(m.Weights, t.paces)

	stages := float64(len(t.steps))
	for stage, steps := range t.steps {
		m.Dwells = append(m.Dwells, (t.shares[stage]+imagined/stages)/(t.passed[stage]+imagined))
		m.Hazards = append(m.Hazards, min((t.broke[stage]+1e-3/stages)/(steps+math.Exp(mean)), 0.5))
	}
	return m
}
