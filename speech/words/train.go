package words

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/speech/internal/acoustic"
)

// A Recording is a sound, and the words that are said in it.
type Recording struct {
	Name  string // for messages
	Sound audio.Sound
	Text  string
}

// Options say how to train. The zero value learns whole words.
type Options struct {
	// Lexicon makes the model one of phonemes, which can recognise words that were never recorded.
	Lexicon Lexicon
	// Components is the most Gaussians in a state. A state with few frames gets fewer.
	Components int
	Seed       uint64
	Workers    int               // the default is one per core; the model is the same for any number
	Note       func(text string) // hears of what the user should check
}

const (
	statesPerPhoneme = 3
	// A longer lexicon is taken for a dictionary of the language, and not for the words to listen for.
	// More phrases than this are taken for samples of speech, and not for commands.
	mostListed = 1000
)

// Train learns a model from transcripts alone: no times are needed.
func Train(ctx context.Context, recordings []Recording, o Options) (*Model, error) {
	if o.Note == nil {
		o.Note = func(string) {}
	}
	c, err := newCorpus(ctx, recordings, o.Workers)
	if err != nil {
		return nil, err
	}
	m := &Model{phonemes: o.Lexicon != nil, bounds: []int32{acoustic.Silence + 1}, offsets: []int32{0}}
	plan := acoustic.Options{Components: 4, Rounds: 4, Seed: o.Seed, Workers: o.Workers}
	if m.phonemes {
		plan.Components = 16
		if err := m.definePhonemes(c, o); err != nil {
			return nil, err
		}
	} else {
		m.defineWords(c)
	}
	plan.States, plan.Components = int(m.bounds[len(m.units)]), cmp.Or(o.Components, plan.Components)
	lessons, err := m.lessons(c, o.Note)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(c.clips, func(c clip) bool { return len(c.words) > 1 }) {
		plan.Rounds *= 3 // the bounds between words take longer to settle
	}
	if m.mixtures, err = acoustic.Train(ctx, lessons, plan); err != nil {
		return nil, err
	}
	return m.WithScorer(m.mixtures), nil
}

// corpus is the recordings, analysed.
type corpus struct {
	clips     []clip
	spellings map[string]string // of each folded word
}

type clip struct {
	name  string
	words []string // folded
	power []float64
	loud  int // frames
}

func newCorpus(ctx context.Context, recordings []Recording, workers int) (*corpus, error) {
	if len(recordings) == 0 {
		return nil, errors.New("there are no recordings")
	}
	c := &corpus{clips: make([]clip, len(recordings)), spellings: map[string]string{}}
	for i, r := range recordings {
		for _, word := range split(r.Text) {
			// A capital stays only if the word always has it.
			key := fold(word)
			if c.clips[i].words = append(c.clips[i].words, key); c.spellings[key] == "" {
				c.spellings[key] = word
			} else if c.spellings[key] != word {
				c.spellings[key] = key
			}
		}
		if c.clips[i].name = r.Name; c.clips[i].words == nil {
			return nil, fmt.Errorf("%s: the transcript has no words", r.Name)
		}
	}
	return c, acoustic.Each(ctx, workers, len(recordings), func(i int) (err error) {
		clip := &c.clips[i]
		if clip.power, err = acoustic.Analyse(recordings[i].Sound); err != nil {
			return fmt.Errorf("%s: %w", clip.name, err)
		}
		for _, loud := range acoustic.Loud(clip.power) {
			if loud {
				clip.loud++
			}
		}
		return nil
	})
}

func (c *corpus) frames() (loud int) {
	for _, clip := range c.clips {
		loud += clip.loud
	}
	return loud
}

func (m *Model) addUnit(name string, states int) {
	m.units, m.bounds = append(m.units, name), append(m.bounds, m.bounds[len(m.units)]+int32(states))
}

func (m *Model) addEntry(spelling string, units ...int32) {
	m.spellings, m.pronunciations = append(m.spellings, spelling), append(m.pronunciations, units...)
	m.offsets = append(m.offsets, int32(len(m.pronunciations)))
}

