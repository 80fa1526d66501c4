package trellis

import (
	"math"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
)

// safePrediction is the least that a scaled sweep may predict for any state. Underflow loses
// under 2^-1022 per operation, which is then negligible in every prediction, and so in all that
// follows from them. The backward pass reuses the forward scales, which keeps its values under
// 1/safePrediction; so it can neither overflow nor lose anything that counts.
const safePrediction = 0x1p-400

// size is the sum of a lane's values, mant × 2^exp, in the scale of the tile.
type size struct{ mant, exp float64 }

// mark is what the forward pass notes about a lane.
type mark struct {
	atCut size  // of the prediction for step to
	atEnd size  // of the last step, with the end weights if the sequence ends there
	last  int32 // Viterbi: the best state of the last step
}

// forward sets each lane's logProb and the forward half of its seams. With keep, it leaves what
// the way back needs. It returns false if scaled probabilities turn out not to be enough.
func (t *tile) forward(keep bool) bool {
	t.begin(keep)
	s, span, keyed := &t.sweep, t.windowSteps(), t.keyed()
	if s.Keys = nil; keyed != nil {
		s.Scores, s.KeyStride = keyed.Table.in(t.arithmetic), t.chain.states
	}
	event := t.nextEvent(0)
	for first := 0; first < t.steps; first += span {
		w := t.look(first, min(span, t.steps-first), span*min((t.steps-first-1)/span, 1))
		var scores kernel.Wide
		var shifts []float64
		if keyed == nil {
			scores, shifts = t.source.scores(t, w)
		}
		for step := first; step < first+w.size; {
			s.Steps = min(event, first+w.size) - step
			if keyed == nil {
				s.Scores = scores.From((step - first) * s.Groups * s.CellStride)
			} else {
				s.Keys = keyed.keysFrom(t, step)
			}
			t.advance(step, keep)
			if shifts != nil {
				t.addShifts(shifts[(step-first)*w.width:], s.Steps)
			}
			if t.arithmetic == scaled && t.underflowed() {
				return false
			}
			if step += s.Steps; step == event {
				if !t.arrive(step) {
					return false
				}
				event = t.nextEvent(step)
			}
		}
	}
	kernel.Log(t.masses[:kernel.Pad(len(t.lanes))])
	for l := range t.lanes {
		t.lanes[l].logProb += t.masses[l]
	}
	return true
}

func (t *tile) underflowed() bool {
	return slices.ContainsFunc(t.low[:t.sweep.Groups*kernel.Width], func(p float64) bool { return p < safePrediction })
}

// begin makes room, and loads each lane's first prediction.
func (t *tile) begin(keep bool) {
	s, frames := &t.sweep, 1
	s.Matrix, s.FrameStride = *t.chain.matrix(t.layout, t.arithmetic, false), 0
	if t.arithmetic == maxPlus {
		if frames = t.windowSteps(); keep {
			frames = t.steps
		}
		t.pointers, frames = resize(t.pointers, frames*t.frame), 1
	} else if keep {
		frames, s.FrameStride = t.steps, t.frame
	}
	t.reserve(&t.alpha, frames*t.frame+2*kernel.Width)
	if t.keepsEmitted() {
		t.reserve(&t.emitted, frames*t.frame)
	}
	t.reserve(&t.carry, t.frame)
	_, s.Tame = t.source.(*Lookup) // the logarithm of a float64 is never below -745
	s.Carry, s.Total, s.Peak, s.Low = t.carry, t.total, t.peak, t.low
	for l := range s.Groups * kernel.Width {
		t.total[l], t.shift[l], t.peak[l], t.low[l], t.masses[l] = 0, 0, 1, 1, 1
	}

	if t.arithmetic != scaled {
		t.chain.convert()
	}
	switch c := t.chain; t.arithmetic {
	case scaled:
		t.spread(t.carry.Mant, c.start.plain, 0)
	case wide:
		t.spread(t.carry.Mant, c.start.wide.Mant, 1)
		t.spread(t.carry.Exp, c.start.wide.Exp, math.Inf(-1))
	case maxPlus:
		t.spread(t.carry.Exp, c.start.logs, math.Inf(-1))
	}
	for l := range t.lanes {
		if before := t.lanes[l].before; before != nil {
			t.resume(l, before)
		}
	}
}

// keepsEmitted is false where the way back reads the same scores from a table.
func (t *tile) keepsEmitted() bool { return t.arithmetic != wide || t.keyed() == nil }

// spread gives every lane of a frame the same value for each state.
func (t *tile) spread(frame, values []float64, padding float64) {
	if t.layout == kernel.Row {
		fill(frame[copy(frame, values):], padding)
		return
	}
	for i, x := range values {
		*(*[kernel.Width]float64)(frame[i*kernel.Width:]) = [kernel.Width]float64{x, x, x, x, x, x, x, x}
	}
	for group := len(values) * kernel.Width; group < len(frame); group *= 2 {
		copy(frame[group:], frame[:group])
	}
}

