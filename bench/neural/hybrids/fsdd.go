package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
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

func fsdd(folder string) {
	bySpeaker := map[string][]words.Recording{}
	for _, archive := range must(filepath.Glob(folder + "/*.tar.gz")) {
		eachFile(archive, func(name string, content io.Reader) {
			parts, sound := strings.Split(name, "_"), must(must(audio.NewReader(content)).ReadAll(audio.FeatureRate))
			bySpeaker[parts[1]] = append(bySpeaker[parts[1]], words.Recording{Name: name, Sound: sound, Text: parts[0]})
		})
	}
	speakers := slices.Sorted(maps.Keys(bySpeaker))
	var single, adapted, joined tally
	for _, speaker := range speakers {
		var train []words.Recording
		for _, other := range speakers {
			if other != speaker {
				train = append(train, bySpeaker[other]...)
			}
		}
		r := newRivals(train)
		single.report(speaker, r.single(bySpeaker[speaker]))
		adapted.report(speaker+", adapted", r.adapted(bySpeaker[speaker]))
		joined.report(speaker+", in strings", r.joined(bySpeaker[speaker]))
	}
	single.print("FSDD")
	adapted.print("FSDD, adapted")
	joined.print("FSDD, in strings")
}

type rivals struct {
	plain, hybrid *words.Model
	network       *neural.Model
	owners        []int32
}

func newRivals(train []words.Recording) rivals {
	plain := must(words.Train(context.Background(), train, words.Options{}))

	began := time.Now()
	frames, states, err := plain.Examples(context.Background(), train, words.Options{})
	check(err)
	network := must(neural.Train(context.Background(), frames, states, neural.ForSpeech()))
	fmt.Printf("the network trains in %.0f s\n", time.Since(began).Seconds())
	return rivals{plain, plain.WithScorer(must(network.SpeechScorer(plain.Scorer(), plain.States(), audio.Dimensions))), network, digitsOf(plain, train)}
}

func (r rivals) recognisers(g words.Grammar) map[string]*words.Recogniser {
	return map[string]*words.Recogniser{mixtures: must(r.plain.NewRecogniser(g)), hybrid: must(r.hybrid.NewRecogniser(g))}
}

func (r rivals) single(test []words.Recording) (t tally) {
	recognisers := r.recognisers(words.Grammar{})
	for _, clip := range test {
		t.count(alone, hearAlone(r.network, r.owners, clip.Sound) == digit(clip))
		for name, recogniser := range recognisers {
			t.count(name, must(recogniser.Recognise(clip.Sound)).Text() == clip.Text)
		}
	}
	return t
}

func (r rivals) adapted(test []words.Recording) (t tally) {
	var sounds []audio.Sound
	for _, clip := range test {
		sounds = append(sounds, clip.Sound)
	}
	for name, recogniser := range r.recognisers(words.Grammar{}) {
		_, transcripts, err := recogniser.Adapt(context.Background(), sounds, 0)
		check(err)
		for i, clip := range test {
			t.count(name, transcripts[i].Text() == clip.Text)
		}
	}
	return t
}

// joined counts the strings of four clips that have any error. Every other string has pauses.
func (r rivals) joined(test []words.Recording) (t tally) {
	recognisers, order := r.recognisers(words.Grammar{Connected: true}), rand.New(rand.NewPCG(1, 1)).Perm(len(test))
	for i, clips := range slices.Collect(slices.Chunk(order, 4)) {
		sound, pause := audio.Sound{Rate: audio.FeatureRate}, make([]float32, i%2*audio.FeatureRate/4)
		var said []string
		for _, clip := range clips {
			sound.Samples, said = slices.Concat(sound.Samples, test[clip].Sound.Samples, pause), append(said, test[clip].Text)
		}
		for name, recogniser := range recognisers {
			t.count(name, must(recogniser.Recognise(sound)).Text() == strings.Join(said, " "))
		}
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
