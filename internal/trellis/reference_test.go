package trellis

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
)

// problem is a random chain and scores, in a form that the textbook recursions can use.
type problem struct {
	start, end []float64
	edges      []Edge
	scores     [][]float64 // logarithms, by key
	keys       []int32
	ends       []int
}

type shape struct {
	name   string
	weight func(rng *rand.Rand, from, to, n int) float64
}

func only(allowed bool, weight float64) float64 {
	if allowed {
		return weight
	}
	return 0
}

var shapes = []shape{
	{"dense", func(r *rand.Rand, _, _, _ int) float64 { return 0.5 + r.Float64() }},
	{"sticky", func(r *rand.Rand, i, j, n int) float64 { return r.Float64() + only(i == j, 30*float64(n)) }},
	{"tiny", func(r *rand.Rand, i, j, _ int) float64 { return math.Pow(10, -only(i != j, 322*r.Float64())) }},
	{"holes", func(r *rand.Rand, i, j, _ int) float64 { return only(i == j || r.IntN(3) > 0, r.Float64()) }},
	{"sparse", func(r *rand.Rand, i, j, n int) float64 { return only(j == (i+1)%n || r.IntN(n) < 2, r.Float64()) }},
	{"left to right", func(r *rand.Rand, i, j, _ int) float64 { return only(j >= i && j <= i+2, r.Float64()) }},
	{"periodic", func(_ *rand.Rand, i, j, n int) float64 { return only(j == (i+1)%n, 1) }},
	{"never switching", func(_ *rand.Rand, i, j, _ int) float64 { return only(i == j, 1) }},
}

func newProblem(rng *rand.Rand, s shape, n int, lengths []int) *problem {
	p := &problem{start: make([]float64, n)}
	for i := range n {
		p.start[i] = only(i == 0 || rng.IntN(4) > 0, rng.Float64())
		row, sum := make([]float64, n), 0.0
		for j := range row {
			row[j] = s.weight(rng, i, j, n)
			sum += row[j]
		}
		for j, w := range row {
			if w/sum > 0 {
				p.edges = append(p.edges, Edge{From: int32(i), To: int32(j), Weight: w / sum})
			}
		}
	}
	if rng.IntN(3) == 0 {
		for range n {
			p.end = append(p.end, math.Pow(rng.Float64(), 100))
		}
	}

	const keys = 11
	spread := []float64{0.3, 3, 3, 60, 700}[rng.IntN(5)]
	p.scores = [][]float64{make([]float64, n)} // missing
	for range keys {
		row := make([]float64, n)
		for i := range row {
			row[i] = -spread * rng.Float64()
		}
		p.scores = append(p.scores, row)
	}
	for _, length := range lengths {
		for end := len(p.keys) + length; len(p.keys) < end; {
			run := 1
			if rng.IntN(100) == 0 { // such as a long gap, across which nothing is forgotten
				run = rng.IntN(40)
			}
			p.keys = append(p.keys, slices.Repeat([]int32{rng.Int32N(keys+1) - 1}, min(run, end-len(p.keys)))...)
		}
		p.ends = append(p.ends, len(p.keys))
	}
	return p
}

func (p *problem) job(computed bool) Job {
	j := Job{Chain: NewChain(p.start, p.end, p.edges), Source: Compute(p), Ends: p.ends}
	if !computed {
		table := slices.Concat(p.scores...)
		for i, score := range table {
			table[i] = math.Exp(score)
		}
		j.Source = &Lookup{NewTable(len(p.start), table), p.keys}
	}
	return j
}

func (p *problem) NewScorer() Scorer { return p }
func (p *problem) Close()            {}

func (p *problem) Score(dst kernel.Matrix, w *Window) {
	for cell, row := range w.Rows() {
		for i, score := range p.scores[p.keys[row]+1] {
			dst.Row(i)[cell] = score
		}
	}
}

