package activity

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm"
)

// A take is the frames of one copy of a recording, with the state of each or hmm.Missing.
//
// Use may bring recordings that are unlike those of training: continuous after clips of one activity,
// or the reverse, or live. So takes are cut and joined in all those ways, and a scorer learns how far
// to trust a frame's surroundings.
type take struct {
	features []float64
	states   []int32
}

func (t take) split(frames int) (head, rest take) {
	frames = min(frames, len(t.states))
	values := frames * len(t.features) / len(t.states)
	return take{t.features[:values], t.states[:frames]}, take{t.features[values:], t.states[frames:]}
}

// cut makes pieces whose lengths are spread evenly, in logarithm, between two numbers of frames.
func (t take) cut(fewest, most float64, rng *rand.Rand) (pieces []take) {
	for len(t.states) > 0 {
		var piece take
		piece, t = t.split(int(fewest * math.Pow(most/fewest, rng.Float64())))
		pieces = append(pieces, piece)
	}
	return pieces
}

func (m *Model) activityOf(state int32) int32 {
	if state == hmm.Missing {
		return hmm.Missing
	}
	return m.owners[state]
}

// bouts cuts a take wherever the activity changes.
func (m *Model) bouts(t take) (pieces []take) {
	for len(t.states) > 0 {
		frames := 1
		for frames < len(t.states) && m.activityOf(t.states[frames]) == m.activityOf(t.states[0]) {
			frames++
		}
		var piece take
		piece, t = t.split(frames)
		pieces = append(pieces, piece)
	}
	return pieces
}

// varied tells whether a take has more than half of the activities.
func (m *Model) varied(t take) bool {
	seen := map[int32]bool{}
	for _, state := range t.states {
		seen[m.activityOf(state)] = true
	}
	delete(seen, hmm.Missing)
	return 2*len(seen) > len(m.labels)
}

// mingle makes varied takes from pieces of most of those that are not. In these the surroundings
// would give the activity away.
func (m *Model) mingle(takes []take, rng *rand.Rand) (mingled []take) {
	const shortest, longest, piecesPerTake, keptShare = 8, 64, 32, 0.25
	var pieces []take
	for _, t := range takes {
		if m.varied(t) || rng.Float64() < keptShare {
			mingled = append(mingled, t)
		} else {
			pieces = append(pieces, t.cut(shortest, longest, rng)...)
		}
	}
	rng.Shuffle(len(pieces), func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
	for group := range slices.Chunk(pieces, piecesPerTake) {
		var joined take
		for _, piece := range group {
			joined = take{append(joined.features, piece.features...), append(joined.states, piece.states...)}
		}
		mingled = append(mingled, joined)
	}
	return mingled
}

// surround gives the labelled frames of a take at their full width. By chance it takes them as one
// recording, as live use would, or as many short ones.
func (m *Model) surround(f *framing, t take, rng *rand.Rand) (labelled take) {
	pieces, widen := []take{t}, f.appendSurrounded
	switch rng.IntN(8) {
	case 0, 1:
		widen = f.newHistory().appendLive
	case 2:
		pieces = t.cut(8, habitWindows, rng)
	case 3:
		pieces = m.bouts(t)
	}
	width := f.fullWidth()
	all := make([]float64, 0, len(t.states)*width)
	for _, piece := range pieces {
		all = widen(all, piece.features)
	}
	labelled.features = all[:0]
	for frame, state := range t.states {
		if state != hmm.Missing {
			labelled = take{append(labelled.features, all[frame*width:][:width]...), append(labelled.states, state)}
		}
	}
	return labelled
}
