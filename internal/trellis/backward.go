package trellis

import (
	"math"

	"github.com/gohmm/hmm/internal/kernel"
)

// leg is the part of a lane that one pass back covers: steps [low, high).
type leg struct {
	low, high int
	// If there is no posterior for step high to start from, the lane ends there.
	entry []float64
	// Where to note the posterior at step low, if anywhere.
	exit []float64
}

// margins and cores give the legs of the two passes back. The first only makes guesses.
func (t *tile) margins(legs []leg) (found bool) {
	for i := range t.lanes {
		if l := &t.lanes[i]; l.end > l.to {
			legs[i], found = leg{low: l.to, high: l.end, exit: l.after.expected}, true
		} else {
			legs[i] = leg{}
		}
	}
	return found
}

func (t *tile) cores(legs []leg) {
	for i := range t.lanes {
		l := &t.lanes[i]
		legs[i] = leg{low: l.from, high: l.to}
		if l.after != nil {
			legs[i].entry = l.after.expected
		}
		if l.before != nil {
			legs[i].exit = l.before.returned
		}
	}
}

// extent gives the steps that any leg covers.
func extent(legs []leg) (low, high int) {
	low = math.MaxInt
	for i := range legs {
		if g := &legs[i]; g.high > 0 {
			low, high = min(low, g.low), max(high, g.high)
		}
	}
	return low, high
}

// previousEvent is the last step before the given one at which a leg needs attention, or floor.
func previousEvent(legs []leg, step, floor int) int {
	for i := range legs {
		g := &legs[i]
		if event := g.start(); event < step {
			floor = max(floor, event)
		} else if g.low < step {
			floor = max(floor, g.low)
		}
	}
	return floor
}

// start is the step whose values are set from outside: the one after the leg, or its last.
func (g *leg) start() int {
	if g.entry == nil {
		return g.high - 1
	}
	return g.high
}

// smooth follows forward(true). It writes the posteriors of the lanes' own rows to out, if that
// is not nil, and otherwise counts.
func (t *tile) smooth(out []float64) {
	t.legs = resize(t.legs, len(t.lanes))
	legs := t.legs
	t.sweep.Matrix, t.sweep.Counts = *t.chain.matrix(t.layout, t.arithmetic, true), nil
	if t.margins(legs) {
		t.backward(legs, nil, func(*Window) {})
	}
	t.cores(legs)
	switch {
	case out != nil && t.layout == kernel.Row && t.frame == t.chain.states: // a frame is a row of out
		t.backward(legs, out[t.lanes[0].row*t.frame:], func(*Window) {})
		return
	case out != nil:
		t.backward(legs, nil, func(w *Window) { t.write(w, out) })
		return
	}
	if t.arithmetic == wide {
		t.sweep.Counts = t.counter.terms(t)
	}
	t.backward(legs, nil, t.count)
}

// backward hands use each window's posteriors, last window first. A lane holds zeros outside
// its leg, and the recursion keeps them so. If frames is not nil, the posteriors are made there.
func (t *tile) backward(legs []leg, frames []float64, use func(*Window)) {
	if scratch := t.posterior; frames != nil {
		defer func() { t.posterior = scratch }()
	}
	s, span := &t.sweep, t.windowSteps()
	low, high := extent(legs)
	t.reserve(&t.onward, (min(span, high-low)+1)*t.frame+2*kernel.Width)
	t.setZero(&t.onward, kernel.Width, t.frame, 1)
	for ; high > low; high -= span {
		first := max(low, high-span)
		w := t.look(first, high-first, max(low-first, -span))
		switch {
		case frames != nil:
			t.posterior.Values = frames[first*t.frame:]
		case t.layout == kernel.Row:
			t.posterior.Resize(1, w.size*t.frame)
		default:
			t.posterior.Resize(t.chain.states, w.Cells())
		}
		t.moveOnward(w.size)
		t.attend(legs, high, true)
		for step := high; step > first; {
			event := previousEvent(legs, step, first)
			s.Steps, step = step-event, event
			s.Alpha, s.Emitted = t.alpha.From(step*t.frame), t.emitted.From(step*t.frame)
			if s.Keys = nil; !t.keepsEmitted() {
				s.Emitted, s.Keys = s.Scores, t.keyed().keysFrom(t, step)
			}
			s.Onward = t.onward.From((step - first) * t.frame)
			s.Posterior = t.posterior.Values[(step-first)*s.Groups*s.CellStride:]
			if t.arithmetic == scaled {
				kernel.Backward(s)
			} else {
				kernel.BackwardWide(s)
			}
			t.attend(legs, step, false)
		}
		use(w)
	}
}

