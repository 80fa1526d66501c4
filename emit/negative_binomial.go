package emit

import (
	"math"
	"math/rand/v2"
	"sync"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/valid"
)

// NegativeBinomial emits counts that vary more than Poisson's: the variance is mean + mean² / size.
// Its columns are independent within a state.
type NegativeBinomial struct {
	Means [][]float64 `json:"means"` // states × columns
	Sizes [][]float64 `json:"sizes"` // states × columns
}

const (
	leastSize, mostSize = 1e-4, 1e9
	// smallCounts is how many counts have their probability looked up, and their weight kept apart.
	smallCounts = 256
)

// Type implements [Family].
func (NegativeBinomial) Type() string { return "negative_binomial" }

// Input implements [Family].
func (NegativeBinomial) Input(columns int) Input { return each(Count, columns) }

// Guess implements [Family]. It matches the moments, but starts well away from Poisson.
func (NegativeBinomial) Guess(h Hint) Family {
	g, _ := Gaussian{}.Guess(h).(Gaussian)
	for i, means := range g.Means {
		for d, mean := range means {
			mean = max(mean, 0.05*h.Prior.Means[d], 1e-3)
			size := mean * mean / max(g.Variances[i][d]-mean, mean/4)
			means[d], g.Variances[i][d] = mean, min(max(size, 0.01), mostSize)
		}
	}
	return NegativeBinomial{g.Means, g.Variances}
}

// Compile implements [Family].
func (n NegativeBinomial) Compile() (Emission, error) {
	return lawKind{
		statistics: sizeSumsLength,
		law: func(p []float64) law {
			l := &negativeBinomial{mean: p[0], size: p[1]}
			l.table = sync.OnceValue(l.tabulate)
			return l
		},
		family: func(p [][][]float64) Family { return NegativeBinomial{p[0], p[1]} },
	}.compile(
		field{"means", n.Means, valid.Range{High: valid.Largest, Rule: "a mean lies between 0 and 1e150"}},
		field{"sizes", n.Sizes, valid.Range{Low: leastSize, High: mostSize, Rule: "a size lies between 1e-4 and 1e9"}},
	)
}

type negativeBinomial struct {
	noPrior
	mean, size float64
	table      func() *[smallCounts]float64
}

func (l *negativeBinomial) parameters() []float64 { return []float64{l.mean, l.size} }

// tabulate adds up the logarithms of the ratios of neighbouring probabilities.
func (l *negativeBinomial) tabulate() *[smallCounts]float64 {
	var table [smallCounts]float64
	for x := range table {
		table[x] = (l.size + float64(max(x-1, 0))) / (l.size + l.mean) / float64(max(x, 1))
	}
	kernel.Log(table[:])
	table[0] = -l.size * math.Log1p(l.mean/l.size)
	for x, logMean := 1, kernel.Logarithm(l.mean); x < smallCounts; x++ {
		table[x] += table[x-1] + logMean
	}
	return &table
}

func (l *negativeBinomial) logDensities(dst, x []float64, _ *Batch) {
	table, r, mean := l.table(), l.size, l.mean
	constant := 0.5*math.Log(r/(2*math.Pi)) - stirlingError(r)
	for j, x := range x[:len(dst)] {
		if x < smallCounts {
			dst[j] = table[uint8(x)]
			continue
		}
		// Stirling's series, arranged so that nothing large cancels.
		dst[j] = r*logRatio(x+r, mean+r, x-mean) + x*logRatio((x+r)*mean, x*(mean+r), r*(mean-x)) -
			0.5*math.Log(x*(x+r)) + stirlingError(x+r) - stirlingError(x) + constant
	}
}

// The statistics are the total weight; the weight, sum and sum of ψ(x + size) of the large counts;
// and the weight of each small count.
const (
	largeWeight = iota + 1
	largeSum
	largeDigamma
	histogram
	sizeSumsLength = histogram + smallCounts
)

func (l *negativeBinomial) accumulate(sums, x, weights []float64, _ *Batch) {
	small, total := (*[smallCounts]float64)(sums[histogram:]), 0.0
	for j, w := range weights[:len(x)] {
		switch total += w; {
		case x[j] < smallCounts:
			small[uint8(x[j])] += w
		case w > 0:
			sums[largeWeight] += w
			sums[largeSum] += w * x[j]
			z := x[j] + l.size
			sums[largeDigamma] += w * (logRatio(z, l.mean+l.size, x[j]-l.mean) - digammaGap(z))
		}
	}
	sums[0] += total
}

// update is exact for small counts. For the large ones it maximises a lower bound: the mean of
// log Γ(x + size), less its value at the mean x, is convex in the size, and so above its tangent.
func (l *negativeBinomial) update(sums []float64, p columnPrior) ([]float64, bool) {
	if l.mean == 0 {
		return l.parameters(), false
	}
	weight, total, large := sums[0], sums[largeSum], sums[largeWeight]
	above := make([]float64, 0, smallCounts) // the weight of the small counts above each, the largest first
	for x, sum := smallCounts-1, 0.0; x > 0; x-- {
		if sum += sums[histogram+x]; sum > 0 {
			above, total = append(above, sum), total+sum
		}
	}
	mean := total / weight
	if p.pseudocount > 0 {
		mean = max(mean, min(l.mean, p.pseudocount/1e4)) // so that no count is ruled out
	}
	largeMean, tangent := 0.0, 0.0
	if large > 0 {
		largeMean = sums[largeSum] / large
		tangent = sums[largeDigamma] - large*(logRatio(largeMean+l.size, l.mean+l.size, largeMean-l.mean)-digammaGap(largeMean+l.size))
	}
	slope := func(r float64) float64 {
		sum := (weight*mean-total)/(r+mean) - weight*math.Log1p(mean/r) + tangent
		sum += large * (math.Log1p(largeMean/r) - digammaGap(largeMean+r) + digammaGap(r))
		for k, w := range above {
			sum += w / (r + float64(len(above)-1-k))
		}
		return sum
	}
	// A size of 1e4 times the mean is as good as Poisson, and beyond it the slope is lost in rounding.
	return []float64{mean, climbTo(slope, l.size, leastSize, max(l.size, min(1e4*(1+mean), mostSize)))}, false
}

// climbTo goes uphill from a positive start, to where the slope changes sign or to a bound.
func climbTo(slope func(float64) float64, start, least, most float64) float64 {
	low, high := start, start
	if slope(start) > 0 {
		for ok := true; ok; ok = slope(high) > 0 {
			if low, high = high, min(2*high, most); low == most {
				return most
			}
		}
	} else {
		for ok := true; ok; ok = slope(low) < 0 {
			if low, high = max(low/2, least), low; high == least {
				return least
			}
		}
	}
	for range 36 {
		if middle := (low + high) / 2; slope(middle) > 0 {
			low = middle
		} else {
			high = middle
		}
	}
	return (low + high) / 2
}

func (l *negativeBinomial) sample(rng *rand.Rand) float64 {
	rate := l.mean / l.size * distuv.Gamma{Alpha: l.size, Beta: 1, Src: rng}.Rand()
	return distuv.Poisson{Lambda: min(rate, valid.Largest/2), Src: rng}.Rand()
}

func (l *negativeBinomial) moments() (mean, variance float64) {
	return l.mean, l.mean + l.mean*l.mean/l.size
}

func (l *negativeBinomial) cdf(x float64) float64 {
	if cdf, ok := outside(x); ok {
		return cdf
	}
	return mathext.RegIncBeta(l.size, math.Floor(x)+1, l.size/(l.size+l.mean))
}
