package wake

import (
	"slices"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/speech/internal/acoustic"
)

const (
	// The map of the features changes only at the end of a period, so that it does not depend on how
	// the stream is cut.
	period = acoustic.Block
	// It is fitted to one frame in stride, since neighbours say much the same, of the last minute of speech.
	stride = 3
	memory = 60 * audio.FrameRate / stride
)

// A voice adapts the mixtures to whoever has been speaking. Each frame is given to the state that fits
// it best, whatever came before: a decoded path would let a word that is misheard confirm itself.
type voice struct {
	original *acoustic.Model
	features []float64
	states   []int32
	fresh    int // how many of those frames came since the last fit
}

// hear takes in a frame, and the state that fits it best.
func (v *voice) hear(features []float64, state int) {
	if state > acoustic.Silence {
		v.features, v.states, v.fresh = append(v.features, features...), append(v.states, int32(state)), v.fresh+1
	}
}

// refit returns mixtures for the frames to come, or nil if too little has been said since it last did.
// Fits grow rarer as there is more to go by, since each costs as much as seconds of listening.
func (v *voice) refit() *acoustic.Model {
	if v.fresh < max(3*audio.FrameRate/stride, len(v.states)/2) {
		return nil
	}
	old := max(len(v.states)-memory, 0)
	v.features, v.states, v.fresh = slices.Delete(v.features, 0, old*audio.Dimensions), slices.Delete(v.states, 0, old), 0
	adapted, err := v.original.Adapt(v.features, v.states)
	if err != nil { // the sound is too monotonous to be a voice
		return v.original
	}
	return adapted
}
