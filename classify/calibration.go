package classify

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/metrics"
)

// calibration turns the classes' scores into probabilities.
type calibration struct {
	Priors    []float64 `json:"priors"`
	Sharpness float64   `json:"sharpness"` // multiplies the scores
	// Doubt is the chance that the scores mislead altogether, which no count of cases rules out.
	Doubt float64 `json:"doubt"`
	// Centres and Spreads describe how each class scores its own held-out cases. A spread of 0
	// means that this is not known.
	Centres []float64 `json:"centres"`
	Spreads []float64 `json:"spreads"`
	// Peaks is the best score of each class on the very cases that it learnt from.
	Peaks []float64 `json:"peaks"`
}

func (c *calibration) probabilities(scores []float64) []float64 {
	p, best := make([]float64, len(scores)), slices.Max(scores)
	for class, score := range scores {
		p[class] = c.Priors[class] * math.Exp(c.Sharpness*(score-best))
	}
	floats.Scale((1-c.Doubt)/nums.Sum(p), p)
	floats.AddConst(c.Doubt/float64(len(p)), p)
	return p
}

func (c *calibration) typicality(class int, score float64) float64 {
	if c.Spreads[class] == 0 {
		return 1
	}
	// Poor cases of a class are much commoner than a Gaussian would have it.
	t := distuv.StudentsT{Sigma: c.Spreads[class], Nu: 4}
	// A case can also fit too well, as keeping still does with any small movement.
	return min(t.CDF(score-c.Centres[class]), 2*t.CDF(c.Peaks[class]-score))
}

func (c *calibration) setPeaks(scores [][]float64, classes []int32) {
	c.Peaks = slices.Repeat([]float64{math.Inf(-1)}, len(c.Priors))
	for i, class := range classes {
		c.Peaks[class] = max(c.Peaks[class], scores[i][class])
	}
}

// heldOut is the scores of cases under models that never saw them.
type heldOut struct {
	scores  [][]float64
	classes []int32
	priors  []float64
}

// calibrate finds the sharpness with the least loss, and returns that loss too.
func (h heldOut) calibrate() (best calibration, least float64) {
	best = calibration{Priors: h.priors, Sharpness: 1, Doubt: 1 / float64(len(h.scores)+2)}
	best.Centres, best.Spreads = h.ownScores()
	lead := h.usualLead()
	if lead == 0 {
		return best, h.loss(&best)
	}
	// Where no case is wrong, the loss alone would ask for endless sharpness. A small price on it
	// also ranks such designs, by how far their closest case is from being wrong.
	const price = 0.03
	least = math.Inf(1)
	for c, logOdds := best, 0.01; logOdds < 300; logOdds *= 1.15 {
		c.Sharpness = logOdds / lead
		if loss := h.loss(&c) + price*logOdds; loss < least {
			best, least = c, loss
		}
	}
	return best, least
}

func (h heldOut) loss(c *calibration) (sum float64) {
	for i, row := range h.scores {
		sum -= math.Log(c.probabilities(row)[h.classes[i]])
	}
	return sum
}

// usualLead is the median gap between the best two scores, where there is one.
func (h heldOut) usualLead() float64 {
	var leads []float64
	for _, row := range h.scores {
		sorted := slices.Sorted(slices.Values(row))
		if lead := sorted[len(row)-1] - sorted[len(row)-2]; lead > 1e-9 {
			leads = append(leads, lead)
		}
	}
	return median(leads)
}

// ownScores gives the centre and the spread of each class. Few cases borrow from the other classes.
func (h heldOut) ownScores() (centres, spreads []float64) {
	const borrowed = 5
	own := make([][]float64, len(h.priors))
	for i, class := range h.classes {
		own[class] = append(own[class], h.scores[i][class])
	}
	var all []float64
	for _, scores := range own {
		centre := median(scores)
		for i, score := range scores {
			scores[i] = math.Abs(score - centre)
		}
		centres, all = append(centres, centre), append(all, scores...)
	}
	// The quartile of the t distribution would ask for 1.35, but new cases stray further than held-out ones.
	const perDistance = 1.9
	pooled := median(all)
	for class, distances := range own {
		n, spread := float64(len(distances)), 0.0
		if n > 0 && len(all) >= 2*borrowed {
			spread = (n*median(distances) + borrowed*pooled) / (n + borrowed) * perDistance
			spread = max(spread, 0.02*math.Abs(centres[class])) // cases that are all alike say little of new ones
		}
		spreads = append(spreads, spread)
	}
	return centres, spreads
}

func (h heldOut) confusion(c *calibration) metrics.Confusion {
	confusion := metrics.NewConfusion(len(h.priors))
	for i, row := range h.scores {
		confusion[h.classes[i]][floats.MaxIdx(c.probabilities(row))]++
	}
	return confusion
}

// median sorts its argument. It is 0 for no values.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
