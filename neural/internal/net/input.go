package net

import (
	"math"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
)

// Rows is what a network takes in: numbers with NaN for a missing one, or else symbols with -1.
type Rows struct {
	Values  []float64
	Symbols []int32
	// Forget is the chance that training hides each symbol, so that it learns what to do about unknown ones.
	Forget []float64
}

const embedded = 32 // numbers stand for a symbol

// input sets each row beside its context, standardised or embedded.
type input struct {
	parameters // of the missing symbol, and then of each
	net        *Net
	x          block
	looked     []lookup
	shared     []float64
}

// lookup is a place in the input matrix, and the weights that were copied there.
type lookup struct{ place, weights int }

func newInput(n *Net, l *ledger) *input {
	if n.Symbols == 0 {
		return &input{net: n}
	}
	return &input{net: n, parameters: l.take((1+n.Symbols)*embedded, 0.1)}
}

func (in *input) each() int {
	if in.net.Symbols > 0 {
		return embedded
	}
	return in.net.Columns
}

func (in *input) width() int { return in.each() * (1 + 2*in.net.Context) }

func (in *input) forward(rows Rows, b *Batch) *block {
	in.x.resize(in.width(), b.cells())
	wipe(in.x.Matrix)
	in.looked = in.looked[:0]
	for lane, p := range b.Pieces {
		stride := float64(in.net.Stride)
		if b.noise > 0 {
			stride *= math.Exp(paceSpread * b.rng.NormFloat64())
		}
		for slot := range 1 + 2*in.net.Context {
			offset := int(math.Round(float64(slot-in.net.Context) * stride))
			for step := range p.Len() {
				row := min(max(int(p.From)+step+offset, int(p.First)), int(p.End)-1)
				if place := slot*in.each()*in.x.Stride + b.Cell(lane, step); in.net.Symbols > 0 {
					in.embed(place, rows, row, b)
				} else {
					in.standardise(place, rows.Values[row*in.net.Columns:][:in.net.Columns])
				}
			}
		}
	}
	if b.noise > 0 {
		in.distort(b)
	}
	return &in.x
}

// With noise, training also varies the stride of a context, and hides some of its rows.
const paceSpread, hiddenShare = 0.15, 0.15

// distort adds noise to each standardised number, and as much again that all rows of a context share.
func (in *input) distort(b *Batch) {
	columns := in.net.Columns
	in.shared = slices.Grow(in.shared[:0], columns)[:columns]
	for cell := range in.x.Cols {
		for c := range in.shared {
			in.shared[c] = b.rng.NormFloat64()
		}
		for unit := 0; unit < in.x.Rows; unit += columns {
			hidden := in.net.Context > 0 && b.rng.Float64() < hiddenShare
			for c, shared := range in.shared {
				if x := &in.x.Values[(unit+c)*in.x.Stride+cell]; hidden {
					*x = 0
				} else {
					*x += b.noise * (shared + b.rng.NormFloat64())
				}
			}
		}
	}
}

func (in *input) standardise(place int, row []float64) {
	const farthest = 100 // an outlier must not swamp a recurrent state
	for c, v := range row {
		z := (v - in.net.Means[c]) / in.net.Scales[c]
		if !(math.Abs(z) < farthest) {
			if z = math.Copysign(farthest, z); math.IsNaN(v) {
				z = 0
			}
		}
		in.x.Values[place+c*in.x.Stride] = z
	}
}

func (in *input) embed(place int, rows Rows, row int, b *Batch) {
	symbol := int(rows.Symbols[row])
	if b.rng != nil && symbol >= 0 && b.rng.Float64() < rows.Forget[symbol] {
		symbol = -1
	}
	in.looked = append(in.looked, lookup{place, (1 + symbol) * embedded})
	for c, w := range in.weights[(1+symbol)*embedded:][:embedded] {
		in.x.Values[place+c*in.x.Stride] = w
	}
}

func (in *input) backward(dx kernel.Matrix) {
	for _, l := range in.looked {
		for c := range embedded {
			in.gradient[l.weights+c] += dx.Values[l.place+c*dx.Stride]
		}
	}
}
