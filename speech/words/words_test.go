package words_test

import (
	"bytes"
	"context"
	"math"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/speech/internal/samples"
	"github.com/gohmm/hmm/speech/words"
)

var check = samples.Check

func whistled(texts ...string) (recordings []words.Recording) {
	for i, text := range texts {
		recordings = append(recordings, words.Recording{Name: text, Text: text, Sound: samples.Say(strings.ReplaceAll(" "+strings.ToLower(text)+" ", " ", "  "), i)})
	}
	return recordings
}

// phonemeModel has never heard the word "cab", or any word alone.
var phonemeModel = sync.OnceValues(func() (*words.Model, error) {
	lexicon, err := words.ReadLexicon(strings.NewReader("AB A B\nBCA B C A\nCAB C A B\nACB A C B\nBAD B A D\n"))
	if err != nil {
		return nil, err
	}
	return words.Train(context.Background(), whistled("ab bca", "bca acb", "acb ab"), words.Options{Lexicon: lexicon, Components: 1})
})

func recognise(t *testing.T, m *words.Model, g words.Grammar, sound audio.Sound) words.Transcript {
	t.Helper()
	r, err := m.NewRecogniser(g)
	check(t, err)
	transcript, err := r.Recognise(sound)
	check(t, err)
	return transcript
}

func saved(t *testing.T, m *words.Model) []byte {
	t.Helper()
	var file bytes.Buffer
	err := m.Save(&file)
	check(t, err)
	return file.Bytes()
}

func TestGrammars(t *testing.T) {
	m, err := phonemeModel()
	check(t, err)
	for _, c := range []struct {
		grammar     words.Grammar
		sound, want string
	}{
		{words.Grammar{}, " cab ", "cab"},
		{words.Grammar{}, "bca acb", "bca acb"},
		{words.Grammar{}, "    ", ""},
		{words.Grammar{}, "", ""},
		{words.Grammar{Connected: true}, "ab ab  cabacb", "ab ab cab acb"},
		{words.Grammar{Phrases: []string{"ab cab", "AB, ab!", "acb"}}, "ab ab", "ab ab"},
		{words.Grammar{Phrases: []string{"ab cab", "bca"}}, "ab ab", "ab cab"},
	} {
		if got := recognise(t, m, c.grammar, samples.Say(c.sound, 9)).Text(); got != c.want {
			t.Errorf("%+v finds %q in %q, want %q", c.grammar, got, c.sound, c.want)
		}
	}
	if _, err := m.NewRecogniser(words.Grammar{Phrases: []string{"bad"}}); err == nil || !strings.Contains(err.Error(), `"bad"`) {
		t.Errorf("a word with a phoneme that was never heard gives %v", err)
	}
}

func TestAlignmentFindsEachPhoneme(t *testing.T) {
	m, err := phonemeModel()
	check(t, err)
	text := strings.Repeat("  cab   acb", 12) // longer than is scored at once
	transcript, err := m.Align(samples.Say(text, 5), text)
	check(t, err)
	var heard string
	for _, w := range transcript.Words {
		for _, p := range w.Phonemes {
			heard += strings.ToLower(p.Text)
			if at := int((p.Start + p.End) / 2 / samples.Letter); !strings.EqualFold(text[at:at+1], p.Text) || math.Abs(p.End-p.Start-samples.Letter) > 0.07 {
				t.Errorf("%+v is out of place", p)
			}
		}
	}
	if heard != strings.ReplaceAll(text, " ", "") || len(transcript.States) != 10*len(text) {
		t.Errorf("got %s, with %d states", heard, len(transcript.States))
	}
	if _, err := m.Align(samples.Say("a", 5), text); err == nil {
		t.Error("a tenth of a second holds 24 words")
	}
}

func TestConfidenceFallsForAnUnknownWord(t *testing.T) {
	m, err := phonemeModel()
	check(t, err)
	right, err := m.Align(samples.Say(" acb ", 1), "acb")
	check(t, err)
	wrong, err := m.Align(samples.Say(" bca ", 1), "acb")
	check(t, err)
	if a, b := right.Words[0].Confidence, wrong.Words[0].Confidence; !(a > 0.8 && a <= 1 && b < 0.2) {
		t.Errorf("the confidence is %v in the right word and %v in a wrong one", a, b)
	}
}

func TestAdaptingFitsAnotherMicrophone(t *testing.T) {
	m, err := phonemeModel()
	check(t, err)
	muffled := func(text string, seed int) audio.Sound {
		s := samples.Say(text, seed)
		for i := 1; i < len(s.Samples); i++ {
			s.Samples[i] += 0.9 * s.Samples[i-1]
		}
		return s
	}
	r, err := m.NewRecogniser(words.Grammar{Connected: true})
	check(t, err)
	adapted, transcripts, err := r.Adapt(t.Context(), []audio.Sound{muffled("ab bca acb ab bca acb", 1), muffled("", 1)}, 2)
	check(t, err)
	before, err := r.Recognise(muffled(" acb ", 1))
	check(t, err)
	after, err := adapted.Recognise(muffled(" acb ", 1))
	check(t, err)
	if transcripts[0].Text() != "ab bca acb ab bca acb" || after.Text() != "acb" || after.Words[0].Confidence <= before.Words[0].Confidence {
		t.Errorf("got %q, and %+v after %+v", transcripts[0].Text(), after.Words, before.Words)
	}
}