// defineWords gives each word states in proportion to its usual length.
func (m *Model) defineWords(c *corpus) {
	lengths := map[string][]int{}
	for _, clip := range c.clips {
		for _, word := range clip.words {
			lengths[word] = append(lengths[word], clip.loud/len(clip.words))
		}
	}
	for i, word := range slices.Sorted(maps.Keys(lengths)) {
		m.addUnit(c.spellings[word], acoustic.StatesFor(lengths[word]))
		m.addEntry(c.spellings[word], int32(i))
	}
	m.vocabulary = m.spellings
}

// definePhonemes makes units of the phonemes that the transcripts are sure to have, and entries of
// all pronunciations that need no others.
func (m *Model) definePhonemes(c *corpus, o Options) error {
	var unknown []string
	units := map[string]int32{}
	for _, word := range slices.Sorted(maps.Keys(c.spellings)) {
		if len(o.Lexicon[word]) == 0 || len(o.Lexicon[word][0]) == 0 {
			unknown = append(unknown, c.spellings[word])
			continue
		}
		for _, phoneme := range o.Lexicon[word][0] {
			if _, ok := units[phoneme]; !ok {
				units[phoneme] = int32(len(m.units))
				m.addUnit(phoneme, statesPerPhoneme)
			}
		}
	}
	if unknown != nil {
		return fmt.Errorf("the lexicon lacks words of the transcripts: %s", acoustic.Some(unknown))
	}
	for _, word := range slices.Sorted(maps.Keys(o.Lexicon)) {
		spelling, before := cmp.Or(c.spellings[word], word), len(m.spellings)
		for _, phonemes := range o.Lexicon[word] {
			if known := lookUp(units, phonemes); known != nil {
				m.addEntry(spelling, known...)
			}
		}
		if len(m.spellings) == before {
			unknown = append(unknown, word)
		} else if len(o.Lexicon) <= mostListed || c.spellings[word] != "" {
			m.vocabulary = append(m.vocabulary, spelling)
		}
	}
	if unknown != nil && len(o.Lexicon) <= mostListed {
		o.Note("no recording has some phoneme of these words, so they cannot be recognised: " + acoustic.Some(unknown))
	}
	return nil
}

// lookUp gives the unit of each phoneme, or nil if one has none.
func lookUp(units map[string]int32, phonemes []string) (found []int32) {
	for _, phoneme := range phonemes {
		unit, ok := units[phoneme]
		if !ok {
			return nil
		}
		found = append(found, unit)
	}
	return found
}

// lessons groups the clips by transcript, and notes the phrases.
func (m *Model) lessons(c *corpus, note func(string)) (lessons []acoustic.Lesson, err error) {
	byText := map[string][]clip{}
	for _, clip := range c.clips {
		text := strings.Join(clip.words, " ")
		byText[text] = append(byText[text], clip)
	}
	var short []string
	copies := acoustic.CopiesFor(c.frames())
	for _, text := range slices.Sorted(maps.Keys(byText)) {
		l := acoustic.Lesson{Copies: copies}
		if l.Graph, err = m.transcriptGraph(text); err != nil {
			return nil, err
		}
		words, shortest := byText[text][0].words, 0
		for _, word := range words {
			entry, _, _ := m.entries(word) // the graph has it
			states := m.statesOf(entry)
			l.Rough, shortest = append(l.Rough, states...), shortest+acoustic.Shortest(len(states))
		}
		for _, clip := range byText[text] {
			if len(clip.power)/audio.Bands < shortest {
				short = append(short, clip.name)
			} else {
				l.Powers = append(l.Powers, clip.power)
			}
		}
		if lessons = append(lessons, l); len(words) > 1 {
			m.phrases = append(m.phrases, text)
		}
	}
	if len(m.phrases) > mostListed {
		m.phrases = nil
	}
	if 2*len(short) >= len(c.clips) {
		return nil, fmt.Errorf("the recordings are too short for their transcripts: %s", acoustic.Some(short))
	} else if short != nil {
		note("left out, as too short for their transcripts: " + acoustic.Some(short))
	}
	return lessons, nil
}
