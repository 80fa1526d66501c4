package profile

import (
	"fmt"
	"iter"
	"slices"

	"github.com/gohmm/hmm/bio/profile/internal/simd"
)

// target is a sequence in the form that the kernels want.
type target struct {
	Label
	simd.Target
	null  float64 // see nullScore
	index int     // in its source
}

// size is about the memory that a target takes, in bytes.
func (t target) size() int { return len(t.Codes) + len(t.Name) + len(t.Description) + 100 }

func newTarget(codes []byte) target {
	return target{Target: simd.NewTarget(codes), null: nullScore(len(codes))}
}

// bits turns log odds in nats into a score over the null model.
func (t *target) bits(nats float64) float64 { return (nats - t.null) / ln2 }

// targets codes the residues of sequences.
func targets(sequences Source[Sequence], a Alphabet) iter.Seq2[target, error] {
	table, index := a.codes(), -1
	return convert(sequences, func(s Sequence) (target, error) {
		if len(s.Residues) > MaxResidues {
			return target{}, s.errorf("has %d residues; the limit is %d, so cut it into pieces", len(s.Residues), MaxResidues)
		}
		codes, seen := make([]byte, len(s.Residues)), byte(0)
		for i, letter := range s.Residues {
			codes[i] = table[letter]
			seen |= table[letter]
		}
		if seen == noCode {
			at := slices.Index(codes, noCode)
			return target{}, s.errorf("has %q at %d, which is not in the profile's alphabet (%s)", s.Residues[at], at+1, a)
		}
		t := newTarget(codes)
		index++
		t.Label, t.index = Label{Name: s.Name, Description: s.Description, Length: len(codes)}, index
		return t, nil
	})
}

func (s Sequence) errorf(format string, args ...any) error {
	err := fmt.Errorf("sequence %s %s", s.Name, fmt.Sprintf(format, args...))
	if s.line > 0 {
		err = fmt.Errorf("line %d: %w", s.line, err)
	}
	return err
}
