package acoustic

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/parallel"
)

// A Lesson is the recordings of one transcript.
type Lesson struct {
	Graph  *Graph      // the ways to say it
	Rough  []int32     // the states of one of them, without pauses, for the first guess
	Powers [][]float64 // each recording's frames from a filterbank; none is too short for Graph
	Copies int         // distorted copies to make of each
}

// Options say how to train.
type Options struct {
	States     int
	Components int // the most Gaussians in a state
	Rounds     int // of alignment with one Gaussian in each state
	Seed       uint64
	Workers    int
}

// trainer holds every frame, end to end: the recordings, lesson by lesson, then their distorted
// copies, then noise. Only the recordings are aligned; a copy follows its original.
type trainer struct {
	Options
	Model
	ctx      context.Context
	batches  []batch
	features []float64
	floors   []float64 // of variances
	states   []int32   // of the recordings' frames
	origins  []int32   // for each later frame, the one of the recordings that it follows, or -1 for silence
}

// batch is some recordings of one lesson.
type batch struct {
	Lesson
	first int   // frame
	ends  []int // of each recording, from first
}

// Train learns a model by Viterbi training, from a flat start. The result does not depend on Workers.
func Train(ctx context.Context, lessons []Lesson, o Options) (*Model, error) {
	t := &trainer{Options: o, ctx: ctx}
	t.mixtures, t.stay = make([]emit.Emission, o.States), make([]float64, o.States)
	t.layOut(lessons)
	if err := t.extract(); err != nil {
		return nil, err
	}
	if err := t.setFloors(); err != nil {
		return nil, err
	}
	sizes := slices.Repeat([]int{1}, o.Rounds)
	for size := 2; size < o.Components; size *= 2 {
		sizes = append(sizes, size)
	}
	for _, size := range sizes {
		if err := t.fit(size); err != nil {
			return nil, err
		}
		if err := t.align(); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(t.setFloors(), t.fit(o.Components)); err != nil {
		return nil, err
	}
	m := t.Model // a copy lets the frames be freed
	return &m, nil
}

// Each is parallel.Try for work that stops when ctx ends.
func Each(ctx context.Context, workers, n int, work func(i int) error) error {
	return parallel.Try(n, workers, func(i int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return work(i)
	})
}

func (t *trainer) each(n int, work func(i int, w *workspace) error) error {
	return Each(t.ctx, t.Workers, n, func(i int) error {
		w := workspaces.Get().(*workspace)
		defer workspaces.Put(w)
		return work(i, w)
	})
}

func (t *trainer) layOut(lessons []Lesson) {
	for _, l := range lessons {
		// Recordings of like length waste the fewest lanes.
		sorted := slices.SortedStableFunc(slices.Values(l.Powers), func(a, b []float64) int { return len(a) - len(b) })
		for l.Powers = range slices.Chunk(sorted, 64) {
			b := batch{Lesson: l, first: len(t.states)}
			for _, power := range l.Powers {
				t.states = append(t.states, flatStart(power, l.Rough)...)
				b.ends = append(b.ends, len(t.states)-b.first)
			}
			t.batches = append(t.batches, b)
		}
	}
}

// extract makes the features of every frame.
func (t *trainer) extract() error {
	const backgrounds, backgroundFrames = 150, 25
	rng, recorded := rand.New(rand.NewPCG(t.Seed, 0)), len(t.states)
	plans, firsts := make([][][]int32, len(t.batches)), make([]int, len(t.batches))
	for i, b := range t.batches {
		firsts[i] = recorded + len(t.origins)
		for r, power := range b.Powers {
			for range b.Copies {
				origins := plan(rng, len(power)/bands)
				plans[i] = append(plans[i], origins)
				for _, origin := range origins {
					if origin >= 0 {
						origin += int32(b.first + b.ends[r] - len(power)/bands)
					}
					t.origins = append(t.origins, origin)
				}
			}
		}
	}
	t.features = make([]float64, (recorded+len(t.origins))*dimensions, (recorded+len(t.origins)+backgrounds*backgroundFrames)*dimensions)
	noise := distorter{rng: rng}
	for range backgrounds {
		t.features = noise.background(t.features, backgroundFrames)
	}
	t.origins = append(t.origins, slices.Repeat([]int32{-1}, backgrounds*backgroundFrames)...)
	return Each(t.ctx, t.Workers, len(t.batches), func(i int) error {
		b, d := t.batches[i], distorter{rng: rand.New(rand.NewPCG(t.Seed, uint64(i+1))), copies: t.batches[i].Copies}
		plain, copies := t.features[b.first*dimensions:][:0], t.features[firsts[i]*dimensions:][:0]
		for r, power := range b.Powers {
			plain = d.cepstrum.Flush(d.cepstrum.Append(plain, power))
			for _, origins := range plans[i][r*b.Copies:][:b.Copies] {
				copies = d.distort(copies, power, origins)
			}
		}
		return nil
	})
}

// rowsByState lists the frames of each state.
func (t *trainer) rowsByState() [][]int32 {
	rows := make([][]int32, t.Options.States)
	for i, state := range t.states {
		rows[state] = append(rows[state], int32(i))
	}
	for i, origin := range t.origins {
		state := int32(Silence)
		if origin >= 0 {
			state = t.states[origin]
		}
		rows[state] = append(rows[state], int32(len(t.states)+i))
	}
	return rows
}

// setFloors keeps variances above a share of their mean within a state. So high a floor stops the
// model from relying on what is peculiar to its few speakers.
func (t *trainer) setFloors() error {
	const share, least = 0.6, 1e-6
	rows, variances, frames := t.rowsByState()[Silence+1:], make([][]float64, t.Options.States-1), 0
	err := t.each(len(rows), func(i int, w *workspace) error {
		e, err := w.fit(nil, 1, w.gather(t.features, rows[i]), nil)
		if err == nil {
			_, variances[i] = e.Moments(0)
		}
		return err
	})
	if err != nil {
		return err
	}
	t.floors = slices.Repeat([]float64{least}, dimensions)
	for i := range rows {
		frames += len(rows[i])
	}
	for i := range rows {
		floats.AddScaled(t.floors, share*float64(len(rows[i]))/float64(max(frames, 1)), variances[i])
	}
	return nil
}

// fit fits each state's mixture to its frames, after splitting it towards so many components.
func (t *trainer) fit(components int) error {
	const framesPerComponent, mostForSilence = 20, 16
	rows := t.rowsByState()
	t.timeStates()
	return t.each(len(rows), func(state int, w *workspace) (err error) {
		recorded, _ := slices.BinarySearch(rows[state], int32(len(t.states)))
		floors, size := t.floors, min(components, 1+recorded/framesPerComponent)
		if state == Silence {
			size = min(4*min(components, mostForSilence), mostForSilence)
			// Silence must stay sharp, or a word that ends in quiet would explain a pause as well.
			floors = floats.ScaleTo(make([]float64, dimensions), 0.2, floors)
		}
		t.mixtures[state], err = w.fit(t.mixtures[state], size, w.gather(t.features, rows[state]), floors)
		return err
	})
}

// timeStates estimates the chance of staying in each state.
func (t *trainer) timeStates() {
	frames, visits := make([]float64, len(t.stay)), make([]float64, len(t.stay))
	for i, state := range t.states {
		if frames[state]++; i == 0 || state != t.states[i-1] {
			visits[state]++
		}
	}
	for state := range t.stay {
		t.stay[state] = 1 - (visits[state]+2)/(frames[state]+5)
	}
}

func (t *trainer) align() error {
	moves := t.Moves()
	return Each(t.ctx, t.Workers, len(t.batches), func(i int) error {
		b := t.batches[i]
		frames := b.ends[len(b.ends)-1]
		_, err := align(t.ctx, b.Graph, t.mixtures, moves, t.features[b.first*dimensions:][:frames*dimensions], b.ends, t.states[b.first:][:frames])
		return err
	})
}
