package wake

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/speech/internal/acoustic"
)

// A Clip is a recording to learn from.
type Clip struct {
	Name  string // for messages
	Sound audio.Sound
}

// Options say how to train.
type Options struct {
	// Others are recordings of any length that do not have the word: other speech, above all.
	Others  []audio.Sound
	Seed    uint64
	Workers int               // the default is one per core; the model is the same for any number
	Note    func(text string) // hears of what the user should check
}

// FewestClips is the least that Train takes.
const FewestClips = 3

// Train learns a wake word from clips that each have it once, with or without quiet around it.
func Train(ctx context.Context, clips []Clip, o Options) (*Model, error) {
	if o.Note == nil {
		o.Note = func(string) {}
	}
	if len(clips) < FewestClips {
		return nil, fmt.Errorf("training needs at least %d clips of the word, and ten or more are better; there are %d", FewestClips, len(clips))
	}
	rng := rand.New(rand.NewPCG(o.Seed, 0))
	said := make([]piece, len(clips))
	err := acoustic.Each(ctx, o.Workers, len(clips), func(i int) error {
		power, err := acoustic.Analyse(clips[i].Sound)
		if err != nil {
			return fmt.Errorf("%s: %w", clips[i].Name, err)
		}
		said[i] = wordIn(power)
		return nil
	})
	if err != nil {
		return nil, err
	}
	others, err := otherPieces(ctx, o, rng)
	if err != nil {
		return nil, err
	}
	if len(o.Others) > 0 && len(others) == 0 {
		o.Note("the other recordings are silent or too short, and taught nothing")
	}
	m, err := fit(ctx, said, group(others, rng), o)
	if err != nil {
		return nil, err
	}
	if err = m.calibrate(ctx, said, others, o); err != nil {
		return nil, err
	}
	var odd []string
	for i, t := range m.newSpotter().try(said, nil) {
		if t.score < m.threshold-1 {
			odd = append(odd, clips[i].Name)
		}
	}
	if odd != nil {
		o.Note("these clips do not sound like the rest; check that each has the word, once: " + acoustic.Some(odd))
	}
	return m, nil
}

// wordIn finds the word in a clip: the stretch with the most power, and those close to it.
func wordIn(power []float64) piece {
	const longestPause, margin = 35, 30
	var best, current piece
	var most, sum float64
	for i, run := range stretches(power) {
		if i == 0 || run.start-current.end > longestPause {
			current, sum = run, 0
		}
		current.end = run.end
		for _, p := range power[run.start*audio.Bands : run.end*audio.Bands] {
			sum += p
		}
		if sum >= most {
			best, most = current, sum
		}
	}
	return best.trimmed(margin)
}

func otherPieces(ctx context.Context, o Options, rng *rand.Rand) ([]piece, error) {
	const most = 3000 // about half an hour
	each := make([][]piece, len(o.Others))
	err := acoustic.Each(ctx, o.Workers, len(each), func(i int) error {
		power, err := o.Others[i].Power()
		each[i] = cutUp(power)
		return err
	})
	pieces := slices.Concat(each...)
	rng.Shuffle(len(pieces), func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
	return pieces[:min(len(pieces), most)], err
}

// fit trains a chain for the word, one state for speech at large, and a chain for each kind of other sound.
func fit(ctx context.Context, said []piece, kinds [][]piece, o Options) (*Model, error) {
	const speechAtLarge = 1
	kinds = append([][]piece{said, sampleOf(said, kinds)}, kinds...)
	m, frames := new(Model), 0
	for _, kind := range kinds {
		var lengths []int
		for _, p := range kind {
			lengths, frames = append(lengths, p.length()), frames+p.length()
		}
		m.sizes = append(m.sizes, int32(acoustic.StatesFor(lengths)))
	}
	m.sizes[speechAtLarge] = 1
	lessons, states := make([]acoustic.Lesson, len(kinds)), int(firstState)
	for i, chain := range m.chains() {
		g := &acoustic.Graph{Final: []bool{false, true}}
		if i != speechAtLarge { // pauses would take speech from that one state, and learn it
			g = new(acoustic.Graph)
			g.Junction(false)
			g.Junction(true)
		}
		g.Links = append(g.Links, acoustic.Link{To: 1, States: chain})
		lessons[i], states = acoustic.Lesson{Graph: g, Rough: chain, Copies: acoustic.CopiesFor(frames)}, states+len(chain)
		for _, p := range kinds[i] {
			if len(p.power)/audio.Bands >= acoustic.Shortest(len(chain)) {
				lessons[i].Powers = append(lessons[i].Powers, p.power)
			}
		}
	}
	// However much other sound there is, a few clips of the word need many copies.
	const enoughClips, mostCopies = 300, 20
	lessons[0].Copies = max(lessons[0].Copies, min(enoughClips/len(said), mostCopies))
	var err error
	m.mixtures, err = acoustic.Train(ctx, lessons, acoustic.Options{
		States: states, Components: 2, Rounds: 3, Seed: o.Seed, Workers: o.Workers,
	})
	return m, err
}

// sampleOf takes the loud part of some of the clips, and of a few pieces of each kind.
func sampleOf(said []piece, kinds [][]piece) []piece {
	sample := slices.Clone(said[:min(len(said), 20)])
	for _, kind := range kinds {
		sample = append(sample, kind[:min(len(kind), 3)]...)
	}
	for i, p := range sample {
		sample[i] = p.trimmed(0)
	}
	return sample
}
