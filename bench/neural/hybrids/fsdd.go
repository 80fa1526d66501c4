package main

import (
	"context"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/neural"
	"github.com/gohmm/hmm/speech/words"
)

const silence = 10 // comes after the digits

func fsdd(folder string, tested []string) {
	bySpeaker := map[string][]words.Recording{}
	for _, archive := range must(filepath.Glob(folder + "/*.tar.gz")) {
		eachFile(archive, func(name string, content io.Reader) {
			parts, sound := strings.Split(name, "_"), must(must(audio.NewReader(content)).ReadAll(audio.FeatureRate))
			bySpeaker[parts[1]] = append(bySpeaker[parts[1]], words.Recording{Name: name, Sound: sound, Text: parts[0]})
		})
	}
	speakers := slices.Sorted(maps.Keys(bySpeaker))
	if len(tested) == 0 {
		tested = speakers
	}
	var all tally
	for _, speaker := range tested {
		var train []words.Recording
		for _, other := range speakers {
			if other != speaker {
				train = append(train, bySpeaker[other]...)
			}
		}
		t := compareOn(train, bySpeaker[speaker])
		t.print(speaker)
		all.cases, all.training = all.cases+t.cases, max(all.training, t.training)
		for i, count := range t.errors {
			all.errors[i] += count
		}
	}
	all.print("FSDD")
}

func compareOn(train, test []words.Recording) tally {
	plain := must(words.Train(context.Background(), train, words.Options{}))

	began := time.Now()
	frames, states, err := plain.Examples(context.Background(), train, words.Options{})
	check(err)
	network := must(neural.Train(context.Background(), frames, states, neural.ForSpeech()))
	hybrid, t := plain.WithScorer(must(network.SpeechScorer(plain.Scorer(), plain.States(), audio.Dimensions))), tally{training: time.Since(began)}

	byPlain, byHybrid, owners := must(plain.NewRecogniser(words.Grammar{})), must(hybrid.NewRecogniser(words.Grammar{})), digitsOf(plain, train)
	for _, r := range test {
		t.count(must(byPlain.Recognise(r.Sound)).Text() == r.Text, hearAlone(network, owners, r.Sound) == digit(r), must(byHybrid.Recognise(r.Sound)).Text() == r.Text)
	}
	return t
}

func digit(r words.Recording) int { return int(r.Text[0] - '0') }

// digitsOf finds the digit that each state belongs to.
func digitsOf(m *words.Model, train []words.Recording) []int32 {
	owners := make([]int32, m.States())
	for _, r := range train {
		t, _ := m.Align(r.Sound, r.Text) // one that does not fit has no states
		for _, state := range t.States {
			owners[state] = int32(digit(r))
		}
	}
	owners[0] = silence
	return owners
}

// hearAlone picks the digit for which it is likeliest that every frame is of that digit or of silence.
func hearAlone(network *neural.Model, owners []int32, sound audio.Sound) int {
	frames, totals := must(hmm.Numbers(must(sound.Features()), audio.Dimensions)), make([]float64, silence)
	for logs := range slices.Chunk(must(network.Outputs(frames, 0)), len(owners)) {
		shares := byOwner(logs, owners, silence+1)
		for d := range totals {
			totals[d] += math.Log(shares[d] + shares[silence])
		}
	}
	return floats.MaxIdx(totals)
}

// byOwner adds up the probabilities of states, which are given as logarithms.
func byOwner(logs []float64, owners []int32, count int) []float64 {
	shares := make([]float64, count)
	for state, owner := range owners {
		shares[owner] += math.Exp(logs[state])
	}
	return shares
}
