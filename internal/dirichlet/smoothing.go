package dirichlet

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Floor raises the outcomes that are allowed, which are those above zero in before, to least, and
// takes what that needs from the others in proportion. For a maximum-likelihood estimate,
// the result is the likeliest one that obeys the floor.
func Floor(probabilities, before []float64, least float64) {
	allowed := allowedIn(before)
	least = min(least, 1/float64(len(allowed)))
	slices.SortStableFunc(allowed, func(i, j int) int { return cmp.Compare(probabilities[i], probabilities[j]) })
	room, rest := 1.0, 1.0 // for the outcomes above the floor: what they may have, and what they had
	for ; len(allowed) > 1 && probabilities[allowed[0]]*room < least*rest; allowed = allowed[1:] {
		room, rest = room-least, rest-probabilities[allowed[0]]
		probabilities[allowed[0]] = least
	}
	for _, i := range allowed {
		probabilities[i] *= room / rest
	}
}

func allowedIn(probabilities []float64) (allowed []int) {
	for i, p := range probabilities {
		if p > 0 {
			allowed = append(allowed, i)
		}
	}
	return allowed
}

// GoodTuring is Update by the simple Good-Turing estimate (Gale and Sampson, 1995). Outcomes that
// were not seen share what those seen once had; if there are none of those, half a count.
// Expected counts are classed by the nearest whole number.
func GoodTuring(probabilities, counts []float64) {
	allowed, classes, total := allowedIn(probabilities), map[float64]float64{}, 0.0
	for _, i := range allowed {
		classes[math.Round(counts[i])]++
		total += counts[i]
	}
	unseen := classes[0]
	if delete(classes, 0); len(classes) == 0 {
		return
	}
	reserved := 0.0
	if unseen > 0 {
		reserved = min(max(classes[1], 0.5)/total, total/(total+1))
	}
	adjusted, seen := adjustedCounts(classes), 0.0
	for _, i := range allowed {
		if r := math.Round(counts[i]); r > 0 {
			probabilities[i] = counts[i] * adjusted[r] / r
			seen += probabilities[i]
		}
	}
	for _, i := range allowed {
		if probabilities[i] *= (1 - reserved) / seen; math.Round(counts[i]) == 0 {
			probabilities[i] = reserved / unseen
		}
	}
}

// adjustedCounts takes how many outcomes have each count r, and gives Turing's r* while that differs
// clearly from a power law fitted to them all, and the power law's from then on.
func adjustedCounts(classes map[float64]float64) map[float64]float64 {
	counts := slices.Sorted(maps.Keys(classes))
	var logCounts, logDensities []float64
	for k, r := range counts {
		below := 0.0
		if k > 0 {
			below = counts[k-1]
		}
		above := 2*r - below
		if k+1 < len(counts) {
			above = counts[k+1]
		}
		logCounts, logDensities = append(logCounts, math.Log(r)), append(logDensities, math.Log(2*classes[r]/(above-below)))
	}
	_, slope := stat.LinearRegression(logCounts, logDensities, nil, false)
	adjusted, turing := map[float64]float64{}, true
	for _, r := range counts {
		if adjusted[r] = r; !(slope < -1) {
			continue // the law does not hold, and would raise the counts
		}
		ratio := classes[r+1] / classes[r]
		raw, smooth := (r+1)*ratio, r*math.Pow(1+1/r, slope+1)
		turing = turing && ratio > 0 && math.Abs(raw-smooth) > 1.96*(r+1)*math.Sqrt(ratio/classes[r]*(1+ratio))
		if adjusted[r] = smooth; turing {
			adjusted[r] = raw
		}
	}
	return adjusted
}
