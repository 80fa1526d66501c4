package net

import (
	"math"

	"github.com/gohmm/hmm/internal/kernel"
)

// block is a matrix below a row of ones, which makes a bias one more weight.
type block struct {
	kernel.Matrix
	withOnes kernel.Matrix
}

func (b *block) resize(rows, cols int) {
	b.withOnes.Resize(1+rows, cols)
	for cell := range cols {
		b.withOnes.Values[cell] = 1
	}
	b.Matrix = rowsOf(b.withOnes, 1, 1+rows)
}

func rowsOf(m kernel.Matrix, from, to int) kernel.Matrix {
	m.Values, m.Rows = m.Values[from*m.Stride:], to-from
	return m
}

func wipe(m kernel.Matrix) { clear(m.Values[:m.Rows*m.Stride]) }

func add(dst, x kernel.Matrix) {
	for i := range x.Rows {
		kernel.Add(dst.Row(i), x.Row(i))
	}
}

func assign(dst, x kernel.Matrix) {
	for i := range x.Rows {
		copy(dst.Row(i), x.Row(i))
	}
}

func join(dst *kernel.Matrix, upper, lower kernel.Matrix) {
	dst.Resize(upper.Rows+lower.Rows, upper.Cols)
	assign(*dst, upper)
	assign(rowsOf(*dst, upper.Rows, dst.Rows), lower)
}

// dense is a linear layer. Each unit has its bias and then its weights.
type dense struct {
	parameters
	in, out    int
	first      bool // nothing needs the gradient of its input
	transposed []float64
	x          *block
	y          block
	dx         kernel.Matrix
	dotter     kernel.Dotter
}

func newDense(l *ledger, in, out int, gain float64) *dense {
	return &dense{parameters: l.take(out*(1+in), gain/math.Sqrt(float64(in))), in: in, out: out}
}

func (d *dense) forward(x *block, _ *Batch) *block {
	d.x = x
	d.y.resize(d.out, x.Cols)
	kernel.Affine(d.y.Matrix, x.Matrix, d.weights)
	return &d.y
}

func (d *dense) backward(dy kernel.Matrix, _ *Batch) kernel.Matrix {
	if d.learn(d.x, dy); !d.first {
		d.dx.Resize(d.in, dy.Cols)
		kernel.Affine(d.dx, dy, d.transpose())
	}
	return d.dx
}

func (d *dense) learn(x *block, dy kernel.Matrix) {
	d.dotter.Add(d.gradient, dy.Strided(), x.withOnes.Strided(), dy.Cols/kernel.Width, false)
}

// transpose gives the parameters of the way back, which has no biases.
func (d *dense) transpose() []float64 {
	if d.transposed == nil {
		d.transposed = make([]float64, d.in*(1+d.out))
	}
	for i := range d.in {
		row := d.transposed[i*(1+d.out)+1:][:d.out]
		for o := range row {
			row[o] = d.weights[o*(1+d.in)+1+i]
		}
	}
	return d.transposed
}

// gate lets a unit through or not: by its sign if it rectifies and, in training, by chance (dropout).
type gate struct {
	rectify bool
	steady  bool // no dropout
	factors kernel.Matrix
}

func (g *gate) forward(x *block, b *Batch) *block {
	// Signs and draws are unpredictable, so they pick from a table and not between branches.
	table, signs := [2]float64{1, 0}, uint64(0)
	if g.rectify {
		signs = 1
	}
	drops := b.rng != nil && b.noise == 0 && !g.steady
	if drops {
		table[0] = 8.0 / 7
	}
	g.factors.Resize(x.Rows, x.Cols)
	for i := range x.Rows {
		row, factors, dropped := x.Row(i), g.factors.Row(i), uint64(0)
		for cell, v := range row {
			if cell%64 == 0 && drops {
				dropped = b.rng.Uint64() & b.rng.Uint64() & b.rng.Uint64() // one in eight
			}
			factors[cell] = table[(math.Float64bits(v)>>63&signs|dropped>>(cell&63))&1]
			row[cell] = v * factors[cell]
		}
	}
	return x
}

func (g *gate) backward(dy kernel.Matrix, _ *Batch) kernel.Matrix {
	for i := range dy.Rows {
		row := dy.Row(i)
		for cell, factor := range g.factors.Row(i) {
			row[cell] *= factor
		}
	}
	return dy
}