func (p *problem) Learn(sums []float64, w *Window, weights kernel.Matrix) {
	for cell, row := range w.Rows() {
		for i := range weights.Rows {
			sums[int(p.keys[row]+1)*weights.Rows+i] += weights.Row(i)[cell]
		}
	}
}

func logAdd(a, b float64) float64 {
	if a < b {
		a, b = b, a
	}
	if math.IsInf(b, -1) {
		return a
	}
	return a + math.Log1p(math.Exp(b-a))
}

func logs(x []float64) []float64 {
	out := make([]float64, len(x))
	for i := range x {
		out[i] = kernel.Logarithm(x[i])
	}
	return out
}

type answer struct {
	logLiks, bestPaths, posteriors []float64
	counts                         *Counts
}

func (p *problem) logEnd() []float64 {
	if p.end == nil {
		return make([]float64, len(p.start))
	}
	return logs(p.end)
}

// forward is the textbook recursion in logarithms. It takes each step's largest value out,
// so that it keeps its own digits on long sequences.
func (p *problem) forward(keys []int32, add func(a, b float64) float64) (alphas [][]float64, scales []float64, total float64) {
	predicted := logs(p.start)
	for _, key := range keys {
		for i, score := range p.scores[key+1] {
			predicted[i] += score
		}
		scale := slices.Max(predicted)
		for i := range predicted {
			predicted[i] -= scale
		}
		alphas, scales, total = append(alphas, predicted), append(scales, scale), total+scale
		predicted = slices.Repeat([]float64{math.Inf(-1)}, len(predicted))
		for _, e := range p.edges {
			predicted[e.To] = add(predicted[e.To], alphas[len(alphas)-1][e.From]+kernel.Logarithm(e.Weight))
		}
	}
	last := math.Inf(-1)
	for i, end := range p.logEnd() {
		last = add(last, alphas[len(keys)-1][i]+end)
	}
	return alphas, append(scales, last), total + last
}

func (p *problem) textbook() answer {
	n := len(p.start)
	a := answer{posteriors: make([]float64, len(p.keys)*n), counts: NewCounts(NewChain(p.start, nil, p.edges), len(p.scores)*n)}
	from := 0
	for _, to := range p.ends {
		keys := p.keys[from:to]
		_, _, best := p.forward(keys, math.Max)
		alphas, scales, logLik := p.forward(keys, logAdd)
		a.logLiks, a.bestPaths = append(a.logLiks, logLik), append(a.bestPaths, best)
		beta := p.logEnd()
		for i := range beta {
			beta[i] -= scales[len(keys)]
		}
		for t := len(keys) - 1; t >= 0; t-- {
			for i := range n {
				posterior := math.Exp(alphas[t][i] + beta[i])
				a.posteriors[(from+t)*n+i] = posterior
				a.counts.Emission[int(keys[t]+1)*n+i] += posterior
				a.counts.Start[i] += only(t == 0, posterior)
			}
			earlier := slices.Repeat([]float64{math.Inf(-1)}, n)
			for k, e := range p.edges {
				onward := kernel.Logarithm(e.Weight) + p.scores[keys[t]+1][e.To] - scales[t] + beta[e.To]
				if earlier[e.From] = logAdd(earlier[e.From], onward); t > 0 {
					a.counts.Edges[k] += math.Exp(alphas[t-1][e.From] + onward)
				}
			}
			beta = earlier
		}
		from = to
	}
	return a
}

// pathScores gives the log-probability of each sequence together with its part of a path.
func (p *problem) pathScores(path []int32) (scores []float64) {
	weights := map[[2]int32]float64{}
	for _, e := range p.edges {
		weights[[2]int32{e.From, e.To}] = e.Weight
	}
	from := 0
	for _, to := range p.ends {
		score := kernel.Logarithm(p.start[path[from]]) + p.logEnd()[path[to-1]]
		for row := from; row < to; row++ {
			if score += p.scores[p.keys[row]+1][path[row]]; row > from {
				score += kernel.Logarithm(weights[[2]int32{path[row-1], path[row]}])
			}
		}
		scores, from = append(scores, score), to
	}
	return scores
}
