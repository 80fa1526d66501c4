package net

import (
	"math"

	"github.com/gohmm/hmm/internal/kernel"
)

// lstm is a bidirectional layer of long short-term memory.
type lstm struct {
	ways [2]*way
	y    block
}

// way is one direction. Its gates are, in order: input, forget, output and the new content.
type way struct {
	reversed         bool
	units            int
	input, recurrent *dense
	gates            kernel.Matrix // their values, which the way back replaces with the gradient of their sums
	previous         block         // the output of the step before
	kept, squashed   kernel.Matrix // the memory before a step, and the tanh of that after it
	memory, scratch  kernel.Matrix // of one step
}

func newLSTM(l *ledger, in, units int) *lstm {
	m := new(lstm)
	for i := range m.ways {
		w := &way{reversed: i == 1, units: units, input: newDense(l, in, 4*units, 1), recurrent: newDense(l, units, 4*units, 1)}
		for u := units; l.rng != nil && u < 2*units; u++ {
			w.input.weights[u*(1+in)] = 1 // it begins by remembering
		}
		m.ways[i] = w
	}
	return m
}

func (m *lstm) forward(x *block, b *Batch) *block {
	units := m.ways[0].units
	m.y.resize(2*units, x.Cols)
	for i, w := range m.ways {
		w.forward(rowsOf(m.y.Matrix, i*units, (i+1)*units), x, b)
	}
	return &m.y
}

func (m *lstm) backward(dy kernel.Matrix, b *Batch) kernel.Matrix {
	dx := m.ways[0].backward(rowsOf(dy, 0, dy.Rows/2), b)
	add(dx, m.ways[1].backward(rowsOf(dy, dy.Rows/2, dy.Rows), b))
	return dx
}

func (w *way) step(i int, b *Batch) int {
	if w.reversed {
		return b.steps - 1 - i
	}
	return i
}

func (w *way) gatesOf(unit, step int, b *Batch) (in, forget, out, content []float64) {
	g := b.at(w.gates, step)
	return g.Row(unit), g.Row(w.units + unit), g.Row(2*w.units + unit), g.Row(3*w.units + unit)
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
func tanh(x float64) float64    { return 2*sigmoid(2*x) - 1 }

func (w *way) forward(y kernel.Matrix, x *block, b *Batch) {
	w.gates = w.input.forward(x, b).Matrix
	w.previous.resize(w.units, x.Cols)
	w.kept.Resize(w.units, x.Cols)
	w.squashed.Resize(w.units, x.Cols)
	w.memory.Resize(w.units, b.lanes)
	w.scratch.Resize(4*w.units, b.lanes)
	wipe(w.previous.Matrix)
	wipe(w.memory)
	for i := range b.steps {
		step := w.step(i, b)
		if i > 0 {
			assign(b.at(w.previous.Matrix, step), b.at(y, w.step(i-1, b)))
		}
		kernel.Affine(w.scratch, b.at(w.previous.Matrix, step), w.recurrent.weights)
		add(b.at(w.gates, step), w.scratch)
		assign(b.at(w.kept, step), w.memory)
		for u := range w.units {
			in, forget, out, content := w.gatesOf(u, step, b)
			memory, squashed, output := w.memory.Row(u), b.at(w.squashed, step).Row(u), b.at(y, step).Row(u)
			for l := range memory {
				if l < len(b.Pieces) && step < b.Pieces[l].Len() {
					in[l], forget[l], out[l], content[l] = sigmoid(in[l]), sigmoid(forget[l]), sigmoid(out[l]), tanh(content[l])
				} else {
					in[l], forget[l], out[l], content[l] = 0, 0, 0, 0 // shut gates keep padding out, both ways
				}
				memory[l] = forget[l]*memory[l] + in[l]*content[l]
				squashed[l] = tanh(memory[l])
				output[l] = out[l] * squashed[l]
			}
		}
	}
}

func (w *way) backward(dy kernel.Matrix, b *Batch) kernel.Matrix {
	transposed, later := w.recurrent.transpose(), rowsOf(w.scratch, 0, w.units)
	wipe(later)
	wipe(w.memory)
	for i := b.steps - 1; i >= 0; i-- {
		step := w.step(i, b)
		add(later, b.at(dy, step))
		for u := range w.units {
			in, forget, out, content := w.gatesOf(u, step, b)
			dMemory, kept, squashed := w.memory.Row(u), b.at(w.kept, step).Row(u), b.at(w.squashed, step).Row(u)
			for l, dOutput := range later.Row(u) {
				d := dMemory[l] + dOutput*out[l]*(1-squashed[l]*squashed[l])
				dMemory[l] = d * forget[l]
				in[l], content[l] = d*content[l]*in[l]*(1-in[l]), d*in[l]*(1-content[l]*content[l])
				forget[l] *= d * kept[l] * (1 - forget[l])
				out[l] *= dOutput * squashed[l] * (1 - out[l])
			}
		}
		kernel.Affine(later, b.at(w.gates, step), transposed)
	}
	w.recurrent.learn(&w.previous, w.gates)
	return w.input.backward(w.gates, b)
}
