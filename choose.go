package hmm

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Criterion is a way to compare numbers of states.
type Criterion int

// The criteria.
const (
	BIC     Criterion = iota // finds the true number, if there is one
	AIC                      // tends to more states
	HeldOut                  // five-fold cross-validation of the log-likelihood; it takes six times as long
)

func (c Criterion) String() string {
	if names := []string{"BIC", "AIC", "held-out likelihood"}; c >= 0 && int(c) < len(names) {
		return names[c]
	}
	return fmt.Sprintf("Criterion(%d)", int(c))
}

// Choice is the outcome of [Choose].
type Choice struct {
	Best       *Result // its Warnings include those about the choice
	Candidates []Candidate
}

// Candidate is the fit of one number of states to all the data.
type Candidate struct {
	*Result
	HeldOut float64 // only with that criterion
}

// Choose fits each number of states from spec.States to most, and picks one. A fit with a spike
// is picked only if all have one.
//
// If ctx ends first, Choose returns ctx's error, with the choice so far if there is one.
func Choose(ctx context.Context, d *Data, spec Spec, most int, by Criterion) (*Choice, error) {
	switch {
	case spec.Init != nil:
		return nil, errors.New("an initial model leaves no number of states to choose")
	case most < spec.States || most > MaxStates:
		return nil, fmt.Errorf("the most states must be from %d to %d, not %d", spec.States, MaxStates, most)
	case by < BIC || by > HeldOut:
		return nil, fmt.Errorf("%v is unknown", by)
	}
	var candidates []Candidate
	var err error
	for ; spec.States <= most && err == nil; spec.States++ {
		c := Candidate{}
		if c.Result, err = Fit(ctx, d, spec); by == HeldOut {
			if c.HeldOut = math.Inf(-1); err == nil {
				c.HeldOut, err = heldOut(ctx, d, spec)
			}
		}
		if c.Result != nil {
			candidates, spec.States = append(candidates, c), c.Model.States()
		}
	}
	if candidates == nil || err != nil && ctx.Err() == nil {
		return nil, err
	}
	return by.pick(candidates), err
}

// cost is lower for a better candidate, on the scale of twice the log-likelihood.
func (c Criterion) cost(candidate Candidate) float64 {
	return []float64{BIC: candidate.BIC, AIC: candidate.AIC, HeldOut: -2 * candidate.HeldOut}[c]
}

func (c Criterion) pick(candidates []Candidate) *Choice {
	sound := slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool { return len(c.Spikes) > 0 })
	if len(sound) == 0 {
		sound = candidates
	}
	// Kass and Raftery (1995) call a difference below 6 less than strong evidence. Held-out data has
	// no penalty for needless states, so there a smaller model wins a close contest.
	const closeCall = 6
	bar := slices.Min(mapped(sound, c.cost))
	if c == HeldOut {
		bar += closeCall
	}
	chosen := sound[slices.IndexFunc(sound, func(candidate Candidate) bool { return c.cost(candidate) <= bar })]
	best := chosen.Result
	for _, rival := range sound {
		if c != HeldOut && rival.Result != best && c.cost(rival) < bar+closeCall {
			best.Warnings = append(best.Warnings, fmt.Sprintf("by %v, %d states are nearly as good as %d; more data would settle it", c, rival.Model.States(), best.Model.States()))
		}
	}
	if len(candidates) > 1 && best == candidates[len(candidates)-1].Result {
		best.Warnings = append(best.Warnings, "the largest number of states was the best; try a range that goes higher")
	}
	return &Choice{best, candidates}
}

const folds = 5

// heldOut adds up the log-likelihood of each fold given the others, under a model of those others.
// A fold is hidden as missing values, so that time still passes over it.
func heldOut(ctx context.Context, d *Data, spec Spec) (sum float64, err error) {
	if !spec.Plain { // one event that training happened to miss must not decide the contest
		spec.Pseudocount = new(max(valueOr(spec.Pseudocount, 0), DefaultPseudocount))
	}
	all := corpus{Data: d, labels: spec.Labels}
	for fold := range folds {
		rest := all.without(fold)
		spec.Labels = rest.labels
		fit, err := Fit(ctx, rest.Data, spec)
		if err != nil {
			return math.Inf(-1), fmt.Errorf("with a fifth of the data held out: %w", err)
		}
		whole, err := fit.Model.Score(d, Workers(spec.Workers))
		if err != nil {
			return math.Inf(-1), err
		}
		sum += whole - fit.LogLik
	}
	return sum, nil
}

// without hides a fold: five stretches from all over the data, so that few regimes lie wholly within it.
func (c corpus) without(fold int) corpus {
	stretches := int64(min(5*folds, c.Rows()))
	rest := corpus{Data: new(*c.Data), labels: slices.Clone(c.labels)}
	rest.symbols, rest.values, rest.incomplete = slices.Clone(c.symbols), slices.Clone(c.values), true
	for row := range c.Rows() {
		if int(int64(row)*stretches/int64(c.Rows()))%folds != fold {
			continue
		}
		if rest.symbols != nil {
			rest.symbols[row] = Missing
		} else {
			setMissing(rest.values[row*c.columns:][:c.columns])
		}
		if rest.labels != nil {
			rest.labels[row] = Missing
		}
	}
	return rest
}