// resume starts a lane from what it has been told, or else with all states alike.
func (t *tile) resume(l int, before *seam) {
	for i := range t.chain.states {
		mant, exp, at := 1.0, 0.0, t.place(l)+i*t.stateGap
		if before.toldForward {
			mant, exp = before.assumed.Mant[i], before.assumed.Exp[i]
		}
		if t.arithmetic == maxPlus {
			t.carry.Exp[at] = exp
		} else {
			t.set(&t.carry, at, mant, exp)
		}
	}
}

// advance runs the sweep's steps, the first of which is the given one.
func (t *tile) advance(step int, keep bool) {
	s := &t.sweep
	s.Alpha, s.Emitted = t.alpha.From(step*s.FrameStride), t.emitted.From(step*s.FrameStride)
	switch t.arithmetic {
	case scaled:
		kernel.Forward(s)
	case wide:
		kernel.ForwardWide(s)
	case maxPlus:
		if s.Pointers = t.pointers; keep {
			s.Pointers = t.pointers[step*t.frame:]
		}
		kernel.Viterbi(s)
	}
}

func (t *tile) addShifts(shifts []float64, steps int) {
	width := t.window.width
	kernel.AddRows(t.shift, kernel.Matrix{Values: shifts, Rows: steps, Cols: width, Stride: width})
}

// nextEvent is the first step after the given one at which a lane's margin or core ends.
func (t *tile) nextEvent(step int) int {
	next := t.steps
	for i := range t.lanes {
		switch l := &t.lanes[i]; {
		case l.from > step:
			next = min(next, l.from)
		case l.to > step:
			next = min(next, l.to)
		case l.end > step:
			next = min(next, l.end)
		}
	}
	return next
}

// arrive reads off the lanes that have an event after this many steps.
func (t *tile) arrive(step int) bool {
	for i := range t.lanes {
		l, m := &t.lanes[i], &t.marks[i]
		if step == l.from {
			// Counting starts again here, so that a huge outlier in the margin costs no digits.
			if at := t.savePrediction(i, l.before.assumed); !math.IsInf(at.exp, -1) {
				t.masses[i], t.total[i], t.shift[i] = 1/at.mant, -at.exp, 0
			}
		}
		if step == l.end && (l.after == nil || l.end > l.to) && !t.finish(i) {
			return false
		}
		if step == l.to {
			at := m.atEnd
			if l.after != nil {
				m.atCut = t.savePrediction(i, l.after.sent)
				at = m.atCut
			}
			t.masses[i] *= at.mant
			if l.logProb = t.total[i] + at.exp; t.arithmetic != maxPlus {
				l.logProb = l.logProb*math.Ln2 + t.shift[i]
			}
		}
	}
	return true
}

// savePrediction copies a lane's prediction to dst, normalised, and returns its size.
// For Viterbi the size is the largest logarithm, in exp.
func (t *tile) savePrediction(l int, dst kernel.Wide) size {
	for i := range dst.Exp {
		if at := t.place(l) + i*t.stateGap; t.arithmetic == maxPlus {
			dst.Exp[i] = t.carry.Exp[at]
		} else {
			dst.Mant[i], dst.Exp[i] = t.get(&t.carry, at)
		}
	}
	total := size{1, slices.Max(dst.Exp)}
	if math.IsInf(total.exp, -1) {
		return total
	}
	for i := range dst.Exp {
		dst.Exp[i] -= total.exp
	}
	if t.arithmetic != maxPlus {
		total.mant = 0
		for i, exp := range dst.Exp {
			total.mant += dst.Mant[i] * kernel.Pow2(exp)
		}
		for i := range dst.Exp {
			mant, exp := kernel.Split(dst.Mant[i] / total.mant)
			dst.Mant[i], dst.Exp[i] = mant, dst.Exp[i]+exp
		}
	}
	return total
}

// finish marks the last step of a lane. It returns false if a scaled sum is not to be trusted.
func (t *tile) finish(l int) bool {
	m, ends := &t.marks[l], t.chain.endsFor(&t.lanes[l])
	at := kernel.Width + (t.lanes[l].end-1)*t.sweep.FrameStride + t.place(l)
	switch t.arithmetic {
	case scaled:
		sum := 0.0
		for i, weight := range ends.plain {
			sum += t.alpha.Mant[at+i*t.stateGap] * weight
		}
		m.atEnd = size{sum, 0}
		return sum >= safePrediction
	case wide:
		m.atEnd = size{0, math.Inf(-1)}
		for i, exp := range ends.wide.Exp {
			m.atEnd.exp = max(m.atEnd.exp, t.alpha.Exp[at+i*t.stateGap]+exp)
		}
		for i, exp := range ends.wide.Exp {
			m.atEnd.mant += t.alpha.Mant[at+i*t.stateGap] * ends.wide.Mant[i] * kernel.Pow2(t.alpha.Exp[at+i*t.stateGap]+exp-m.atEnd.exp)
		}
	case maxPlus:
		best, last := kernel.Ordinal(math.Inf(-1)), 0
		for i, weight := range ends.logs {
			if score := kernel.Ordinal(t.alpha.Exp[at+i*t.stateGap] + weight); score > best {
				best, last = score, i
			}
		}
		m.atEnd, m.last = size{1, kernel.FromOrdinal(best)}, int32(last)
	}
	return true
}
