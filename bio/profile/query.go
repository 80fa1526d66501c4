package profile

import (
	"math"
	"slices"
	"sync"

	"github.com/gohmm/hmm/bio/profile/internal/domains"
	"github.com/gohmm/hmm/bio/profile/internal/simd"
)

// query is a profile in the forms that the kernels want. Each is made when it is first needed,
// since in a scan most profiles never get past the first filter. Goroutines may share it.
type query struct {
	*Profile
	ungapped    func() *simd.Ungapped
	composition func() *compositionModel
	viterbi     func() *simd.Viterbi
	model       func() *domains.Model
	legend      func() *legend

	index      int // in its source
	pass       passMarks
	thresholds *thresholds
}

func newQuery(p *Profile) *query {
	scores, nodes := sync.OnceValue(p.matchScores), sync.OnceValue(p.localNodes)
	return &query{
		Profile:     p,
		ungapped:    sync.OnceValue(func() *simd.Ungapped { return simd.NewUngapped(scores()) }),
		composition: sync.OnceValue(func() *compositionModel { return newCompositionModel(p) }),
		viterbi:     sync.OnceValue(func() *simd.Viterbi { return simd.NewViterbi(nodes(), scores()) }),
		model: sync.OnceValue(func() *domains.Model {
			return domains.NewModel(simd.NewModel(nodes(), scores()), p.Alphabet.Size(), p.Alphabet.meanings())
		}),
		legend: sync.OnceValue(func() *legend { return newLegend(p, scores()) }),
	}
}

func (p *Profile) label() Label { return Label{p.Name, p.Accession, p.Description, p.Len()} }

// matchScores gives an ambiguity code the mean score of its meanings, weighted by the background.
// Insert states score zero whatever they emit, as in HMMER.
func (p *Profile) matchScores() simd.Scores {
	background := p.Alphabet.Background()
	scores := make(simd.Scores, len(p.Alphabet.letters()))
	for code := range scores {
		scores[code] = make([]float32, len(p.Nodes))
	}
	for k := 1; k < len(p.Nodes); k++ {
		for x, probability := range p.Nodes[k].Match {
			scores[x][k] = float32(math.Log(probability / background[x]))
		}
	}
	for i, meanings := range p.Alphabet.meanings()[len(background):] {
		row, total := scores[len(background)+i], 0.0
		for _, x := range meanings {
			total += background[x]
		}
		for _, x := range meanings {
			share := float32(background[x] / total)
			for k, score := range scores[x] {
				row[k] += share * score
			}
		}
		if len(meanings) == 0 {
			copy(row, slices.Repeat([]float32{float32(math.Inf(-1))}, len(row)))
		}
	}
	return scores
}

// localNodes lets a match start and end anywhere: each fragment of the model is as likely
// as its first match state is used (Eddy 2008).
func (p *Profile) localNodes() []simd.Node {
	used, length, fragments := p.occupancy(), p.Len(), 0.0
	for k, u := range used {
		fragments += u * float64(length-k+1)
	}
	nodes := make([]simd.Node, length+1)
	for k := 1; k <= length; k++ {
		if t := p.Nodes[k].Transitions; k < length {
			nodes[k] = simd.Node{MM: t[MM], MI: t[MI], MD: t[MD], IM: t[IM], II: t[II], DM: t[DM], DD: t[DD]}
		}
		if fragments > 0 {
			nodes[k].Entry = used[k] / fragments
		}
	}
	return nodes
}