// script scores the states of a known path, whatever the sound.
type script struct {
	path   []int32
	states int
}

func (s script) Score(dst, _ []float64, first int) {
	clear(dst)
	for t := range len(dst) / s.states {
		dst[t*s.states+int(s.path[first+t])] = 20
	}
}

func TestAnotherScorerReplacesTheMixtures(t *testing.T) {
	m, err := phonemeModel()
	check(t, err)
	aligned, err := m.Align(samples.Say("ab cab", 1), "ab cab")
	check(t, err)
	got := recognise(t, m.WithScorer(script{aligned.States, m.States()}), words.Grammar{Connected: true}, samples.Say("      ", 1))
	if got.Text() != "ab cab" || !reflect.DeepEqual(got.States, aligned.States) {
		t.Errorf("got %q", got.Text())
	}
}

func TestModelFiles(t *testing.T) {
	recordings := whistled("Ab", "Ab", "Fe", "fe")
	m, err := words.Train(t.Context(), recordings, words.Options{Workers: 1, Components: 1})
	check(t, err)
	again, err := words.Train(t.Context(), recordings, words.Options{Workers: 5, Components: 1})
	check(t, err)
	if !bytes.Equal(saved(t, m), saved(t, again)) {
		t.Error("the model depends on the number of workers")
	}
	old, err := os.ReadFile("testdata/whistles.hmm")
	check(t, err)
	for _, file := range [][]byte{old, saved(t, m)} {
		loaded, err := words.Load(bytes.NewReader(file))
		check(t, err)
		if got := recognise(t, loaded, words.Grammar{Connected: true}, samples.Say("fe ab", 7)).Text(); got != "fe Ab" {
			t.Errorf("got %q", got)
		}
	}
}

func TestTrainingNamesWhatIsWrong(t *testing.T) {
	lexicon := words.Lexicon{"ab": {{"A", "B"}}}
	for want, recordings := range map[string][]words.Recording{
		"no recordings":                       nil,
		"x: the transcript has no words":      {{Name: "x", Text: " ... ", Sound: samples.Say("ab", 0)}},
		"x: there is no sound":                {{Name: "x", Text: "ab", Sound: audio.Sound{Samples: make([]float32, 4000), Rate: 8000}}},
		"lacks words of the transcripts: cd":  whistled("ab cd"),
		"too short for their transcripts: x":  {{Name: "x", Text: "ab ab ab ab", Sound: samples.Say("a", 0)}},
		"x: the sampling rate is 0 Hz; it mu": {{Name: "x", Text: "ab"}},
	} {
		if _, err := words.Train(t.Context(), recordings, words.Options{Lexicon: lexicon}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		said, found string
		want        words.Errors
	}{
		{"One, two.", "one two", words.Errors{Words: 2}},
		{"k i t t e n", "s i t t i n g", words.Errors{Words: 6, Substitutions: 2, Insertions: 1}},
		{"a b c", "a c", words.Errors{Words: 3, Deletions: 1}},
		{"", "a b", words.Errors{Insertions: 2}},
		{"a b", "", words.Errors{Words: 2, Deletions: 2}},
	} {
		if got := words.Compare(c.said, c.found); got != c.want {
			t.Errorf("%q as %q: got %+v, want %+v", c.said, c.found, got, c.want)
		}
	}
}

const lexiconText = "\ufeff;;; a comment\r\nZERO  Z IH1 R OW0\r\nZERO(1)  Z IY1 R OW0 # rare\r\n\r\nzero\tZ IH R OW\r\nma m a1\r\n"

func TestReadLexicon(t *testing.T) {
	got, err := words.ReadLexicon(strings.NewReader(lexiconText))
	check(t, err)
	if want := (words.Lexicon{"zero": {{"Z", "IH", "R", "OW"}, {"Z", "IY", "R", "OW"}}, "ma": {{"m", "a1"}}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
	if _, err := words.ReadLexicon(strings.NewReader("a AH\nb\n")); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("a word without phonemes gives %v", err)
	}
}

func FuzzReadLexicon(f *testing.F) {
	f.Add(lexiconText)
	f.Fuzz(func(t *testing.T, text string) {
		lexicon, _ := words.ReadLexicon(strings.NewReader(text))
		for word, pronunciations := range lexicon {
			if word == "" || len(pronunciations[0]) == 0 {
				t.Errorf("%q is %v", word, pronunciations)
			}
		}
	})
}
