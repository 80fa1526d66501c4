package activity

import (
	"fmt"
	"math"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/valid"
)

// Tracker labels one recording as it arrives, in constant memory. It knows only the rows so far,
// so it notices a change about a window late. It is for one goroutine at a time.
type Tracker struct {
	model     *Model
	filter    *hmm.Filter
	describer *describer
	history   *history
	recent    []float64 // the last window of rows, and fewer than a hop before it
	rows      int
	features  []float64
	sums      []float64
	label     int32
}

// NewTracker returns a Tracker at the start of a recording.
func (m *Model) NewTracker() *Tracker {
	return &Tracker{
		model: m, filter: m.chain.NewFilter(), describer: m.framing.newDescriber(), history: m.framing.newHistory(),
		sums: make([]float64, len(m.labels)),
	}
}

// Update takes in the next row, and returns the likeliest activity now, as an index into Labels.
func (t *Tracker) Update(row ...float64) (int32, error) {
	m := t.model
	if err := m.checkWidth(len(row)); err != nil {
		return 0, err
	}
	for _, x := range row {
		if math.Abs(x) > valid.Largest {
			return 0, fmt.Errorf("%v is too large for a sensor's value", x)
		}
	}
	t.recent = append(t.recent, row...)
	if t.rows++; t.rows%m.Hop() != 0 && t.rows > 1 {
		return t.label, nil
	}
	t.recent = append(t.recent[:0], t.recent[max(len(t.recent)-m.Window()*len(row), 0):]...)
	t.features = t.describer.describe(t.features[:0], t.recent)
	scores, err := m.scores(t.features, t.history.appendLive)
	if err != nil {
		return 0, err
	}
	if t.rows <= m.Window() {
		t.filter.Reset() // a guess from part of a window must not bind the future
	}
	belief, err := t.filter.Update(scores...)
	if err != nil {
		return 0, err
	}
	t.label = m.likeliest(t.sums, belief)
	return t.label, nil
}
