package tag

import (
	"io"
	"math"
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
		words := make([]string, len(t.words))
		for word, number := range t.words {
			words[number] = word
		}
		file.PutStrings("words", words)
		pack.Put(file, "entries", t.entries)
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
	if len(about) != 2 || Kind(about[0]) > Intents || len(m.tags) == 0 || len(m.tags) > MaxTags || !m.scheme.sound() {
		return nil, pack.Damaged("its description makes no sense")
	}
	m.kind, m.speakers = Kind(about[0]), about[1] != 0
	if !m.Dialogue() {
		m.trigram, err = loadTrigram(file, len(m.tags))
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
	if n := m.states() + 1; len(m.moves) != n*n || slices.ContainsFunc(m.moves, func(x float64) bool { return !moderate(x) }) {
		return pack.Damaged("its chain makes no sense")
	}
	m.link()
	return nil
}

func loadTrigram(file *pack.File, tags int) (m *trigram, err error) {
	m = &trigram{
		tags: tags, stateTags: pack.Get[int32](file, "states"),
		moves: pack.Get[move](file, "moves"), contexts: pack.Get[float32](file, "contexts"),
		entries: pack.Get[entry](file, "entries"), candidates: pack.Get[candidate](file, "candidates"),
		unseen: pack.Get[candidate](file, "unseen"),
	}
	words := file.Strings("words")
	if m.guesser, err = perceptron.Get(file, "guesser", tags); err != nil {
		return nil, err
	}
	if !m.soundMoves() || !m.soundWords(len(words)) {
		return nil, pack.Damaged("its tables do not fit together")
	}
	m.words = make(map[string]int32, len(words))
	for number, word := range words {
		m.words[word] = int32(number)
	}
	if len(m.words) != len(words) {
		return nil, pack.Damaged("it lists a word twice")
	}
	return m, nil
}

// moderate is false for what would overflow a sum, and for NaN.
func moderate[F float32 | float64](x F) bool { return math.Abs(float64(x)) < 1e9 }

func (m *trigram) soundMoves() bool {
	states := len(m.stateTags)
	return states > 1 && len(m.moves) == states*states &&
		!slices.ContainsFunc(m.stateTags[1:], func(tag int32) bool { return tag < 0 || int(tag) >= m.tags }) &&
		!slices.ContainsFunc(m.contexts, func(x float32) bool { return !moderate(x) }) &&
		!slices.ContainsFunc(m.moves, func(v move) bool {
			return v.context < 0 || int(v.context)+m.tags >= len(m.contexts) || !moderate(v.class)
		})
}

// soundWords tells whether every word, known or not, has a state to be in.
func (m *trigram) soundWords(words int) bool {
	wrong := func(c candidate) bool { return c.state < 0 || int(c.state) >= len(m.stateTags) || !moderate(c.score) }
	isState := func(c candidate) bool { return c.state != 0 }
	if len(m.entries) != words+1 || len(m.unseen) != int(looks)*m.tags || slices.ContainsFunc(m.unseen, wrong) ||
		slices.ContainsFunc(m.candidates, func(c candidate) bool { return wrong(c) || !isState(c) }) ||
		m.entries[0].first != 0 || int(m.entries[words].first) != len(m.candidates) {
		return false
	}
	for states := range slices.Chunk(m.unseen, m.tags) {
		if !slices.ContainsFunc(states, isState) {
			return false
		}
	}
	for w := range words {
		if m.entries[w].first >= m.entries[w+1].first {
			return false
		}
	}
	return true
}
