// Package wake listens for one word or short phrase in an endless stream of sound.
//
// [Train] learns a [Model] from ten or more clips of the word and, if there are any, recordings of
// other speech. A [Listener] runs the word's chain of states against a background of silence and
// fillers, and reports each time that it wins by enough. With enough other speech, it also compares
// each candidate with whole examples, and with the candidates before it.
package wake

import (
	"io"
	"math"

	"github.com/gohmm/hmm/internal/pack"
	"github.com/gohmm/hmm/speech/internal/acoustic"
)

// A Model knows how a wake word sounds, and how other things do. It never changes, so goroutines
// can share it.
type Model struct {
	mixtures *acoustic.Model
	// sizes gives the states of each chain, which follow silence in this order: the word, one for
	// speech at large, and any fillers.
	sizes     []int32
	threshold float64
	verifier  verifier // empty unless it knows speech
}

// Threshold is the least score of a detection, as training set it.
func (m *Model) Threshold() float64 { return m.threshold }

// States is the number of states of the word.
func (m *Model) States() int { return int(m.sizes[0]) }

// Fillers is the number of kinds of other speech that were learnt.
func (m *Model) Fillers() int { return len(m.sizes) - 2 }

// knowsSpeech tells whether the fillers describe speech well enough to adapt and to verify. With
// fewer, any voice would be bent towards the word, and any sound would be nearest to it.
func (m *Model) knowsSpeech() bool {
	const enough = 10
	return m.Fillers() >= enough
}

// chains lists the states of each chain.
func (m *Model) chains() [][]int32 {
	chains, state := make([][]int32, len(m.sizes)), int32(acoustic.Silence+1)
	for i, size := range m.sizes {
		for range size {
			chains[i], state = append(chains[i], state), state+1
		}
	}
	return chains
}

var format = pack.Format{Kind: "wake", Version: 1}

// WriteTo saves the model, for [ReadModel].
func (m *Model) WriteTo(to io.Writer) (int64, error) {
	w := format.NewWriter()
	m.mixtures.Put(w)
	pack.Put(w, "sizes", m.sizes)
	pack.Put(w, "threshold", []float64{m.threshold})
	pack.Put(w, "word shapes", m.verifier.word)
	pack.Put(w, "other shapes", m.verifier.others)
	return w.WriteTo(to)
}

// ReadModel loads a saved model.
func ReadModel(r io.Reader) (*Model, error) {
	f, err := format.Read(r)
	if err != nil {
		return nil, err
	}
	m, threshold := &Model{sizes: pack.Get[int32](f, "sizes")}, pack.Get[float64](f, "threshold")
	m.verifier = verifier{pack.Get[shape](f, "word shapes"), pack.Get[shape](f, "other shapes")}
	if m.mixtures, err = acoustic.Get(f); err != nil {
		return nil, err
	}
	states := int64(1)
	for _, size := range m.sizes {
		if states += int64(size); size < 1 || size > acoustic.MostStates {
			return nil, pack.Damaged("a chain has no sensible length")
		}
	}
	if len(m.sizes) < 2 || states != int64(m.mixtures.States()) || len(threshold) != 1 || math.IsNaN(threshold[0]) {
		return nil, pack.Damaged("its tables are not those of a wake word")
	}
	if !m.verifier.valid() {
		return nil, pack.Damaged("an example makes no sense")
	}
	m.threshold = threshold[0]
	return m, nil
}
