package health

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gohmm/hmm/internal/cluster"
	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/nums"
)

// maxModes is the most ways to fail that a model tells apart.
const maxModes = 4

// findModes groups failed units by the direction in which their sensors drifted at the end.
// If count is 0, it finds as many groups as are clearly apart.
func findModes(units []*unit, count int, seed uint64) (modes []int, found int) {
	ends := finalDirections(units)
	points, weights := kernel.Matrix{}, make([]float64, kernel.Pad(len(units)))
	points.Resize(len(ends[0]), len(weights))
	for unit, end := range ends {
		weights[unit] = 1
		for sensor, x := range end {
			points.Row(sensor)[unit] = x
		}
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	modes, found = make([]int, len(units)), 1
	// At this gap two directions differ by 45 degrees.
	const leastGap, fewestUnits, tries = 0.77, 3, 10
	for k := 2; k <= min(maxModes, len(units)) && found != count; k++ {
		best := grouping{scatter: math.Inf(1)}
		for range tries {
			if g := newGrouping(ends, cluster.KMeans(points, weights, k, rng)[:len(units)], k); g.scatter < best.scatter {
				best = g
			}
		}
		if count > 0 && best.smallest > 0 || best.smallest >= fewestUnits && best.gap > max(leastGap, 2*math.Sqrt(best.scatter)) {
			modes, found = best.modes, k
		}
	}
	return modes, found
}

// finalDirections has a unit vector for each unit, in a space where noise is the same in all directions.
func finalDirections(units []*unit) (ends [][]float64) {
	sensors := len(units[0].baseline)
	noise, change := mat.NewSymDense(sensors, nil), mat.NewVecDense(sensors, nil)
	for _, u := range units {
		end := make([]float64, sensors)
		read := slices.DeleteFunc(slices.Clone(u.drifts), func(drifts []float64) bool { return math.IsNaN(drifts[0]) })
		for step, drifts := range read {
			if floats.SubTo(change.RawVector().Data, drifts, read[step/2]); 10*(step+1) > 9*len(read) {
				floats.Add(end, drifts)
			} else if 3*step < len(read) {
				noise.SymRankOne(noise, 1, change)
			}
		}
		ends = append(ends, end)
	}
	for i := range sensors {
		noise.SetSym(i, i, (1+1e-9)*noise.At(i, i)+1e-8*float64(len(units)))
	}
	var root mat.Cholesky
	whiten := root.Factorize(noise)
	for _, end := range ends {
		if v := mat.NewVecDense(sensors, end); whiten {
			_ = v.SolveVec(root.RawU().T(), mat.VecDenseCopyOf(v)) // a poor condition only blurs the groups
		}
		floats.Scale(1/(floats.Norm(end, 2)+1e-100), end)
	}
	return ends
}

// grouping is a division of points, and how clear it is.
type grouping struct {
	modes    []int
	scatter  float64 // the mean squared distance to a group's centre
	gap      float64 // the least distance between centres
	smallest int     // the size of a group
}

func newGrouping(points [][]float64, modes []int, count int) grouping {
	centres, sizes := nums.Zeros(count, len(points[0])), make([]int, count)
	for _, mode := range modes {
		sizes[mode]++
	}
	for i, mode := range modes {
		floats.AddScaled(centres[mode], 1/float64(sizes[mode]), points[i])
	}
	g := grouping{modes: modes, gap: math.Inf(1), smallest: slices.Min(sizes)}
	for i, mode := range modes {
		distance := floats.Distance(points[i], centres[mode], 2)
		g.scatter += distance * distance / float64(len(points))
	}
	for i, centre := range centres {
		for _, other := range centres[:i] {
			g.gap = min(g.gap, floats.Distance(centre, other, 2))
		}
	}
	return g
}
