package vision

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/parallel"
	"github.com/gohmm/hmm/internal/trellis"
)

const (
	// stripLines is how many chains go through the trellis together. They fill a vector, and
	// more would spill out of the cache.
	stripLines = 8
	// leastLikelihood keeps the division in exchange defined. It changes no label: four neighbours
	// at maxSmoothness outweigh only a likelihood above 1e-14.
	leastLikelihood = 1e-20
)

// A grid is the chains of all rows and columns, and the messages between them.
type grid struct {
	*appearance
	chain *trellis.Chain
	// messages has a value for each pixel and state. Columns leave there what they know of a pixel
	// from the others in its column. Rows do the same, but include the pixel's own likelihood.
	messages []float32
	labels   []uint8 // the likeliest states, as of the last sweep of the rows
	workers  []strip
}

func newGrid(a *appearance, o Options) *grid {
	var edges []trellis.Edge
	for from := range int32(a.states) {
		for to := range int32(a.states) {
			edge := trellis.Edge{From: from, To: to, Weight: 1}
			if from != to {
				edge.Weight = math.Exp(-o.Smoothness)
			}
			edges = append(edges, edge)
		}
	}
	return &grid{
		appearance: a,
		chain:      trellis.NewChain(slices.Repeat([]float64{1}, a.states), nil, edges),
		messages:   slices.Repeat([]float32{1}, a.width*a.height*a.states),
		labels:     make([]uint8, a.width*a.height),
		workers:    make([]strip, o.Workers),
	}
}

// settle lets rows and columns take turns, and learns the appearance from their beliefs, until
// hardly a label changes.
func (g *grid) settle(ctx context.Context, local bool) error {
	const (
		mostRounds = 8
		settled    = 0.002 // of the pixels
	)
	for round := 1; ; round++ {
		changed, err := g.sweepRows(ctx)
		if err != nil || round == mostRounds || round > 2 && float64(changed) < settled*float64(len(g.labels)) {
			return err
		}
		if round > 1 { // rows alone make streaks, which the colours would learn
			if err := g.update(local); err != nil {
				return err
			}
		}
		if err := g.sweepColumns(ctx); err != nil {
			return err
		}
	}
}

// A strip is one worker's memory for some neighbouring chains.
type strip struct {
	table, beliefs []float64
	keys           []int32
	scanner        *scanner
}

// evidence returns the table to fill, with a record of a value per state for each pixel.
func (s *strip) evidence(pixels, states int) []float64 {
	s.table = nums.Resize(s.table, (pixels+1)*states)
	for state := range states {
		s.table[state] = 1 // the trellis's record of a missing observation
	}
	return s.table[states:]
}

// smooth returns the beliefs of some chains, one after another. In the table, the chains' starts
// lie lineStride records apart, and their steps stepStride.
func (s *strip) smooth(ctx context.Context, g *grid, lines, length, lineStride, stepStride int) ([]float64, error) {
	ends := make([]int, lines)
	s.keys = nums.Resize(s.keys, lines*length)
	for line := range lines {
		keys := s.keys[line*length:][:length]
		for step := range keys {
			keys[step] = int32(line*lineStride + step*stepStride)
		}
		ends[line] = (line + 1) * length
	}
	s.beliefs = nums.Resize(s.beliefs, len(s.keys)*g.states)
	source := &trellis.Lookup{Table: trellis.NewTable(g.states, s.table), Keys: s.keys}
	_, err := trellis.Job{Chain: g.chain, Source: source, Ends: ends}.Smooth(ctx, s.beliefs)
	return s.beliefs, err
}

// inStrips shares out so many lines, in strips of a size.
func (g *grid) inStrips(lines, size int, do func(s *strip, first, count int) error) error {
	errs := make([]error, (lines+size-1)/size)
	parallel.For(len(errs), len(g.workers), func(worker, i int) {
		errs[i] = do(&g.workers[worker], i*size, min(size, lines-i*size))
	})
	return cmp.Or(errs...)
}

// sweepRows also gathers what the appearance learns from, and tells how many labels changed.
func (g *grid) sweepRows(ctx context.Context) (int, error) {
	var changed atomic.Int64
	wholeCells := max(stripLines/g.cell, 1) * g.cell
	err := g.inStrips(g.height, wholeCells, func(s *strip, top, rows int) error {
		if s.scanner == nil {
			s.scanner = g.newScanner()
		}
		n, size := g.states, g.width*g.states
		evidence, messages := s.evidence(rows*g.width, n), g.messages[top*size:][:rows*size]
		for row := range rows {
			likelihoods := s.scanner.likelihoods(top + row)
			for state := range n {
				at := row*size + state
				for _, likelihood := range likelihoods.Row(state)[:g.width] {
					evidence[at] = (likelihood + leastLikelihood) * float64(messages[at])
					at += n
				}
			}
		}
		beliefs, err := s.smooth(ctx, g, rows, g.width, g.width, 1)
		if err != nil {
			return err
		}
		changed.Add(chooseStates(g.labels[top*g.width:][:rows*g.width], beliefs, n))
		for row := range rows {
			s.scanner.gather(top+row, beliefs[row*size:][:size])
		}
		exchange(messages, beliefs, n, n)
		return nil
	})
	return int(changed.Load()), err
}

func (g *grid) sweepColumns(ctx context.Context) error {
	return g.inStrips(g.width, stripLines, func(s *strip, left, columns int) error {
		n := g.states
		evidence, size := s.evidence(columns*g.height, n), columns*n
		across := func(y int) []float32 { return g.messages[(y*g.width+left)*n:][:size] }
		for y := range g.height {
			records := evidence[y*size:][:size]
			for i, message := range across(y) {
				records[i] = float64(message)
			}
		}
		beliefs, err := s.smooth(ctx, g, columns, g.height, 1, columns)
		if err != nil {
			return err
		}
		for y := range g.height {
			exchange(across(y), beliefs[y*n:], n, g.height*n)
		}
		return nil
	})
}

// exchange replaces the messages that some pixels' chains received by those that they send: their
// beliefs, which lie a stride apart, without what the other direction told them.
func exchange(messages []float32, beliefs []float64, states, stride int) {
	for from, at := 0, 0; from < len(messages); from, at = from+states, at+stride {
		message, belief, total := messages[from:][:states], beliefs[at:][:states], float32(0)
		for state, told := range message {
			news := float32(belief[state]) / told
			message[state], total = news, total+news
		}
		scale := 1 / total
		for state := range message {
			message[state] *= scale
		}
	}
}

func chooseStates(labels []uint8, beliefs []float64, states int) (changed int64) {
	for i := range labels {
		belief, best := beliefs[i*states:][:states], 0
		for state, p := range belief {
			if p > belief[best] {
				best = state
			}
		}
		if labels[i] != uint8(best) {
			labels[i] = uint8(best)
			changed++
		}
	}
	return changed
}