// moveOnward makes the first frame of the last window the one that follows this window.
func (t *tile) moveOnward(steps int) {
	move := func(part []float64) { copy(part[kernel.Width+steps*t.frame:][:t.frame], part[kernel.Width:]) }
	move(t.onward.Mant)
	if t.arithmetic == wide {
		move(t.onward.Exp)
	}
}

// attend starts and stops the legs that do so at this step, which if beyond is the one after
// the window.
func (t *tile) attend(legs []leg, step int, beyond bool) {
	n, inWindow := t.chain.states, step-t.window.first
	for l := range legs {
		g := &legs[l]
		if step != g.start() && step != g.low || g.high == 0 {
			continue
		}
		onward := kernel.Width + inWindow*t.frame + t.place(l)
		if g.entry != nil && step == g.high {
			t.enter(l, g.entry, onward)
			continue
		}
		if beyond {
			continue
		}
		posterior, gap := t.posterior.Values[inWindow*t.frame:], 1
		if t.layout == kernel.Lanes {
			posterior, gap = t.posterior.Values[inWindow*t.window.width+l:], t.posterior.Stride
		}
		if step == g.start() {
			t.lastStep(l, onward, posterior, gap)
		}
		if step == g.low && g.exit != nil {
			for i := range g.exit {
				g.exit[i] = posterior[i*gap]
			}
			t.setZero(&t.onward, onward, n, t.stateGap)
		}
	}
}

// enter starts a lane from the posterior at its cut, which is prediction × onward.
func (t *tile) enter(l int, posterior []float64, onward int) {
	predicted, total := t.lanes[l].after.sent, t.marks[l].atCut
	for i, p := range posterior {
		if p > 0 && !math.IsInf(predicted.Exp[i], -1) {
			mant, exp := kernel.Split(p / predicted.Mant[i] / total.mant)
			t.set(&t.onward, onward+i*t.stateGap, mant, exp-predicted.Exp[i]-total.exp)
		}
	}
}

// lastStep does the step at which a lane ends, where beta is just the end weights.
func (t *tile) lastStep(l, onward int, posterior []float64, gap int) {
	ends, total := t.chain.endsFor(&t.lanes[l]), t.marks[l].atEnd
	at, share := (t.lanes[l].end-1)*t.frame+t.place(l), 1/total.mant
	emitted := t.emitted.From(at)
	if !t.keepsEmitted() {
		emitted = t.keyed().recordAt(t, t.lanes[l].end-1)
	}
	for i, weight := range ends.plain {
		if t.arithmetic == scaled {
			posterior[i*gap] = min(t.alpha.Mant[kernel.Width+at]*weight*share, 1)
			t.onward.Mant[onward] = emitted.Mant[i*t.stateGap] * weight * share
		} else {
			mant, exp := kernel.Split(ends.wide.Mant[i] * share)
			exp += ends.wide.Exp[i] - total.exp
			posterior[i*gap] = min(t.alpha.Mant[kernel.Width+at]*mant*kernel.Pow2(t.alpha.Exp[kernel.Width+at]+exp), 1)
			t.onward.Mant[onward], t.onward.Exp[onward] = emitted.Mant[i*t.stateGap]*mant, emitted.Exp[i*t.stateGap]+exp
		}
		at, onward = at+t.stateGap, onward+t.stateGap
	}
}

// write copies the window's posteriors to their rows.
func (t *tile) write(w *Window, out []float64) {
	n := t.chain.states
	if t.layout == kernel.Lanes {
		w.Prefetch(out, n)
		kernel.Scatter(out[:w.rows*n], n, w.ownedRows(), t.posterior)
		return
	}
	for step := range w.size {
		copy(out[(t.lanes[0].row+w.first+step)*n:][:n], t.posterior.Values[step*t.frame:])
	}
}
