package anomaly

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/gohmm/hmm/internal/nums"
)

var (
	errWantsSymbols = errors.New("the watcher takes symbols, not numbers")
	errWantsNumbers = errors.New("the watcher takes numbers, not symbols")
)

// newSymbolOdds is how much less likely a new symbol is than one that has come once.
const newSymbolOdds = 1e-3

// A symbol is one of those that have been seen.
type symbol struct {
	Name   string    `json:"name"`
	Counts []float64 `json:"counts"` // in each state
}

// UpdateSymbol is Update for a stream of symbols. The empty one is a missing value.
func (w *Watcher) UpdateSymbol(time float64, name string) (Result, error) {
	s, ch := &w.state, &w.state.Chain
	if !s.Options.Symbols {
		return Result{}, errWantsNumbers
	}
	s.begin(time)
	ch.predict()
	index, known := s.index[name]
	if known {
		for j, count := range s.Symbols[index].Counts {
			ch.fits[j] = count / ch.Weights[j]
		}
	}
	ch.weigh()
	if name == "" {
		return s.end(false), nil
	}
	surprise := math.Log((nums.Sum(ch.Weights) + 1) / newSymbolOdds)
	if known {
		surprise = -math.Log(ch.evidence) - s.excuse()
	}
	if c := &s.Columns[0]; c.Gauges[surpriseGauge].Rows > 0 || s.Rows >= settling {
		s.judgeSurprise(c, surprise)
	}
	switch {
	case !s.learnsModel():
	case known:
		ch.count()
		for j, belief := range ch.Belief {
			s.Symbols[index].Counts[j] += belief
		}
	default:
		s.admit(name)
	}
	return s.end(known || !s.Frozen), nil
}

// admit gives a new symbol a state of its own, or else a place in the rarest state.
func (s *state) admit(name string) {
	ch := &s.Chain
	state := 0
	if ch.states() < s.Options.States {
		state = ch.add()
		for i := range s.Symbols {
			s.Symbols[i].Counts = append(s.Symbols[i].Counts, 0)
		}
	} else {
		state = slices.Index(ch.Weights, slices.Min(ch.Weights))
	}
	ch.enter(state, s.from)

	index := len(s.Symbols)
	if index < maxSymbols {
		s.Symbols = append(s.Symbols, symbol{Counts: make([]float64, ch.states())})
	} else {
		index = s.evict()
	}
	name = strings.Clone(name)
	s.Symbols[index].Name, s.Symbols[index].Counts[state], s.index[name] = name, 1, index
}

// evict forgets the rarest symbol, and returns its place.
func (s *state) evict() (rarest int) {
	least := math.Inf(1)
	for i, symbol := range s.Symbols {
		if count := nums.Sum(symbol.Counts); count < least {
			rarest, least = i, count
		}
	}
	delete(s.index, s.Symbols[rarest].Name)
	clear(s.Symbols[rarest].Counts)
	return rarest
}

// fade scales a symbol's counts down, as long as they are not negligible.
func (y symbol) fade(kept float64) {
	if nums.Sum(y.Counts) > leastWeight {
		fade(y.Counts, kept)
	}
}
