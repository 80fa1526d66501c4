package health

import (
	"context"
	"math"
	"slices"

	"github.com/gohmm/hmm/internal/parallel"
)

// check is a prediction whose truth is known.
type check struct {
	median, truth float64 // in rows
	stretch       float64 // what the 90% interval would have needed to hold the truth
}

// crossValidate predicts failed units, at points all through their lives, by models of the others.
func crossValidate(ctx context.Context, fleet []unit, g gauge, o Options) ([]check, error) {
	const folds = 3
	fleet = sample(fleet, 150)
	var failed []int
	for i, u := range fleet {
		if u.failed {
			failed = append(failed, i)
		}
	}
	checks := make([][]check, len(failed))
	for fold := 0; fold < folds && len(failed) >= folds; fold++ {
		var held []int
		var rest []unit
		for i, u := range fleet {
			if place, ok := slices.BinarySearch(failed, i); ok && place%folds == fold {
				held = append(held, place)
			} else {
				rest = append(rest, u)
			}
		}
		w, err := learn(ctx, rest, o)
		if err != nil {
			return nil, err
		}
		m, err := newModel(nil, g, w, 1)
		if err != nil {
			return nil, err
		}
		err = parallel.Try(len(held), o.Workers, func(i int) (err error) {
			checks[held[i]], err = m.test(fleet[failed[held[i]]].history)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return slices.Concat(checks...), nil
}

// sample keeps up to so many of the failed units, and the same share of the others.
func sample(fleet []unit, most int) (kept []unit) {
	gap, seen := (len(failures(fleet))+most-1)/most, map[bool]int{}
	for _, u := range fleet {
		if seen[u.failed]%gap == 0 {
			kept = append(kept, u)
		}
		seen[u.failed]++
	}
	return kept
}

// test predicts from about ten points of a life. Earlier ones than the baseline would see its future.
func (m *Model) test(h history) (checks []check, err error) {
	var stops []int
	last, gap := len(h.drifts)-1, max(len(h.drifts)/10, 1)
	for step := last - gap/2; step+1 >= m.gauge.Baseline; step -= gap {
		stops = append(stops, step)
	}
	slices.Reverse(stops)
	outlooks, err := m.follow(h, stops)
	for i, o := range outlooks {
		truth := float64((last - stops[i]) * m.gauge.Stride)
		median, bound := o.Remaining(0.5), o.Remaining(0.95)
		if truth < median {
			bound = o.Remaining(0.05)
		}
		checks = append(checks, check{median, truth, math.Abs(truth-median) / max(math.Abs(bound-median), 0.5)})
	}
	return checks, err
}

func rmse(checks []check) float64 {
	sum := 0.0
	for _, c := range checks {
		sum += (c.median - c.truth) * (c.median - c.truth) / float64(len(checks))
	}
	return math.Sqrt(sum)
}

// relativeError counts a miss for more, the nearer the failure.
func relativeError(checks []check) (sum float64) {
	for _, c := range checks {
		sum += math.Abs(c.median-c.truth) / (c.median + c.truth + 1)
	}
	return sum
}

// chooseModes checks that the ways to fail which show in the sensors help to predict, and returns
// their number with its checks. Telling apart what is really one makes predictions worse.
func chooseModes(ctx context.Context, fleet []unit, g gauge, o Options) (modes int, checks []check, err error) {
	given := o.Modes > 0
	_, o.Modes = findModes(failures(fleet), o.Modes, o.Seed)
	if checks, err = crossValidate(ctx, fleet, g, o); err != nil || given || o.Modes == 1 {
		return o.Modes, checks, err
	}
	modes, o.Modes = o.Modes, 1
	simple, err := crossValidate(ctx, fleet, g, o)
	if relativeError(simple) < relativeError(checks) {
		return 1, simple, err
	}
	return modes, checks, err
}

// calibrate finds the stretch with which nine intervals in ten would have held the truth.
func calibrate(checks []check) float64 {
	if len(checks) == 0 {
		return 1
	}
	var stretches []float64
	for _, c := range checks {
		stretches = append(stretches, c.stretch)
	}
	const least = 0.8 // a few lucky units must not make the model bold
	return max(quantile(stretches, 0.9), least)
}
