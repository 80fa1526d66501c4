package gene

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/gohmm/hmm/bio/internal/seqio"
)

// A Contig is a DNA sequence, in either case. Any letter but A, C, G, T and U is an unknown base.
// It must be shorter than 2^31 bases.
type Contig struct {
	Name  string
	Bases []byte
}

// maxContig is some thirty times the longest bacterial chromosome.
const maxContig = 500_000_000

// ReadContigs reads a FASTA file of DNA, gzipped or not. The name is for messages.
func ReadContigs(r io.Reader, name string) (contigs []Contig, err error) {
	lines, records := map[string]int{}, seqio.NewReader(r, name)
	records.Longest = maxContig
	for {
		record, err := records.Next()
		if errors.Is(err, io.EOF) {
			return contigs, nil
		}
		if err != nil {
			return nil, err
		}
		if err := checkContig(record, lines[record.Name]); err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", name, record.Line, err)
		}
		lines[record.Name] = record.Line
		contigs = append(contigs, Contig{record.Name, bytes.Clone(record.Residues)})
	}
}

func checkContig(record seqio.Record, namesake int) error {
	if namesake > 0 {
		return fmt.Errorf("the name %s is already used on line %d; genes could not be told apart", record.Name, namesake)
	}
	for _, letter := range []byte("EFIJLOPQZ*") { // all others are codes for bases
		if at := bytes.IndexByte(record.Residues, letter); at >= 0 {
			return fmt.Errorf("%s is not DNA: it has %q at position %d", record.Name, letter, at+1)
		}
	}
	return nil
}
