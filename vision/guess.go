package vision

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/cluster"
)

// A guess is the colours that learning sets out from.
type guess struct {
	emit.TiedGaussian
	floor float64 // of a variance
}

// guessAppearance looks at single pixels, and if noise leaves that in doubt, at squares of them.
// Along a single row, a few faint objects cannot be told from the noise of a wide ground.
func guessAppearance(ctx context.Context, p *picture, o Options) (*appearance, error) {
	const (
		plain  = 3   // standard deviations between colours
		better = 1.5 // times as far apart; less, and it is not noise that blurs them
		fewest = 100 // squares
	)
	g, err := fitSample(ctx, p, o)
	if err != nil {
		return nil, err
	}
	apart := g.separation()
	for _, side := range [...]int{4, 8} {
		if apart >= plain || (p.width/side)*(p.height/side) < fewest {
			break
		}
		coarse, err := fitSample(ctx, p.shrink(side), o)
		if err != nil {
			return nil, err
		}
		if coarse.separation() > better*apart {
			g.Means, apart = coarse.Means, coarse.separation()
		}
	}
	return newAppearance(p, g.Means, g.Covariance, g.floor, o.Window)
}

// fitSample fits an ordinary HMM to a sample of the rows and columns. Its states each have
// their own variance: with a shared one, a few very bright objects would take a state from all the rest.
func fitSample(ctx context.Context, p *picture, o Options) (*guess, error) {
	values, lengths := p.sample(rand.New(rand.NewPCG(o.Seed, 0)))
	data, err := hmm.Numbers(values, len(p.planes), lengths...)
	if err != nil {
		return nil, err
	}
	// An image without noise would else have a variance of 0.
	_, spread := cluster.Moments(values)
	floor := max(1e-6*spread, 1.0/12)
	fit, err := hmm.Fit(ctx, data, hmm.Spec{
		States: min(o.States, data.Rows()), Emission: emit.FullGaussian{}, MinVariance: floor,
		Restarts: 8, Iterations: 30, Tolerance: new(1.0), Seed: o.Seed, Workers: o.Workers,
	})
	if err != nil {
		return nil, err
	}
	g := &guess{shareNoise(fit.Model), floor}
	g.Means = g.distinctMeans(fit.Unused)
	return g, nil
}

// distance is between two colours, in standard deviations of the channel where they differ most.
func (g *guess) distance(a, b []float64) (most float64) {
	for c := range a {
		most = max(most, math.Abs(a[c]-b[c])/math.Sqrt(g.Covariance[c][c]))
	}
	return most
}

// separation is the distance between the two closest colours, or 0 if there is only one.
func (g *guess) separation() float64 {
	if len(g.Means) < 2 {
		return 0
	}
	least := math.Inf(1)
	for i, a := range g.Means {
		for _, b := range g.Means[:i] {
			least = min(least, g.distance(a, b))
		}
	}
	return least
}

// shareNoise averages the covariances of a model's states, by the time spent in each.
func shareNoise(m *hmm.Model) emit.TiedGaussian {
	own, _ := m.Emission().(emit.FullGaussian)
	shared, shares := emit.TiedGaussian{Means: own.Means}, m.Stationary()
	for c, row := range own.Covariances[0] {
		average := make([]float64, len(row))
		for state, share := range shares {
			for d, v := range own.Covariances[state][c] {
				average[d] += share * v
			}
		}
		shared.Covariance = append(shared.Covariance, average)
	}
	return shared
}

// distinctMeans leaves out the states that the image has no use for. Rounding alone would decide
// between two that are alike.
func (g *guess) distinctMeans(unused []int) (means [][]float64) {
	const alike = 0.05 // standard deviations
	for state, mean := range g.Means {
		near := func(other []float64) bool { return g.distance(mean, other) <= alike }
		if !slices.Contains(unused, state) && !slices.ContainsFunc(means, near) {
			means = append(means, mean)
		}
	}
	return means
}

// sample returns short runs of pixels, along rows and columns by turns. The first cross the darkest
// and brightest spots, so that small objects on a wide ground are not missed.
func (p *picture) sample(random *rand.Rand) (values []float64, lengths []int) {
	const runs, runLength = 512, 48
	var centres []int
	for _, plane := range p.planes {
		darkest, brightest := p.tame(plane)
		centres = append(centres, darkest, darkest, brightest, brightest)
	}
	for len(centres) < runs {
		centres = append(centres, random.IntN(p.width*p.height))
	}
	for run, centre := range centres {
		at, size, step := centre%p.width, p.width, 1
		if run%2 == 1 {
			at, size, step = centre/p.width, p.height, p.width
		}
		from, to := max(at-runLength/2, 0), min(at+runLength/2, size)
		for i := from; i < to; i++ {
			for _, plane := range p.planes {
				values = append(values, float64(plane[centre+(i-at)*step]))
			}
		}
		lengths = append(lengths, to-from)
	}
	return values, lengths
}
