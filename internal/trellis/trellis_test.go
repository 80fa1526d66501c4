package trellis

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// shrink makes small inputs take the routes that large ones do.
func shrink(t *testing.T, budget, margin int) {
	oldBudget, oldMargin, oldCycles := memoryBudget, shortMargin, leastTaskCycles
	memoryBudget, shortMargin, leastTaskCycles = budget, margin, 1000
	t.Cleanup(func() { memoryBudget, shortMargin, leastTaskCycles = oldBudget, oldMargin, oldCycles })
}

func near(t *testing.T, what string, got, want []float64) {
	t.Helper()
	for i := range want {
		if got[i] != want[i] && !(math.Abs(got[i]-want[i]) <= 1e-9*math.Max(1, math.Abs(want[i])/10)) {
			t.Fatalf("%s[%d] of %d: got %v, want %v", what, i, len(want), got[i], want[i])
		}
	}
}

type results struct {
	Scores, Best, Smoothed, Counted, Posteriors []float64
	Path                                        []int32
	Counts                                      *Counts
}

func solve(t *testing.T, p *problem, j Job) (r results) {
	t.Helper()
	var errs [4]error
	r.Path, r.Posteriors = make([]int32, len(p.keys)), make([]float64, len(p.keys)*len(p.start))
	r.Scores, errs[0] = j.Score(t.Context())
	r.Best, errs[1] = j.Decode(t.Context(), r.Path)
	r.Smoothed, errs[2] = j.Smooth(t.Context(), r.Posteriors)
	r.Counts, r.Counted, errs[3] = j.Count(t.Context(), len(p.scores)*len(p.start))
	if err := errors.Join(errs[:]...); err != nil {
		t.Fatal(err)
	}
	return r
}

func randomLengths(rng *rand.Rand, rows int) (lengths []int) {
	longest := []int{3, 20, rows / 10, rows, 3 * rows}[rng.IntN(5)]
	for left := rows; left > 0; left -= lengths[len(lengths)-1] {
		lengths = append(lengths, min(1+rng.IntN(longest), left))
	}
	return lengths
}

func TestEveryRouteAgreesWithTheTextbook(t *testing.T) {
	trials := 800
	if testing.Short() {
		trials = 96
	}
	for trial := range trials {
		rng, s := rand.New(rand.NewPCG(7, uint64(trial))), shapes[trial%len(shapes)]
		n := []int{1, 2, 3, 4, 5, 8, 9, 13, 17, 33}[rng.IntN(10)]
		t.Run(fmt.Sprintf("%d %s %d", trial, s.name, n), func(t *testing.T) {
			shrink(t, []int{2 << 10, 64 << 10, 64 << 20}[rng.IntN(3)], []int{1, 3, 10, 64}[rng.IntN(4)])
			p := newProblem(rng, s, n, randomLengths(rng, 30+rng.IntN(9000/(n+1))))
			j, want := p.job(rng.IntN(2) == 0), p.textbook()
			got := solve(t, p, j)
			for _, logLiks := range [][]float64{got.Scores, got.Smoothed, got.Counted} {
				near(t, "log-likelihood", logLiks, want.logLiks)
			}
			near(t, "best score", got.Best, want.bestPaths)
			near(t, "score of the path", p.pathScores(got.Path), want.bestPaths)
			near(t, "posterior", got.Posteriors, want.posteriors)
			near(t, "start count", got.Counts.Start, want.counts.Start)
			near(t, "edge count", got.Counts.Edges, want.counts.Edges)
			near(t, "emission count", got.Counts.Emission, want.counts.Emission)

			j.Workers = 3
			if !reflect.DeepEqual(solve(t, p, j), got) {
				t.Error("three workers give other bits than one")
			}
		})
	}
}

func TestStreamAgreesWithTheTextbook(t *testing.T) {
	shrink(t, 64<<20, 8)
	for trial := range 80 {
		rng := rand.New(rand.NewPCG(8, uint64(trial)))
		p := newProblem(rng, shapes[trial%len(shapes)], []int{2, 5, 30}[trial%3], []int{400})
		p.end = nil
		alphas, _, logLik := p.forward(p.keys, logAdd)

		one := *p
		one.keys = make([]int32, 1)
		j, single := p.job(trial%5 < 2), one.job(trial%5 < 2).Source
		s := NewStream(j.Chain)
		for row := 0; row < len(p.keys); row++ {
			if rng.IntN(40) == 0 {
				to := min(row+1+rng.IntN(200), len(p.keys))
				s.Advance(j.Source, 0, row, to, 2)
				row = to - 1
				continue
			}
			one.keys[0] = p.keys[row]
			want, sum := make([]float64, len(p.start)), math.Inf(-1)
			for _, alpha := range alphas[row] {
				sum = logAdd(sum, alpha)
			}
			for i, alpha := range alphas[row] {
				want[i] = math.Exp(alpha - sum)
			}
			near(t, fmt.Sprint("trial ", trial, " belief at ", row), s.Step(single), want)
		}
		near(t, "log-likelihood", []float64{s.LogProb()}, []float64{logLik})
	}
}

func TestImpossibleRowIsFoundOnEveryRoute(t *testing.T) {
	shrink(t, 16<<10, 8)
	for trial := range 64 {
		rng := rand.New(rand.NewPCG(9, uint64(trial)))
		p := newProblem(rng, shapes[trial%len(shapes)], 3, randomLengths(rng, 900))
		want := p.textbook().logLiks
		row := rng.IntN(len(p.keys))
		p.scores = append(p.scores, slices.Repeat([]float64{math.Inf(-1)}, 3))
		p.keys[row] = int32(len(p.scores) - 2)
		sequence, _ := slices.BinarySearch(p.ends, row+1)
		want[sequence] = math.Inf(-1)

		j := p.job(rng.IntN(2) == 0)
		got, err := j.Score(t.Context())
		if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-11, 1e-9)); err != nil || diff != "" {
			t.Fatalf("trial %d: %v %s", trial, err, diff)
		}
		_, decoding := j.Decode(t.Context(), make([]int32, len(p.keys)))
		_, smoothing := j.Smooth(t.Context(), make([]float64, 3*len(p.keys)))
		if !errors.Is(decoding, ErrImpossible) || !errors.Is(smoothing, ErrImpossible) {
			t.Errorf("trial %d: got %v and %v", trial, decoding, smoothing)
		}
		if found := j.FirstImpossible(sequence); found != row {
			t.Errorf("trial %d: found row %d, want %d", trial, found, row)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p := newProblem(rand.New(rand.NewPCG(1, 1)), shapes[0], 3, []int{50})
	if _, _, err := p.job(false).Count(ctx, 3*len(p.scores)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
