package words

import (
	"errors"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/speech/internal/acoustic"
)

// A Span is a word or a phoneme, and when it was said, in seconds.
type Span struct {
	Text       string
	Start, End float64
}

// A Word is one word of a Transcript.
type Word struct {
	Span
	// Confidence is from 0 to 1: how far the word fits its sound better than the other words of the
	// grammar, and than no word that the model knows.
	Confidence float64
	Phonemes   []Span // nil with a model of whole words
}

// A Transcript is what was said in a recording.
type Transcript struct {
	Words  []Word
	States []int32 // for each frame of the features
}

// Text is the words, split by spaces.
func (t Transcript) Text() string {
	var words []string
	for _, w := range t.Words {
		words = append(words, w.Text)
	}
	return strings.Join(words, " ")
}

// beam is how far, in nats, a path may fall behind the best and be kept.
const beam = 250

// A Recogniser finds what was said, within a grammar. Goroutines can share it.
type Recogniser struct {
	model    *Model
	graph    *acoustic.Graph
	ends     map[string]int32 // each word's junction among the rivals
	decoders sync.Pool
	voice    *acoustic.Model // maps the features, once it is adapted

	maySayNothing bool
}

// decoder is one goroutine's searches and scores.
type decoder struct {
	search, rivals *acoustic.Search
	scores         scoreWindow
}

// NewRecogniser returns a Recogniser for a grammar.
func (m *Model) NewRecogniser(g Grammar) (*Recogniser, error) {
	graph, err := m.grammarGraph(g)
	if err != nil {
		return nil, err
	}
	return m.recogniserOf(graph, true), nil
}

func (m *Model) recogniserOf(graph *acoustic.Graph, maySayNothing bool) *Recogniser {
	rivals, ends := m.rivalsGraph(graph)
	r, moves := &Recogniser{model: m, graph: graph, ends: ends, maySayNothing: maySayNothing}, m.mixtures.Moves()
	r.decoders.New = func() any {
		return &decoder{acoustic.NewSearch(graph, moves), acoustic.NewSearch(rivals, moves), scoreWindow{scorer: m.scorer, states: m.States()}}
	}
	return r
}

// Align finds when each word of a transcript was said.
func (m *Model) Align(sound audio.Sound, text string) (Transcript, error) {
	graph, err := m.transcriptGraph(text)
	if err != nil {
		return Transcript{}, err
	}
	return m.recogniserOf(graph, false).Recognise(sound)
}

// Recognise finds the likeliest words, and their times.
func (r *Recogniser) Recognise(sound audio.Sound) (Transcript, error) {
	features, err := sound.Features()
	if err != nil {
		return Transcript{}, err
	}
	return r.recognise(features)
}

func (r *Recogniser) recognise(features []float64) (Transcript, error) {
	if len(features) == 0 && r.maySayNothing {
		return Transcript{}, nil
	}
	if r.voice != nil {
		features = r.voice.Mapped(features)
	}
	d := r.decoders.Get().(*decoder)
	defer r.decoders.Put(d)
	d.scores.reset(features)
	defer d.scores.reset(nil)

	// Only if every path that could end was dropped does the beam widen.
	const mostUnpruned = 2e7 // links × frames
	frames, beams := len(features)/audio.Dimensions, []float64{beam, 8 * beam}
	if float64(frames)*float64(len(r.graph.Links)) < mostUnpruned {
		beams = append(beams, math.Inf(1))
	}
	for _, beam := range beams {
		d.search.Start(beam)
		for t := range frames {
			d.search.Step(d.scores.at(t))
		}
		if path, score := d.search.Best(); !math.IsInf(score, -1) {
			return r.transcribe(d, path), nil
		}
	}
	return Transcript{}, errors.New("the transcript does not fit the sound; is the recording too short for it?")
}

func (r *Recogniser) transcribe(d *decoder, path []acoustic.Visit) (t Transcript) {
	for len(path) > 0 {
		// A link is left when another begins, or the same one again.
		n := 1
		for n < len(path) && path[n].Link == path[0].Link && path[n].Position > path[n-1].Position {
			n++
		}
		link := r.graph.Links[path[0].Link]
		for _, v := range path[:n] {
			for range v.End - v.Start {
				t.States = append(t.States, link.States[v.Position])
			}
		}
		if link.Label != acoustic.Pause {
			text, start, end := r.model.spellings[link.Label], path[0].Start, path[n-1].End
			t.Words = append(t.Words, Word{spanOf(text, start, end), r.confidence(d, text, start, end), r.model.phonemesOf(link, path[:n])})
		}
		path = path[n:]
	}
	return t
}

func spanOf(text string, start, end int) Span {
	return Span{text, float64(start) / audio.FrameRate, float64(end) / audio.FrameRate}
}

func (m *Model) phonemesOf(link acoustic.Link, visits []acoustic.Visit) (spans []Span) {
	if !m.phonemes {
		return nil
	}
	position := 0
	for _, unit := range m.unitsOf(int(link.Label)) {
		position += int(m.bounds[unit+1] - m.bounds[unit])
		n := 0
		for n < len(visits) && visits[n].Position < position {
			n++
		}
		if n > 0 {
			spans, visits = append(spans, spanOf(m.units[unit], visits[0].Start, visits[n-1].End)), visits[n:]
		}
	}
	return spans
}

// confidence weighs a word against every other over the same frames, and against an unknown word,
// which is taken to lie a little below the best state of each frame.
func (r *Recogniser) confidence(d *decoder, word string, start, end int) float64 {
	const sharpness = 2 // per nat of difference in the mean frame
	unknownCost := acoustic.UnknownCost(r.model.States())
	unknown := 0.0
	d.rivals.Start(beam)
	for t := start; t < end; t++ {
		scores := d.scores.at(t)
		d.rivals.Step(scores)
		unknown += slices.Max(scores) - unknownCost
	}
	own, scale := d.rivals.Reached(r.ends[word]), sharpness/float64(end-start)
	if math.IsInf(own, -1) {
		return 0
	}
	odds := math.Exp(scale * (unknown - own))
	for junction := range len(r.ends) {
		odds += math.Exp(scale * (d.rivals.Reached(int32(junction+1)) - own))
	}
	return 1 / odds
}

// scoreWindow scores a recording a stretch at a time, so that a long one needs no more memory.
type scoreWindow struct {
	scorer         Scorer
	states         int
	features, rows []float64
	first          int
}

func (w *scoreWindow) reset(features []float64) {
	w.features, w.rows, w.first = features, w.rows[:0], 0
}

func (w *scoreWindow) at(t int) []float64 {
	const stretch = 8 * acoustic.Block
	if t < w.first || (t-w.first)*w.states >= len(w.rows) {
		size := min(stretch, len(w.features)/audio.Dimensions-t) * w.states
		w.rows, w.first = slices.Grow(w.rows[:0], size)[:size], t
		w.scorer.Score(w.rows, w.features, t)
	}
	return w.rows[(t-w.first)*w.states:][:w.states]
}
