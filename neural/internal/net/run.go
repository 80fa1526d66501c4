package net

import (
	"slices"
	"sync"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/parallel"
)

// Runner runs a network whose weights no longer change. Goroutines may share it.
type Runner struct {
	*Net
	passes sync.Pool
}

// NewRunner returns a Runner.
func NewRunner(n *Net) *Runner {
	return &Runner{Net: n, passes: sync.Pool{New: func() any { return newPass(n, &ledger{weights: n.Weights}) }}}
}

// Run gives Width outputs for each row of some pieces, which must lie end to end.
func (r *Runner) Run(rows Rows, wanted []Piece, workers int) []float64 {
	return r.gather(wanted, r.Width(), workers, func(p *pass, b *Batch) kernel.Matrix { return p.forward(rows, b) })
}

// RunHidden is Run for the Features units of the last hidden layer.
func (r *Runner) RunHidden(rows Rows, wanted []Piece, workers int) []float64 {
	return r.gather(wanted, r.Features(), workers, func(p *pass, b *Batch) kernel.Matrix { return p.hidden(rows, b).Matrix })
}

// window is a piece that is run for the sake of its rows [from, to).
type window struct {
	Piece
	from, to int32
}

// windows covers a piece. Those of a sequential network overlap, so that each row has at least
// a quarter of the span on either side. They depend on the sequence, and not on the piece.
func (s Shape) windows(dst []window, p Piece) []window {
	span, hop := int32(s.Span), int32(s.Span/2)
	switch {
	case !s.Sequential():
		span, hop = 1, 1
	case p.End-p.First <= span:
		hop = span
	}
	for from := p.From - (p.From-p.First)%hop; from < p.To; from += hop {
		begin := max(min(from-(span-hop)/2, p.End-span), p.First)
		dst = append(dst, window{Piece{begin, min(begin+span, p.End), p.First, p.End}, max(from, p.From), min(from+hop, p.To)})
	}
	return dst
}

func (r *Runner) gather(wanted []Piece, width, workers int, run func(*pass, *Batch) kernel.Matrix) []float64 {
	var windows []window
	for _, p := range wanted {
		windows = r.windows(windows, p)
	}
	lanes := 128
	if r.Sequential() {
		lanes = 16
		slices.SortStableFunc(windows, func(a, b window) int { return a.Len() - b.Len() })
	}
	origin, groups := wanted[0].From, slices.Collect(slices.Chunk(windows, lanes))
	results := make([]float64, int(wanted[len(wanted)-1].To-origin)*width)
	parallel.For(len(groups), parallel.Workers(workers), func(_, job int) {
		p, pieces := r.passes.Get().(*pass), make([]Piece, len(groups[job]))
		defer r.passes.Put(p)
		for i, w := range groups[job] {
			pieces[i] = w.Piece
		}
		b := newBatch(pieces, nil)
		y := run(p, b)
		for i, w := range groups[job] {
			for row := w.from; row < w.to; row++ {
				b.Read(results[int(row-origin)*width:][:width], y, i, int(row-w.From))
			}
		}
	})
	return results
}

// Read copies one step of one piece out of a matrix.
func (b *Batch) Read(dst []float64, m kernel.Matrix, piece, step int) {
	column := m.Values[b.Cell(piece, step):]
	for i := range dst {
		dst[i] = column[i*m.Stride]
	}
}

// Write is the reverse of Read.
func (b *Batch) Write(m kernel.Matrix, piece, step int, values []float64) {
	column := m.Values[b.Cell(piece, step):]
	for i, v := range values {
		column[i*m.Stride] = v
	}
}
