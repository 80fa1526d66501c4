package profile

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/gohmm/hmm/bio/internal/seqio"
)

// maxResidues is the greatest length of a sequence.
const maxResidues = 1_000_000

// Sequence is a protein or a piece of DNA.
type Sequence struct {
	Name, Description string
	Residues          []byte // letters in either case, and '*'; no gaps

	line int // of its header, if it came from a file
}

// Source is a stream of profiles, sequences or alignments. One that is read from a file
// can start again if the file can seek, which lets a search hold less in memory.
type Source[T any] struct {
	name  string
	items iter.Seq2[T, error]
	once  bool
}

// All yields the items, up to the first error.
func (s Source[T]) All() iter.Seq2[T, error] { return s.items }

// From is a source of items in memory.
func From[T any](items ...T) Source[T] {
	return Source[T]{name: "input", items: func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}}
}

// ReadProfiles streams a HMMER3 text file, gzipped or not. The name is for messages.
func ReadProfiles(r io.Reader, name string) Source[*Profile] {
	return fromFile(r, name, func() func() (*Profile, error) { return newReader(r, name).next })
}

// ReadSequences streams a FASTA file, gzipped or not. Each sequence's residues are overwritten by the next.
func ReadSequences(r io.Reader, name string) Source[Sequence] {
	return fromFile(r, name, func() func() (Sequence, error) {
		records := seqio.NewReader(r, name)
		records.Longest = maxResidues
		return func() (Sequence, error) {
			record, err := records.Next()
			return Sequence{record.Name, record.Description, record.Residues, record.Line}, err
		}
	})
}

// ReadAlignments streams a file of Stockholm or aligned FASTA, gzipped or not.
func ReadAlignments(r io.Reader, name string) Source[*Alignment] {
	return fromFile(r, name, func() func() (*Alignment, error) { return seqio.NewAlignmentReader(r, name).Next })
}

func fromFile[T any](r io.Reader, name string, start func() (next func() (T, error))) Source[T] {
	var rewind func() error
	if file, ok := r.(io.Seeker); ok {
		if at, err := file.Seek(0, io.SeekCurrent); err == nil {
			rewind = func() error {
				_, err := file.Seek(at, io.SeekStart)
				return err
			}
		}
	}
	return Source[T]{name: name, once: rewind == nil, items: func(yield func(T, error) bool) {
		if rewind != nil {
			if err := rewind(); err != nil {
				yield(*new(T), fmt.Errorf("%s: %w", name, err))
				return
			}
		}
		for next := start(); ; {
			item, err := next()
			if errors.Is(err, io.EOF) || !yield(item, err) || err != nil {
				return
			}
		}
	}}
}

// blame names the source in an error about one of its items.
func (s Source[T]) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", s.name, err)
}
