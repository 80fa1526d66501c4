package tag

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gohmm/hmm/internal/testenv"
)

func TestUnknownWordDoesNotSpoilTheSentence(t *testing.T) {
	c := slashed(t, "the/D dog/N runs/V", "the/D cat/N sleeps/V", "a/D cat/N runs/V")
	for _, accurate := range []bool{false, true} {
		m := train(t, c, Options{Accurate: accurate})
		for _, unknown := range []string{"wombat", "Wombat", "R2-D2", "袋熊", "\xff", ""} {
			if got := m.Tag([]string{"the", unknown, "sleeps"}); !slices.Equal(got, []string{"D", "N", "V"}) {
				t.Errorf("%v with %q: got %v", m.Kind(), unknown, got)
			}
		}
	}
}

func TestAccentsMayBeApart(t *testing.T) {
	one, two := slashed(t, "caf\u00e9/N\u00e9 cafe/V caf\u00e9/N\u00e9"), slashed(t, "cafe\u0301/Ne\u0301 cafe/V caf\u00e9/N\u00e9")
	m := train(t, one, Options{Accurate: true})
	if !bytes.Equal(saved(t, m), saved(t, train(t, two, Options{Accurate: true}))) {
		t.Error("the models differ")
	}
	if r := evaluate(t, m, two); r.Tokens.Correct != 3 || r.UnseenTokens.Total != 0 {
		t.Errorf("got %+v", r)
	}
}

// babble has some frequent words and many rare ones, all ambiguous.
func babble(random *rand.Rand, sentences int, tags ...string) *Corpus {
	c := new(Corpus)
	for range sentences {
		for range 1 + random.IntN(6) {
			word := random.IntN(1 + random.IntN(1+random.IntN(300)))
			c.Tokens = append(c.Tokens, []string{"w", "W", ""}[word%3]+strconv.Itoa(word))
			c.Tags = append(c.Tags, tags[(word+random.IntN(3))%len(tags)])
		}
		c.endSentence()
	}
	return c
}

// enumerate gives the least cost of all paths through the candidates of some words, after the
// states a and b. With tags, it tries only the one that has them.
func (s *search) enumerate(a, b uint16, words []string, tags []int32) int {
	after := func(a, b uint16) move { return s.moves[int(a)*len(s.stateTags)+int(b)] }
	given := s.contexts[after(a, b).row()*(s.tags+1):]
	if len(words) == 0 {
		return int(given[s.tags])
	}
	least := math.MaxInt32
	for _, c := range slices.Clone(s.candidatesOf(words[0], s.words.lookUp(words[0]))) {
		if tag := s.stateTags[c.state]; tags == nil || tags[0] == int32(tag) {
			cost := int(given[tag]) + after(b, c.state).class() + int(c.cost)
			least = min(least, cost+s.enumerate(b, c.state, words[1:], tags[min(len(tags), 1):]))
		}
	}
	return least
}

func TestSearchAgainstEnumeration(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	s := train(t, babble(random, 500, "a", "b", "c", "d"), Options{}).trigram.newSearch()
	s.beam, s.crowd = 1e6, 2
	c := babble(random, 40, "a")
	tags := make([]int32, len(c.Tokens))
	s.decode(c, tags)
	for i := range c.Ends {
		from, to := c.Bounds(i)
		words := c.Tokens[from:to]
		if got, want := s.enumerate(0, 0, words, tags[from:to]), s.enumerate(0, 0, words, nil); got != want {
			t.Errorf("%v: the path costs %v, and the best %v", words, got, want)
		}
	}
}

func TestSettlingChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	m := train(t, babble(random, 500, "a", "b", "c", "d"), Options{}).trigram
	c := babble(random, 500, "a")
	c.Ends = []int{len(c.Tokens)}
	got, want := make([]int32, len(c.Tokens)), make([]int32, len(c.Tokens))
	often, never := m.newSearch(), m.newSearch()
	often.crowd, never.crowd = 10, math.MaxInt
	often.decode(c, got)
	if never.decode(c, want); !slices.Equal(got, want) || len(often.hypotheses) > len(never.hypotheses)/10 {
		t.Errorf("it kept %d of %d hypotheses; the tags are the same: %v", len(often.hypotheses), len(never.hypotheses), slices.Equal(got, want))
	}
}

func TestSameModelForAnyWorkers(t *testing.T) {
	c := babble(rand.New(rand.NewPCG(2, 2)), 300, "a", "b", "c", "d")
	one, many := train(t, c, Options{Accurate: true, Workers: 1}), train(t, c, Options{Accurate: true, Workers: 8})
	if !bytes.Equal(saved(t, one), saved(t, many)) {
		t.Error("the models differ")
	}
	c = babble(rand.New(rand.NewPCG(3, 3)), 2500, "a")
	got, err := one.TagAll(c, 8)
	check(t, err)
	for i := 0; i < len(c.Ends); i += 25 {
		if from, to := c.Bounds(i); !slices.Equal(got[from:to], one.Tag(c.Tokens[from:to])) {
			t.Errorf("sentence %d is tagged otherwise when alone", i)
		}
	}
}

func TestMillionTokenSentence(t *testing.T) {
	repeats := 1_000_000 / 6
	if testing.Short() {
		repeats = 500
	}
	words := slices.Repeat(strings.Fields("Ada Lovelace lived in London ."), repeats)
	want := slices.Repeat(strings.Fields("B-PER I-PER O O B-LOC O"), repeats)
	c := new(Corpus)
	c.Add(words[:60], want[:60])
	for _, accurate := range []bool{false, true} {
		if m := train(t, c, Options{Accurate: accurate}); !slices.Equal(m.Tag(words), want) {
			t.Errorf("%v: the tags are wrong", m.Kind())
		}
	}
}

func TestTrainingRefuses(t *testing.T) {
	many := new(Corpus)
	for i := range maxTags + 1 {
		many.Add([]string{"w"}, []string{strconv.Itoa(i)})
	}
	for want, c := range map[string]*Corpus{
		"no tokens":                {},
		"2 tokens but 1 tags":      {Tokens: []string{"a", "b"}, Tags: []string{"x"}, Ends: []int{2}},
		"last sentence ends at 0":  {Tokens: []string{"a"}, Tags: []string{"x"}},
		"sentence 2 has no tokens": {Tokens: []string{"a"}, Tags: []string{"x"}, Ends: []int{1, 1}},
		"nothing to learn":         slashed(t, "a/x b/x"),
		"1025 different tags":      many,
	} {
		_, err := Train(t.Context(), c, Options{})
		wantError(t, err, want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Train(ctx, readFile(t, examples, "2"), Options{Accurate: true}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling, got %v", err)
	}
}

func TestQualityOnDevelopmentData(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds")
	}
	for _, c := range []struct {
		training          string
		trigram, accurate float64
	}{{"ewt/train.tsv.gz", 0.947, 0.953}, {"uner-zh/train.tsv", 0.63, 0.665}} {
		path := testenv.Shared(t, "data/text/"+c.training)
		training, dev := readFile(t, path, "2"), readFile(t, filepath.Join(filepath.Dir(path), "dev.tsv"), "2")
		for accurate, want := range map[bool]float64{false: c.trigram, true: c.accurate} {
			m := train(t, training, Options{Accurate: accurate})
			r := evaluate(t, m, dev)
			got := r.Tokens.Accuracy()
			if m.Entities() {
				got = r.Entities.F1()
			}
			if got < want {
				t.Errorf("%s, %v: got %.4f, want %v", c.training, m.Kind(), got, want)
			}
		}
	}
}
