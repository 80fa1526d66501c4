// Package domains finds where in a sequence a profile matches, and aligns each match.
//
// The procedure and its thresholds are those of HMMER 3 (its User's Guide, and p7_domaindef.c by
// Sean Eddy), so that both report the same domains. Posterior probabilities mark out regions.
// A region that may hold several domains is split by clustering sampled alignments.
// Each resulting envelope is then scored and aligned alone.
package domains

import (
	"fmt"
	"math"

	"github.com/gohmm/hmm/bio/profile/internal/simd"
	"github.com/gohmm/hmm/internal/nums"
)

const (
	regionPeak   = 0.25 // a region has a residue this likely to be in a domain,
	regionEdge   = 0.10 // and reaches to where the chance falls below this
	secondDomain = 0.20 // it is sampled if an end comes before a start with this probability

	// MaxCells limits the positions times the residues of one alignment, each of which takes 12 bytes.
	MaxCells = 1 << 28
)

// Model is a profile, ready for finding domains. Goroutines may share it.
type Model struct {
	*simd.Model
	meanings [][]byte // the canonical residues that each code stands for
	size     int      // of the canonical alphabet
	// oddsUpTo[k*size+x] sums the odds of residue x over the positions up to k.
	oddsUpTo []float64
}

// NewModel takes the number of canonical residues, and those that each code stands for.
func NewModel(m *simd.Model, size int, meanings [][]byte) *Model {
	sums := make([]float64, (m.Len()+1)*size)
	for k := 1; k <= m.Len(); k++ {
		for x := range size {
			sums[k*size+x] = sums[(k-1)*size+x] + float64(m.Odds(k, byte(x)))
		}
	}
	return &Model{m, meanings, size, sums}
}

// Domain is one match. Positions count from 1, and ranges include both ends.
type Domain struct {
	From, To int     // the envelope
	Score    float64 // Forward log odds of the envelope alone, in nats
	Null2    float64 // its log odds under a model of the domain's composition alone
	Alignment
}

// Parse is the domains of one sequence.
type Parse struct {
	Domains  []Domain
	Expected float64 // number of domains
	Null2    float64 // of the whole sequence

	Regions, Clustered, Overlaps, Envelopes int
}

// Finder holds the memory for one sequence at a time. Its zero value is ready.
type Finder struct {
	// Seed starts the random numbers afresh for each region. HMMER's default is 42.
	Seed uint32

	model       *Model
	residues    []byte
	whole, part simd.Matrix
	// starts[i] and ends[i] are the expected numbers of domains that start, and end, up to residue i.
	starts, ends []float64
	null2        []float64 // log odds of each residue, from 1
	sampler      sampler
	flanks       []simd.Flanks
}

// Score returns the Forward log odds of a whole sequence in nats.
func (f *Finder) Score(m *Model, residues []byte) float64 {
	f.model, f.residues = m, residues
	return f.whole.Score(m.Model, simd.MultiHit(len(residues)), residues)
}

// Parse finds the domains of the sequence last scored.
func (f *Finder) Parse() (Parse, error) {
	f.whole.Reverse()
	f.countBoundaries()
	length := len(f.residues)
	f.null2 = zeroed(f.null2, length+1)
	p := Parse{Expected: f.starts[length]}
	from, peaked := 0, false
	for i := 1; i <= length; i++ {
		inside := f.inside(i)
		if !peaked {
			if from == 0 || inside-(f.starts[i]-f.starts[i-1]) < regionEdge {
				from = i
			}
			peaked = inside >= regionPeak
		} else if inside-(f.ends[i]-f.ends[i-1]) < regionEdge {
			if err := f.addRegion(&p, from, i); err != nil {
				return Parse{}, err
			}
			from, peaked = 0, false
		}
	}
	p.Null2 = nums.Sum(f.null2)
	return p, nil
}

func (f *Finder) countBoundaries() {
	x, length := &f.whole, len(f.residues)
	f.starts, f.ends = zeroed(f.starts, length+1), zeroed(f.ends, length+1)
	for i := 1; i <= length; i++ {
		f.starts[i] = f.starts[i-1] + float64(x.Forward[i-1].B)*float64(x.Backward[i-1].B)*x.Weight(i-1, i-1)
		f.ends[i] = f.ends[i-1] + endsAt(x, i)
	}
}

func endsAt(x *simd.Matrix, i int) float64 {
	return float64(x.Forward[i].E) * float64(x.Backward[i].E) * x.Weight(i, i)
}

// inside is the probability that residue i is in a domain.
func (f *Finder) inside(i int) float64 {
	n, j, c := f.whole.Outside(i)
	return 1 - float64(n+j+c)
}

func (f *Finder) addRegion(p *Parse, from, to int) error {
	if err := f.checkSize(to - from + 1); err != nil {
		return err
	}
	p.Regions++
	if !f.mayHoldSeveral(from, to) {
		f.addEnvelope(p, from, to, true)
		return nil
	}
	p.Clustered++
	f.part.Fill(f.model.Model, simd.MultiHit(len(f.residues)), f.residues[from-1:to])
	segments := f.sampler.sample(f.model, &f.part, f.Seed, f.null2[from:to+1])
	last := 0
	for _, envelope := range envelopes(segments) {
		if envelope.from <= last {
			p.Overlaps++
		}
		if f.addEnvelope(p, from-1+envelope.from, from-1+envelope.to, false) {
			last = envelope.to
		}
	}
	return nil
}

func (f *Finder) checkSize(residues int) error {
	if int64(residues)*int64(f.model.Len()) > MaxCells {
		return fmt.Errorf("aligning %d residues to %d positions is past the limit of %d for their product", residues, f.model.Len(), MaxCells)
	}
	return nil
}

func (f *Finder) mayHoldSeveral(from, to int) bool {
	for i := from; i <= to; i++ {
		if min(f.ends[i]-f.ends[from-1], f.starts[to]-f.starts[i-1]) >= secondDomain {
			return true
		}
	}
	return false
}

// addEnvelope scores and aligns one domain, and reports whether it could.
func (f *Finder) addEnvelope(p *Parse, from, to int, needsNull2 bool) bool {
	p.Envelopes++
	residues := f.residues[from-1 : to]
	score, ok := f.decode(residues)
	if !ok {
		return false
	}
	if needsNull2 {
		var odds [maxCodes]float64
		for x := range f.model.size {
			odds[x] = 1 + float64(f.part.ExcessOdds(x))/float64(len(residues))
		}
		f.model.fillAmbiguous(&odds)
		for code := range f.model.meanings {
			odds[code] = math.Log(odds[code])
		}
		for i, code := range residues {
			f.null2[from+i] = odds[code]
		}
	}
	d := Domain{From: from, To: to, Score: score, Null2: nums.Sum(f.null2[from : to+1]), Alignment: f.align(residues)}
	d.Start, d.End = d.Start+from-1, d.End+from-1
	p.Domains = append(p.Domains, d)
	return true
}

// maxCodes is more than the residue codes of any alphabet.
const maxCodes = 32

// fillAmbiguous gives each code past the canonical ones the mean odds of its meanings, or 1 if it has none.
func (m *Model) fillAmbiguous(odds *[maxCodes]float64) {
	for code := m.size; code < len(m.meanings); code++ {
		odds[code] = 1
		for _, x := range m.meanings[code] {
			odds[code] += (odds[x] - 1) / float64(len(m.meanings[code]))
		}
	}
}

func zeroed[T any](s []T, n int) []T {
	s = nums.Resize(s, n)
	clear(s)
	return s
}
