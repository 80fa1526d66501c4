package trellis

import "github.com/gohmm/hmm/internal/kernel"

// trace follows Viterbi's pointers back, and writes the states of the lanes' own rows to path.
func (t *tile) trace(path []int32) {
	t.legs = resize(t.legs, len(t.lanes))
	legs := t.legs
	if t.margins(legs) {
		t.follow(legs, nil)
	}
	t.cores(legs)
	t.follow(legs, path)
}

// follow moves all lanes together, so that their chains of dependent loads overlap. Outside its
// leg a lane follows some other path, which nobody reads.
func (t *tile) follow(legs []leg, path []int32) {
	const span = 64
	width := t.window.width
	low, high := extent(legs)
	t.states = resize(t.states, (span+1)*width)
	clear(t.states[:width])
	for ; high > low; high -= span {
		first := max(low, high-span)
		w := t.look(first, high-first, 0)
		copy(t.states[w.size*width:][:width], t.states)
		for step := high; ; {
			now := t.states[(step-first)*width:]
			for l := range legs {
				switch g := &legs[l]; {
				case step != g.start():
				case g.entry != nil:
					now[l] = int32(g.entry[0])
				default:
					now[l] = t.marks[l].last
				}
				if g := &legs[l]; step == g.low && g.exit != nil {
					g.exit[0] = float64(now[l])
				}
			}
			if step == first {
				break
			}
			event := previousEvent(legs, step, first)
			t.stepBack(t.states[(event-first)*width:], t.pointers[event*t.frame:], step-event)
			step = event
		}
		if path != nil {
			w.writeStates(path, t.states)
		}
	}
}

// stepBack fills the first steps of states from the one after them.
func (t *tile) stepBack(states, pointers []int32, steps int) {
	if t.layout == kernel.Lanes {
		kernel.Trace(states[:(steps+1)*t.window.width], pointers, t.window.width, t.chain.states)
		return
	}
	for step, state := steps-1, states[steps]; step >= 0; step-- {
		state = pointers[step*t.frame+int(state)]
		states[step] = state
	}
}
