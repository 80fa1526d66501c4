package profile

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gohmm/hmm/bio/profile/internal/simd"
)

// target is a sequence in the form that the kernels want.
type target struct {
	Label
	simd.Target
	null  float64 // see nullScore
	index int     // in its source
}

func newTarget(codes []byte) target {
	return target{Target: simd.NewTarget(codes), null: nullScore(len(codes))}
}

// bits turns log odds in nats into a score over the null model.
func (t *target) bits(nats float64) float64 { return (nats - t.null) / ln2 }

// block is a run of targets, whose residues share one buffer.
type block struct {
	targets []target
	codes   []byte
	users   atomic.Int32 // the tasks that have yet to finish with it
}

// spareBlocks keeps a long database from making garbage.
var spareBlocks = sync.Pool{New: func() any { return new(block) }}

func (b *block) release() {
	if b.users.Add(-1) == 0 {
		b.targets, b.codes = b.targets[:0], b.codes[:0]
		spareBlocks.Put(b)
	}
}

// blocks codes the residues of sequences, and cuts them into blocks of about so many bytes.
func blocks(sequences Source[Sequence], a Alphabet, size int) iter.Seq2[*block, error] {
	const perTarget = 200
	return func(yield func(*block, error) bool) {
		b, index := spareBlocks.Get().(*block), 0
		for s, err := range sequences.items {
			if err == nil {
				err = sequences.blame(b.add(s, a, index))
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if index++; len(b.codes)+perTarget*len(b.targets) >= size {
				if !yield(b, nil) {
					return
				}
				b = spareBlocks.Get().(*block)
			}
		}
		if len(b.targets) > 0 {
			yield(b, nil)
		}
	}
}

func (b *block) add(s Sequence, a Alphabet, index int) error {
	if len(s.Residues) > maxResidues {
		return s.errorf("has %d residues; the limit is %d, so cut it into pieces", len(s.Residues), maxResidues)
	}
	start := len(b.codes)
	b.codes = slices.Grow(b.codes, len(s.Residues))[:start+len(s.Residues)]
	codes := b.codes[start:]
	translate(codes, s.Residues, a.codes())
	if at := bytes.IndexByte(codes, noCode); at >= 0 {
		return s.errorf("has %q at %d, which is not in the profile's alphabet (%s)", s.Residues[at], at+1, a)
	}
	t := newTarget(codes)
	t.Label, t.index = Label{Name: s.Name, Description: s.Description, Length: len(codes)}, index
	b.targets = append(b.targets, t)
	return nil
}

// translate is unrolled, as it costs as much as the search of a short profile.
func translate(codes, letters []byte, table *[256]byte) {
	i := 0
	for ; i+8 <= len(letters); i += 8 {
		to, from := (*[8]byte)(codes[i:i+8]), (*[8]byte)(letters[i:i+8])
		to[0], to[1], to[2], to[3] = table[from[0]], table[from[1]], table[from[2]], table[from[3]]
		to[4], to[5], to[6], to[7] = table[from[4]], table[from[5]], table[from[6]], table[from[7]]
	}
	for ; i < len(letters); i++ {
		codes[i] = table[letters[i]]
	}
}

func (s Sequence) errorf(format string, args ...any) error {
	err := fmt.Errorf("sequence %s %s", s.Name, fmt.Sprintf(format, args...))
	if s.line > 0 {
		err = fmt.Errorf("line %d: %w", s.line, err)
	}
	return err
}
