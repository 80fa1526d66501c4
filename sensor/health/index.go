package health

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gohmm/hmm/internal/discriminant"
)

// index is a weighted sum of a unit's drifts and its baseline, which moves with wear and with little
// else. Within a stage its variance is about 1.
type index struct {
	Drift    []float64 `json:"drift"`
	Baseline []float64 `json:"baseline"`
}

// observe gives the rows that the chain sees: each index, and then where each would put the baseline.
func observe(indexes []index, h history) (rows []float64) {
	const farthest = 1e4
	var offsets, starts []float64
	for _, index := range indexes {
		offsets = append(offsets, floats.Dot(index.Baseline, h.baseline))
		starts = append(starts, max(min(floats.Dot(index.Drift, h.baseline), farthest), -farthest))
	}
	for _, drifts := range h.drifts {
		for i, index := range indexes {
			rows = append(rows, max(min(floats.Dot(index.Drift, drifts)+offsets[i], farthest), -farthest))
		}
		rows = append(rows, starts...)
	}
	return rows
}

// learnIndexes finds the sum that best tells the stages apart in all modes, and then those that add
// most to it: one for each further mode, and another if it adds much.
func learnIndexes(units []*unit, modes int) ([]index, error) {
	sums, products := moments(units)
	levels, width := sums.Dims()
	sensors, stages := width/2, levels/modes
	merged := mat.NewDense(stages, width, nil)
	for level := range levels {
		floats.Add(merged.RawRowView(level%stages), sums.RawRowView(level))
	}
	caution := float64(sensors) / float64(len(units))
	common, _, ok := discriminant.Directions(scatter(merged, products, caution))
	if !ok {
		return nil, errTooWide
	}
	indexes := []index{{common[0][:sensors], common[0][sensors:]}}

	// Take out of each level what the first index says of it.
	between, within := scatter(sums, products, caution)
	first := mat.NewVecDense(2*sensors, common[0])
	var along, said mat.VecDense
	along.MulVec(within, first)
	said.MulVec(between, first)
	between.RankOne(between, -1/mat.Dot(first, &along), &said, &along)
	// With the baselines, a mode would learn to know its few units by sight.
	directions, strengths, ok := discriminant.Directions(between.Slice(0, levels, 0, sensors).(*mat.Dense), within.SliceSym(0, sensors).(*mat.SymDense))
	if !ok {
		return nil, errTooWide
	}
	for i, direction := range directions[:min(modes, sensors-1, len(directions))] {
		if i < modes-1 || strengths[i] > 1 {
			indexes = append(indexes, index{direction, make([]float64, sensors)})
		}
	}
	return indexes, nil
}

var errTooWide = errors.New("the values span too many orders of magnitude; look for a code that stands for a missing value")

// moments takes each step as 1, its drifts and its unit's baseline. It adds those up for each
// level, and their products over all.
func moments(units []*unit) (sums *mat.Dense, products *mat.SymDense) {
	width, levels := 1+2*len(units[0].baseline), len(units[0].stages[0])
	sums, products = mat.NewDense(levels, width, nil), mat.NewSymDense(width, nil)
	for _, u := range units {
		var values, weights []float64
		for step, drifts := range u.drifts {
			if !math.IsNaN(drifts[0]) {
				values, weights = append(append(append(values, 1), drifts...), u.baseline...), append(weights, u.stages[step]...)
			}
		}
		steps := mat.NewDense(len(values)/width, width, values)
		var own mat.Dense
		own.Mul(mat.NewDense(len(values)/width, levels, weights).T(), steps)
		sums.Add(sums, &own)
		products.SymRankK(products, 1, steps.T())
	}
	return sums, products
}

// scatter turns moments into the spread between groups and within them. Caution holds back the
// weights of the baselines, of which each unit has just one.
func scatter(sums *mat.Dense, products *mat.SymDense, caution float64) (between *mat.Dense, within *mat.SymDense) {
	groups, width := sums.Dims()
	n, total := width-1, products.At(0, 0)
	between, within = mat.NewDense(groups, n, nil), mat.NewSymDense(n, nil)
	centre := floats.ScaleTo(make([]float64, n), 1/total, mat.Row(nil, 0, products)[1:])
	within.ScaleSym(1/total, products.SliceSym(1, width))
	for group := range groups {
		if weight := sums.At(group, 0); weight > 1e-9 {
			mean := floats.ScaleTo(between.RawRowView(group), 1/weight, sums.RawRowView(group)[1:])
			within.SymRankOne(within, -weight/total, mat.NewVecDense(n, mean))
			floats.Sub(mean, centre)
			floats.Scale(math.Sqrt(weight/total), mean)
		}
	}
	for i := range n {
		within.SetSym(i, i, (1+1e-9)*within.At(i, i)+1e-8)
		for j := i; j < n && 2*i >= n; j++ {
			within.SetSym(i, j, (1+caution)*within.At(i, j))
		}
	}
	return between, within
}
