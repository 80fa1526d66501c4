package health

import (
	"math"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/nums"
)

// learnLevels finds where each index lies in each stage of each mode. That depends on the baseline:
// a unit starts from its own level, but may fail at the same one as all others.
func learnLevels(units []*unit, indexes []index) emit.Regression {
	levels, count := len(units[0].stages[0]), len(indexes)
	lines := make([]line, levels*count)
	for _, u := range units {
		rows := observe(indexes, u.history)
		for step, weights := range u.stages {
			row, before := rows[2*count*step:], rows[2*count*max(step-1, 0):]
			for level, weight := range weights {
				for i := 0; i < count && weight > 1e-9 && !math.IsNaN(row[i]); i++ {
					lines[level*count+i].add(row[count+i], row[i], before[i], weight)
				}
			}
		}
	}
	r := emit.Regression{Covariates: count, Intercepts: nums.Zeros(levels, count), Variances: nums.Zeros(levels, count)}
	for level := range levels {
		r.Coefficients = append(r.Coefficients, nums.Zeros(count, count))
		for i := range count {
			r.Intercepts[level][i], r.Coefficients[level][i][i], r.Variances[level][i] = lines[level*count+i].fit(len(units))
		}
	}
	return r
}

// line holds the weighted sums of a regression of y on x, and of y's changes from step to step.
type line struct {
	weight, x, y, xx, xy, yy float64
	pairs, changes           float64
}

func (l *line) add(x, y, before, weight float64) {
	l.weight, l.x, l.y = l.weight+weight, l.x+weight*x, l.y+weight*y
	l.xx, l.xy, l.yy = l.xx+weight*x*x, l.xy+weight*x*y, l.yy+weight*y*y
	if !math.IsNaN(before) {
		l.pairs, l.changes = l.pairs+weight, l.changes+weight*(y-before)*(y-before)
	}
}

// fit leans to no slope if there are few units, and to a variance of 1 if there are few steps.
func (l *line) fit(units int) (intercept, slope, variance float64) {
	const priorSteps, lingeringSteps = 10, 5
	weight := l.weight + 1e-9
	xx, xy, yy := l.xx-l.x*l.x/weight, l.xy-l.x*l.y/weight, l.yy-l.y*l.y/weight
	slope = xy / (xx + (xx+3*weight)/float64(units))
	variance = (max(yy-2*slope*xy+slope*slope*xx, 0) + priorSteps) / (weight + priorSteps)

	// Noise that lingers from step to step does not average out, and so counts for more.
	fresh := (l.changes/2 + priorSteps) / (l.pairs + priorSteps)
	return (l.y - slope*l.x) / weight, slope, variance + lingeringSteps*max(variance-fresh, 0)
}
