package domains

import (
	"math"
	"slices"

	"github.com/gohmm/hmm/bio/profile/internal/simd"
)

// State is the part of a profile that a step of an alignment uses.
type State byte

// The states. A flank is a residue before or after the match.
const (
	Match State = iota
	Insert
	Delete
	Flank
)

// Step is one column of an alignment.
type Step struct {
	State       State
	Residue     byte    // its code; a deletion has none
	Probability float32 // that the residue is aligned rightly
}

// Alignment is the path with the most residues expected to be aligned rightly (Holmes and Durbin 1998).
type Alignment struct {
	Start, End           int // in the sequence, from 1 and both included
	ModelStart, ModelEnd int
	Steps                []Step
	Accuracy             float64 // the mean probability of the residues, flanks included
}

// decode fills f.part with the posterior probabilities of a single match in residues, and returns its
// score. It fails if there can be no match, or if two strong ones lie beyond float32's range of each other.
func (f *Finder) decode(residues []byte) (score float64, ok bool) {
	score = f.part.Fill(f.model.Model, simd.SingleHit(len(f.residues)), residues)
	if math.IsInf(score, 0) {
		return 0, false
	}
	f.part.Reverse()
	ends := 0.0
	for i := range residues {
		ends += endsAt(&f.part, i+1)
	}
	return score, math.Abs(ends-1) < 0.02
}

// align follows decode.
func (f *Finder) align(residues []byte) Alignment {
	x := &f.part
	f.flanks = zeroed(f.flanks, len(residues)+1)
	for i := 1; i <= len(residues); i++ {
		before, _, after := x.Outside(i)
		f.flanks[i].B, f.flanks[i].C = f.flanks[i-1].B+before, after
	}
	x.Accumulate(f.flanks)
	best, end := float32(math.Inf(-1)), 0
	for i := 1; i <= len(residues); i++ {
		if best += f.flanks[i].C; f.flanks[i].E >= best {
			best, end = f.flanks[i].E, i
		}
	}
	a := Alignment{End: end, Accuracy: float64(best) / float64(len(residues))}
	for a.ModelEnd = f.model.Len(); a.ModelEnd > 1; a.ModelEnd-- {
		if m, _, _ := x.Cells(end, a.ModelEnd); m == f.flanks[end].E {
			break
		}
	}
	f.traceBack(&a, residues)
	return a
}

// traceBack fills in an alignment from its end. A step's probability is what it adds to the path's sum.
func (f *Finder) traceBack(a *Alignment, residues []byte) {
	x, links := &f.part, f.model.Links
	a.Steps = make([]Step, 0, min(a.End, a.ModelEnd)+8)
	i, k, state := a.End, a.ModelEnd, Match
	here, _, _ := x.Cells(i, k)
	for state != Flank {
		step, best := Step{State: state}, float32(math.Inf(-1))
		consider := func(from State, sum, probability float32) {
			if probability > 0 && sum > best {
				state, best = from, sum
			}
		}
		if state != Delete {
			step.Residue = residues[i-1]
			i--
		}
		if state != Insert {
			k--
		}
		m, inserted, d := x.Cells(i, k)
		switch t := &links[k]; step.State {
		case Match:
			state = Flank
			consider(Match, m, t.MM)
			consider(Insert, inserted, t.IM)
			consider(Delete, d, t.DM)
			consider(Flank, f.flanks[i].B, links[k+1].Entry)
		case Insert:
			consider(Match, m, 1)
			consider(Insert, inserted, t.II)
		default:
			consider(Match, m, t.MD)
			consider(Delete, d, t.DD)
		}
		step.Probability, here = here-best, best
		a.Steps = append(a.Steps, step)
	}
	a.Start, a.ModelStart = i+1, k+1
	slices.Reverse(a.Steps)
}

// Align aligns a whole sequence as one match, with its flanks. Without any match, all is flank.
func (f *Finder) Align(m *Model, residues []byte) (Alignment, error) {
	f.model, f.residues = m, residues
	if err := f.checkSize(len(residues)); err != nil || len(residues) == 0 {
		return Alignment{}, err
	}
	steps := make([]Step, len(residues))
	for i, code := range residues {
		steps[i] = Step{Flank, code, 1}
	}
	var a Alignment
	if _, ok := f.decode(residues); ok {
		a = f.align(residues)
		for i := range steps {
			if before, _, after := f.part.Outside(i + 1); i < a.Start {
				steps[i].Probability = before
			} else {
				steps[i].Probability = after
			}
		}
	} else if score := f.Score(m, residues); !math.IsInf(score, 0) {
		// There are several strong matches, so take the best.
		p, err := f.Parse()
		if err != nil {
			return Alignment{}, err
		}
		best := math.Inf(-1)
		for _, d := range p.Domains {
			if d.Score > best {
				a, best = d.Alignment, d.Score
			}
		}
	}
	a.Steps = slices.Replace(steps, max(a.Start-1, 0), a.End, a.Steps...)
	return a, nil
}
