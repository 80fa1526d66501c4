package lexicon

import (
	"github.com/gohmm/hmm/text/seg/internal/lattice"
	"github.com/gohmm/hmm/text/seg/internal/unit"
)

// Spelling counts, for each code, how often it is in each state in words that stand for unknown ones.
type Spelling [][lattice.States]float64

// Add counts a word.
func (s Spelling) Add(word []unit.Code, weight float64) {
	for i, code := range word {
		s[code][lattice.StateAt(i, len(word))] += weight
	}
}

// probabilities gives the chance that an unknown word, or its next unit, is in each state with each
// code. A state's counts are smoothed by Witten and Bell's rule towards its classes, and within a
// class towards how common the code is in any state.
func (s Spelling) probabilities(a *unit.Alphabet) Spelling {
	const (
		unseen  = 0.5
		novelty = 3 // the weight of the fallback, for each kind of code seen
	)
	var total, kinds [lattice.States]float64
	var byClass [unit.Classes][lattice.States]float64
	var classTotal [unit.Classes]float64
	anyState := make([]float64, len(s))
	for code, counts := range s {
		class := a.Class(unit.Code(code))
		anyState[code] = unseen
		for state, count := range counts {
			anyState[code] += count
			byClass[class][state] += count
			total[state] += count
			kinds[state] += novelty * min(count, 1)
		}
		classTotal[class] += anyState[code]
	}
	entry := transitions(total)
	p := make(Spelling, len(s))
	for code, counts := range s {
		class := a.Class(unit.Code(code))
		for state, count := range counts {
			if total[state] > 0 {
				fallback := byClass[class][state] / total[state] * anyState[code] / classTotal[class]
				p[code][state] = entry[state] * (count + kinds[state]*fallback) / (total[state] + kinds[state])
			}
		}
	}
	return p
}

// mostGoOn bounds the chance that a long word goes on, and that it stops.
const mostGoOn = 0.95

// transitions gives the chance of entering each state. Middle is certain after Begin, and a choice
// after Middle; every long word has one of the first kind, so Begin is refunded for it.
func transitions(total [lattice.States]float64) (entry [lattice.States]float64) {
	words := max(total[lattice.Single]+total[lattice.First]+total[lattice.Begin], 1e-9)
	goOn := min(max(1-total[lattice.End]/max(total[lattice.Middle], 1e-9), 1-mostGoOn), mostGoOn)
	return [...]float64{
		lattice.Single: total[lattice.Single] / words,
		lattice.First:  total[lattice.First] / words,
		lattice.Second: 1,
		lattice.Begin:  total[lattice.Begin] / words / goOn,
		lattice.Middle: goOn,
		lattice.End:    1 - goOn,
	}
}
