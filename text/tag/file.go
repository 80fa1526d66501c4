package tag

import (
	"io"
	"math"
	"math/bits"
	"slices"

	"github.com/gohmm/hmm/internal/pack"
	"github.com/gohmm/hmm/internal/perceptron"
)

// format's version must rise with any change to the features, since files hold their hashes.
var format = pack.Format{Kind: "tag", Version: 1}

// Save writes the model in a binary format.
func (m *Model) Save(w io.Writer) error {
	file := format.NewWriter()
	pack.Put(file, "about", []uint32{uint32(m.kind), uint32(bit(m.speakers))})
	file.PutStrings("tags", m.tags)
	file.PutStrings("scheme", m.scheme)
	if t := m.trigram; t != nil {
		pack.Put(file, "words", t.words)
		pack.Put(file, "candidates", t.candidates)
		pack.Put(file, "unseen", t.unseen)
		pack.Put(file, "states", t.stateTags)
		pack.Put(file, "moves", t.moves)
		pack.Put(file, "contexts", t.contexts)
		t.guesser.Put(file, "guesser")
	}
	if m.linear != nil {
		pack.Put(file, "chain", m.linear.moves)
		m.linear.weights.Put(file, "weights")
	}
	_, err := file.WriteTo(w)
	return err
}

// Load reads what Save wrote.
func Load(r io.Reader) (*Model, error) {
	file, err := format.Read(r)
	if err != nil {
		return nil, err
	}
	m, about := &Model{tags: file.Strings("tags")}, pack.Get[uint32](file, "about")
	if s := file.Strings("scheme"); len(s) > 0 {
		m.scheme = s
	}
	if len(about) != 2 || Kind(about[0]) > Intents || len(m.tags) == 0 || len(m.tags) > maxTags || !m.scheme.sound() {
		return nil, pack.Damaged("its description makes no sense")
	}
	m.kind, m.speakers = Kind(about[0]), about[1] != 0
	if !m.Dialogue() {
		m.trigram, err = loadTrigram(file, len(m.tags), m.tuning().beam)
	}
	if err == nil && m.kind != Trigram {
		m.shapeLinear()
		err = m.linear.load(file)
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (s scheme) sound() bool {
	return s == nil || len(s) == len(iobes) && !slices.Contains(s[:adjacent], "")
}

func (m *linear) load(file *pack.File) (err error) {
	m.moves = pack.Get[float64](file, "chain")
	if m.weights, err = perceptron.Get(file, "weights", m.classes()); err != nil {
		return err
	}
	if n := m.states() + 1; len(m.moves) != n*n || slices.ContainsFunc(m.moves, func(x float64) bool { return !(math.Abs(x) < 1e9) }) {
		return pack.Damaged("its chain makes no sense")
	}
	m.link()
	return nil
}

func loadTrigram(file *pack.File, tags int, beam int32) (m *trigram, err error) {
	m = &trigram{
		tags: tags, beam: beam, stateTags: pack.Get[uint16](file, "states"),
		moves: pack.Get[move](file, "moves"), contexts: pack.Get[uint8](file, "contexts"),
		words: pack.Get[entry](file, "words"), candidates: pack.Get[candidate](file, "candidates"),
		unseen: pack.Get[candidate](file, "unseen"),
	}
	if m.guesser, err = perceptron.Get(file, "guesser", tags); err != nil {
		return nil, err
	}
	if !m.soundMoves() || !m.soundStates() || !m.words.sound(len(m.candidates)) {
		return nil, pack.Damaged("its tables do not fit together")
	}
	return m, nil
}

func (m *trigram) soundMoves() bool {
	states := len(m.stateTags)
	return states > 1 && len(m.moves) == states*states && slices.Max(m.moves).row() < len(m.contexts)/(m.tags+1) &&
		int(slices.Max(m.stateTags[1:])) < m.tags
}

// soundStates tells whether every word, known or not, has a state to be in.
func (m *trigram) soundStates() bool {
	isState := func(c candidate) bool { return c.state != 0 && int(c.state) < len(m.stateTags) }
	if len(m.unseen) != int(looks)*m.tags || countIf(m.candidates, isState) != len(m.candidates) {
		return false
	}
	for states := range slices.Chunk(m.unseen, m.tags) {
		if n := countIf(states, isState); n == 0 || n != countIf(states, func(c candidate) bool { return c.state != 0 }) {
			return false
		}
	}
	return true
}

// sound tells whether every search ends, and within so many candidates.
func (d dictionary) sound(candidates int) bool {
	return bits.OnesCount(uint(len(d))) == 1 && slices.ContainsFunc(d, func(e entry) bool { return !e.known() }) &&
		!slices.ContainsFunc(d, func(e entry) bool { return int(e.first)+int(e.count) > candidates })
}
