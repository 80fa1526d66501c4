package trellis

import (
	"math"

	"github.com/gohmm/hmm/internal/kernel"
)

func (r *run) runTask(t *tile, task *task) {
	task.done, t.arithmetic = true, r.arithmetic
	if r.goal == counting {
		task.counts = NewCounts(r.Chain, r.emissionSize)
		t.counter.Counts = task.counts
		defer t.counter.flush(r.Chain)
	}
	if task.pieces != nil {
		r.runPieces(t, task.pieces)
	}
	for first := task.first; first < task.end; first += queueLength {
		lanes := t.queue.load(r, first, min(first+queueLength, task.end))
		for rest := lanes; len(rest) > 0 && !r.stopped(); {
			rest = rest[r.runTile(t, rest):]
		}
		for i := range lanes {
			r.logProbs[lanes[i].sequence] = lanes[i].logProb
		}
	}
}

// runPieces gives up as soon as most guesses prove wrong.
func (r *run) runPieces(t *tile, pieces []lane) {
	for i := range pieces {
		r.addMargins(&pieces[i])
	}
	wrong := 0
	for done := 0; done < len(pieces) && !r.stopped(); {
		end := done + r.runTile(t, pieces[done:])
		for i := max(done, 1); i < end; i++ {
			if s := pieces[i].before; s != r.before && !s.toldForward && !s.agreesForward(r.arithmetic) {
				wrong++
			}
		}
		if done = end; wrong > done/2 {
			r.slowToForget.Store(true)
		}
	}
}

// runTile runs some lanes from the front of a queue, and returns how many.
func (r *run) runTile(t *tile, lanes []lane) int {
	count, layout := r.nextTile(lanes)
	t.arrange(lanes[:count], layout)
	if stretch := r.stepsInBudget(t.window.width); r.goal != scoring && t.steps > stretch && lanes[0].before == nil && lanes[0].after == nil {
		r.runInStretches(t, lanes[:count], layout, stretch)
	} else {
		r.thereAndBack(t)
	}
	return count
}

// runForward stays with wide numbers once it has needed them, since the next tile likely will too.
func (t *tile) runForward(keep bool) {
	if !t.forward(keep) {
		t.arithmetic = wide
		t.forward(keep)
	}
}

func (r *run) thereAndBack(t *tile) {
	t.runForward(r.goal != scoring)
	switch {
	case r.goal == scoring:
	case t.deadEnd():
		r.impossible.Store(true)
	case r.goal == decoding:
		t.trace(r.path)
	default:
		t.smooth(r.posteriors)
	}
}

// deadEnd tells whether some lane has no path, in its own steps or in its margins.
func (t *tile) deadEnd() bool {
	for i := range t.lanes {
		if l := &t.lanes[i]; math.IsInf(l.logProb, -1) || l.end > l.to && math.IsInf(t.marks[i].atEnd.exp, -1) {
			return true
		}
	}
	return false
}

// runInStretches is thereAndBack for whole sequences that are too long to keep. It goes forward
// keeping only checkpoints, and then does the stretches between them again, last first.
func (r *run) runInStretches(t *tile, lanes []lane, layout kernel.Layout, length int) {
	stretches := make([][]lane, (t.steps+length-1)/length)
	for _, whole := range lanes {
		count := (whole.end + length - 1) / length
		seams := newSeams(count-1, r.Chain.states, r.arithmetic)
		for i := range count {
			part := whole
			part.row, part.to = whole.row+i*length, min(length, whole.end-i*length)
			if part.end = part.to; i > 0 {
				part.before = &seams[i-1]
			}
			if i < count-1 {
				part.after = &seams[i]
			}
			stretches[i] = append(stretches[i], part)
		}
	}

	for i := 1; i < len(stretches) && !r.stopped(); i++ {
		t.arrange(stretches[i-1], layout)
		t.runForward(false)
		for _, part := range stretches[i] {
			part.before.tellForward()
		}
	}
	for i := range lanes {
		lanes[i].logProb = 0
	}
	for i := len(stretches) - 1; i >= 0 && !r.stopped(); i-- {
		t.arrange(stretches[i], layout)
		r.thereAndBack(t)
		for k, part := range stretches[i] { // the lanes are longest first, so k is the same in both
			if lanes[k].logProb += part.logProb; i > 0 {
				part.before.tellBackward()
			}
		}
	}
}
