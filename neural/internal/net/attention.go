package net

import (
	"math"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
)

const (
	heads    = 4
	headSize = 8
	attended = heads * headSize

	sharpness    = 0.35 // about 1/√headSize
	distanceGain = 10   // lets the few weights of distances move as far as they need to
)

type vector [headSize]float64

func (v *vector) dot(w *vector) float64 {
	return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] + v[3]*w[3] + (v[4]*w[4] + v[5]*w[5] + v[6]*w[6] + v[7]*w[7])
}

func (v *vector) add(factor float64, w *vector) {
	for i := range v {
		v[i] += factor * w[i]
	}
}

// attention passes its input on, followed by what each head finds in the piece. A head weighs a row
// by its content and its distance, and may also attend to nothing.
type attention struct {
	project   *dense // to queries, keys and values
	distances parameters
	span      int
	shares    []float64 // for each piece, head, row that looks and row that is seen

	y          block
	dProjected kernel.Matrix
	vectors    [7][]vector // of one head on one piece
}

func newAttention(l *ledger, in, span int) *attention {
	a := &attention{project: newDense(l, in, 3*attended, 1), distances: l.take(heads*2*span, 0), span: span}
	for i := 0; l.rng != nil && i < len(a.distances.weights); i++ {
		// Heads begin with a taste for near rows, each half as strong as the last.
		a.distances.weights[i] = -math.Ldexp(math.Abs(float64(i%(2*span)-span)), -1-i/(2*span)) / distanceGain
	}
	return a
}

// load copies a head's part of a piece, from the matrix's group of rows, into a slot.
func (a *attention) load(slot int, m kernel.Matrix, group, head, piece int, b *Batch) []vector {
	vectors := a.blank(slot, b.Pieces[piece].Len())
	for c := range headSize {
		row := m.Row(group*attended + head*headSize + c)
		for step := range vectors {
			vectors[step][c] = row[b.Cell(piece, step)]
		}
	}
	return vectors
}

func (a *attention) blank(slot, steps int) []vector {
	a.vectors[slot] = append(a.vectors[slot][:0], make([]vector, steps)...)
	return a.vectors[slot]
}

func store(m kernel.Matrix, group, head, piece int, b *Batch, vectors []vector) {
	for c := range headSize {
		row := m.Row(group*attended + head*headSize + c)
		for step := range vectors {
			row[b.Cell(piece, step)] = vectors[step][c]
		}
	}
}

func (a *attention) projected(head, piece int, b *Batch) (queries, keys, values []vector) {
	m := a.project.y.Matrix
	return a.load(0, m, 0, head, piece, b), a.load(1, m, 1, head, piece, b), a.load(2, m, 2, head, piece, b)
}

func (a *attention) sharesOf(head, piece, step int, b *Batch) []float64 {
	return a.shares[((piece*heads+head)*b.steps+step)*b.steps:][:b.Pieces[piece].Len()]
}

// origin is the index of the weight for the distance from a step to the first.
func (a *attention) origin(head, step int) int { return (2*head+1)*a.span - step }

func (a *attention) forward(x *block, b *Batch) *block {
	a.project.forward(x, b)
	a.y.resize(x.Rows+attended, x.Cols)
	assign(a.y.Matrix, x.Matrix)
	found, size := rowsOf(a.y.Matrix, x.Rows, a.y.Rows), len(b.Pieces)*heads*b.steps*b.steps
	wipe(found)
	a.shares = slices.Grow(a.shares[:0], size)[:size]
	for job := range len(b.Pieces) * heads {
		piece, head := job/heads, job%heads
		queries, keys, values := a.projected(head, piece, b)
		sums := a.blank(3, len(queries))
		for step := range queries {
			shares, distances, top := a.sharesOf(head, piece, step, b), a.distances.weights[a.origin(head, step):], 0.0
			for seen := range shares {
				shares[seen] = sharpness*queries[step].dot(&keys[seen]) + distanceGain*distances[seen]
				top = max(top, shares[seen])
			}
			total := math.Exp(-top) // of nothing, whose score is 0
			for seen, score := range shares {
				shares[seen] = math.Exp(score - top)
				total += shares[seen]
			}
			for seen := range shares {
				shares[seen] /= total
				sums[step].add(shares[seen], &values[seen])
			}
		}
		store(found, 0, head, piece, b, sums)
	}
	return &a.y
}

func (a *attention) backward(dy kernel.Matrix, b *Batch) kernel.Matrix {
	in := a.project.in
	a.dProjected.Resize(3*attended, dy.Cols)
	wipe(a.dProjected)
	for job := range len(b.Pieces) * heads {
		piece, head := job/heads, job%heads
		queries, keys, values := a.projected(head, piece, b)
		dSums := a.load(3, rowsOf(dy, in, dy.Rows), 0, head, piece, b)
		sums := a.load(4, rowsOf(a.y.Matrix, in, a.y.Rows), 0, head, piece, b)
		dKeys, dValues := a.blank(5, len(queries)), a.blank(6, len(queries))
		for step := range queries {
			var dQuery vector
			mean, dDistances := dSums[step].dot(&sums[step]), a.distances.gradient[a.origin(head, step):]
			for seen, share := range a.sharesOf(head, piece, step, b) {
				dScore := share * (dSums[step].dot(&values[seen]) - mean)
				dDistances[seen] += distanceGain * dScore
				dQuery.add(sharpness*dScore, &keys[seen])
				dKeys[seen].add(sharpness*dScore, &queries[step])
				dValues[seen].add(share, &dSums[step])
			}
			queries[step] = dQuery
		}
		for group, gradient := range [][]vector{queries, dKeys, dValues} {
			store(a.dProjected, group, head, piece, b, gradient)
		}
	}
	dx := a.project.backward(a.dProjected, b)
	add(dx, rowsOf(dy, 0, in))
	return dx
}
