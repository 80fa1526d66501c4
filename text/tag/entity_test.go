package tag

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gohmm/hmm/metrics"
)

// schemes has the same three entities in each scheme, and a pattern for its well-formed tags of type X.
var schemes = []struct{ tags, entity string }{
	{"B-X I-X I-X B-X O B-Y", "B-X (I-X )*"},
	{"I-X I-X I-X B-X O I-Y", "I-X (I-X |B-X )*"},
	{"B-X I-X E-X S-X O S-Y", "S-X |B-X (I-X )*E-X "},
	{"B-X I-X L-X U-X O U-Y", "U-X |B-X (I-X )*L-X "},
	{"B_X M_X E_X S_X O S_Y", "S_X |B_X (M_X )*E_X "},
}

func TestSpans(t *testing.T) {
	for _, s := range schemes {
		if got := Spans(strings.Fields(s.tags)); !slices.Equal(got, []Span{{"X", 0, 3}, {"X", 3, 4}, {"Y", 5, 6}}) {
			t.Errorf("%s: got %v", s.tags, got)
		}
	}
	if got := Spans(strings.Fields("O I-X I-Y NOUN B I")); !slices.Equal(got, []Span{{"X", 1, 2}, {"Y", 2, 3}, {"", 4, 6}}) {
		t.Errorf("ill-formed tags: got %v", got)
	}
	if got := (Span{Start: 1, End: 5}).Text([]string{"在", "北京", "大学", "New", "York"}); got != "北京大学New York" {
		t.Errorf("got the text %q", got)
	}
}

func TestEntityTagsAreWellFormedInTheSchemeOfTraining(t *testing.T) {
	words, random := strings.Fields("a b c d e f unknown"), rand.New(rand.NewPCG(4, 4))
	for _, s := range schemes {
		c, tags := new(Corpus), strings.Fields(s.tags)
		for range 5 {
			c.Add(words[:6], tags)
		}
		wellFormed := regexp.MustCompile("^(O |" + s.entity + "|" + strings.ReplaceAll(s.entity, "X", "Y") + ")*$")
		for _, accurate := range []bool{false, true} {
			m := train(t, c, Options{Accurate: accurate})
			if got := m.Tag(words[:6]); !slices.Equal(got, tags) {
				t.Errorf("%v: got %v, want %v", m.Kind(), got, tags)
			}
			for range 30 {
				random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
				if got := strings.Join(m.Tag(words), " ") + " "; !wellFormed.MatchString(got) {
					t.Errorf("%v, trained on %s: got %s", m.Kind(), s.tags, got)
				}
			}
			slices.Sort(words)
		}
	}
}

func TestStrayTagAmongEntities(t *testing.T) {
	_, err := Train(t.Context(), slashed(t, "Ada/B-PER King/I-PER ran/O", "so/o did/O I/O"), Options{})
	wantError(t, err, `"so" in sentence 2 has the tag "o"`)
	if train(t, slashed(t, "New/B-N York/I-N is/V big/A"), Options{}).Entities() {
		t.Error("mixed tags pass for entities")
	}
}

func TestEntitiesWithoutTypes(t *testing.T) {
	c := slashed(t, "a/B b/I c/I d/O e/B f/B")
	for _, accurate := range []bool{false, true} {
		m := train(t, c, Options{Accurate: accurate})
		if got := m.Tag(c.Tokens); !slices.Equal(got, c.Tags) || !slices.Equal(m.Tags(), []string{"B", "I", "O"}) {
			t.Errorf("%v: got %v, of %v", m.Kind(), got, m.Tags())
		}
		if got := evaluate(t, m, c).Entities; got != (metrics.Matches{Correct: 3, Predicted: 3, Reference: 3}) {
			t.Errorf("%v: got %+v", m.Kind(), got)
		}
	}
}

func TestEvaluate(t *testing.T) {
	m := train(t, readFile(t, examples, "3"), Options{})
	// The model finds Ada Lovelace and London in the first, and Ada Byron and London in the second.
	r := evaluate(t, m, slashed(t, "Ada/S-PER Lovelace/O lived/O in/O London/S-LOC ./O", "Ada/B-PER Byron/E-PER lived/S-PER in/O London/S-LOC ./O"))
	want := Report{
		Tokens: metrics.Tally{Correct: 10, Total: 12}, UnseenTokens: metrics.Tally{Correct: 1, Total: 1},
		Entities: metrics.Matches{Correct: 3, Predicted: 4, Reference: 5}, UnseenEntities: metrics.Matches{Correct: 1, Predicted: 1, Reference: 1},
	}
	if r.Tokens != want.Tokens || r.UnseenTokens != want.UnseenTokens || r.Entities != want.Entities || r.UnseenEntities != want.UnseenEntities ||
		r.Classes["PER"] != (metrics.Matches{Correct: 1, Predicted: 2, Reference: 3}) {
		t.Errorf("got %+v, want %+v", *r, want)
	}
}
