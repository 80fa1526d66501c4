package words_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/speech/internal/samples"
	"github.com/gohmm/hmm/speech/words"
)

// The full evaluation is in bench/speech. This takes a third of the training takes of four speakers.
func TestSpokenDigits(t *testing.T) {
	var train, test, stranger []words.Recording
	for _, speaker := range []string{"george", "jackson", "nicolas", "theo", "yweweler"} {
		for _, clip := range samples.Archive(t, "fsdd/"+speaker+".tar.gz") {
			var digit, take int
			_, err := fmt.Sscanf(clip.Name, "%d_"+speaker+"_%d.wav", &digit, &take)
			check(t, err)
			r := words.Recording{Sound: clip.Sound, Text: strings.Fields("zero one two three four five six seven eight nine")[digit]}
			switch {
			case speaker == "jackson" && take < 10:
				stranger = append(stranger, r)
			case speaker == "jackson":
			case take < 5:
				test = append(test, r)
			case take%3 == 0:
				train = append(train, r)
			}
		}
	}
	rng, joined := rand.New(rand.NewPCG(1, 1)), make([]words.Recording, 40)
	for i := range joined {
		r := &joined[i]
		r.Sound.Rate = audio.FeatureRate
		for range 5 {
			word := test[rng.IntN(len(test))]
			r.Text += " " + word.Text
			r.Sound.Samples = append(append(r.Sound.Samples, word.Sound.Samples...), make([]float32, i%2*rng.IntN(4000))...)
		}
	}
	file, err := os.ReadFile("testdata/digits.dict")
	check(t, err)
	lexicon, err := words.ReadLexicon(strings.NewReader(string(file)))
	check(t, err)

	for name, o := range map[string]words.Options{"words": {}, "phonemes": {Lexicon: lexicon}} {
		m, err := words.Train(t.Context(), train, o)
		check(t, err)
		for _, c := range []struct {
			name       string
			recordings []words.Recording
			most       float64
		}{{"test takes", test, 0.02}, {"a new speaker", stranger, 0.12}, {"strings", joined, 0.04}} {
			var all words.Errors
			for _, r := range c.recordings {
				all.Add(words.Compare(r.Text, recognise(t, m, words.Grammar{Connected: c.name == "strings"}, r.Sound).Text()))
			}
			if t.Logf("%s, %s: %+v", name, c.name, all); all.Words == 0 || all.Rate() > c.most {
				t.Errorf("%s, %s: the word error rate is above %v", name, c.name, c.most)
			}
		}
	}
}
