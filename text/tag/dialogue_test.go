package tag

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// script is a chain of acts. Confirming and closing use the same words, so that only their place
// tells them apart.
var script = map[string]struct{ speaker, words, next string }{
	"greet":   {"agent", "hello welcome morning help", "ask"},
	"ask":     {"user", "where when price order parcel late", "answer answer check"},
	"check":   {"agent", "which number mean name repeat", "confirm"},
	"confirm": {"user", "yes okay right fine", "answer"},
	"answer":  {"agent", "arrives tomorrow costs euros shipped monday", "ask ask close"},
	"close":   {"user", "yes okay right fine", "bye"},
	"bye":     {"agent", "goodbye thanks calling day", ""},
}

func simulate(dialogues int, seed uint64) *Corpus {
	c, random := new(Corpus), rand.New(rand.NewPCG(seed, 5))
	pick := func(from string) string {
		choices := strings.Split(from, " ")
		return choices[random.IntN(len(choices))]
	}
	for range dialogues {
		for act := "greet"; act != ""; act = pick(script[act].next) {
			words := []string{pick(script[act].words)}
			for range 1 + random.IntN(4) {
				words = append(words, pick(script[act].words+" the a it um well"))
			}
			c.Tokens, c.Tags, c.Speakers = append(c.Tokens, strings.Join(words, " ")), append(c.Tags, act), append(c.Speakers, script[act].speaker)
		}
		c.endSentence()
	}
	return c
}

func TestActs(t *testing.T) {
	training, test := simulate(25, 1), simulate(30, 2)
	m := train(t, training, Options{Dialogue: true})
	if got := evaluate(t, m, test).Tokens.Accuracy(); got < 0.98 {
		t.Errorf("with speakers, the accuracy is %v", got)
	}
	training.Speakers, test.Speakers = nil, nil
	_, err := m.TagAll(test, 1)
	wantError(t, err, "speakers")
	if got := evaluate(t, train(t, training, Options{Dialogue: true}), test).Tokens.Accuracy(); got < 0.98 {
		t.Errorf("without speakers, the accuracy is %v", got)
	}
}

func TestDiscover(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow under emulation")
	}
	training, test := simulate(150, 1), simulate(100, 2)
	training.Tags, training.Speakers = nil, nil
	for seed := range uint64(4) {
		m, err := Discover(t.Context(), training, len(script), Options{Seed: seed, Workers: 4})
		check(t, err)
		if got := evaluate(t, m, test).Tokens.Accuracy(); got < 0.98 {
			t.Errorf("seed %d: the accuracy is %v", seed, got)
		}
		if seed == 0 {
			alone, err := Discover(t.Context(), training, len(script), Options{Workers: 1})
			if check(t, err); !bytes.Equal(saved(t, m), saved(t, alone)) {
				t.Error("the model depends on the number of workers")
			}
		}
	}
}

func TestKeywords(t *testing.T) {
	got := Keywords([]string{"The bill, please", "the bill", "the 天气"}, []string{"pay", "pay", "chat"}, 1)
	if !slices.Equal(got["pay"], []string{"bill"}) || !slices.Equal(got["chat"], []string{"天"}) {
		t.Errorf("got %v", got)
	}
}
