package cli

import (
	"slices"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

// parkedValues is about as many values as take the memory of a Filter.
const parkedValues = 256

// A track is what filter keeps of one sequence. Any sequence may come back, so none
// is ever closed. A short one is parked, which is to keep its rows in place of a Filter.
type track struct {
	filter *hmm.Filter
	parked observations
}

// park keeps the first rows of a sequence, if they are few.
func (t *track) park(o observations) bool {
	if t.filter != nil || t.parked.rows() > 0 || o.rows()*o.width > parkedValues {
		return false
	}
	t.parked = observations{slices.Clone(o.symbols), slices.Clone(o.values), o.width}
	return true
}

// grow adds a track for each sequence that a reader has newly met.
func grow(tracks []track, r *table.Reader) []track {
	return append(tracks, make([]track, max(1, len(r.Sequences()))-len(tracks))...)
}
