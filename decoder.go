package hmm

import (
	"cmp"
	"errors"
	"math"

	"github.com/gohmm/hmm/internal/paths"
)

// DefaultDelay is the default of Search.Delay.
const DefaultDelay = 10_000

// Search bounds the work of a [Decoder]. Its zero value is exact on most data.
type Search struct {
	// Beam, if not 0, drops the paths that fall this far behind the best in log-probability.
	Beam float64
	// Delay is the most rows to hold back. If the paths still disagree by then, the best one
	// settles the older half.
	Delay int
}

// Decoder finds the likeliest path of a sequence that may never end, in bounded memory. A row's
// state comes out once no later observation can change it. It is for one goroutine at a time.
type Decoder struct {
	filter *Filter // checks and scores the observations
	scores []float64
	beam   *paths.Beam
}

// NewDecoder returns a Decoder at the start of a sequence.
func (m *Model) NewDecoder(s Search) (*Decoder, error) {
	if !(s.Beam >= 0) || s.Delay < 0 {
		return nil, errors.New("the beam and the delay cannot be negative")
	}
	d := &Decoder{beam: paths.NewBeam(paths.NewGraph(m.chain), cmp.Or(s.Beam, math.Inf(1)), cmp.Or(s.Delay, DefaultDelay))}
	d.filter = m.scoringFilter(&d.scores)
	return d, nil
}

// scoringFilter returns a Filter that leaves each observation's log scores in a slice.
func (m *Model) scoringFilter(scores *[]float64) *Filter {
	return m.watchedFilter(func(f *Filter) { *scores = append((*scores)[:0], f.stream.LogScores(f.source)...) })
}

// Update takes in the next observation, and returns the states of the rows that are now settled,
// often none. They are valid until the next call.
func (d *Decoder) Update(x ...float64) ([]int32, error) { return d.step(d.filter.Update(x...)) }

// UpdateSymbol is Update for a model of symbols.
func (d *Decoder) UpdateSymbol(symbol int32) ([]int32, error) {
	return d.step(d.filter.UpdateSymbol(symbol))
}

func (d *Decoder) step(_ []float64, err error) ([]int32, error) {
	if err != nil {
		return nil, err
	}
	settled, ok := d.beam.Step(d.scores)
	if !ok {
		return nil, d.filter.errorAtLast(ErrPruned)
	}
	return d.filter.model.foldPath(settled), nil
}

// Finish ends the sequence, and readies the Decoder for another. It returns the states that were
// held back, valid until the next call, with the log-probability of the whole path.
func (d *Decoder) Finish() (Path, error) {
	defer d.filter.Reset()
	rest := d.beam.Finish()
	if math.IsInf(rest.LogProb, -1) {
		return Path{}, d.filter.errorAtLast(errCannotEnd)
	}
	return Path{d.filter.model.foldPath(rest.States), rest.LogProb}, nil
}

var errCannotEnd = errors.New("no path that is left may end at this observation")

func (f *Filter) errorAtLast(cause error) error {
	return &DataError{Step: f.steps - 1, Row: f.steps - 1, Column: -1, Err: cause}
}
