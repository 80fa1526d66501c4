package profile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/gohmm/hmm/bio/internal/seqio"
)

// maxLen is the greatest number of match states in a profile.
const maxLen = 100_000

// reader reads the profiles of a HMMER3 text file, one at a time.
type reader struct {
	name             string
	lines            *seqio.Lines
	line, word, rest []byte // the line, its first word, and what follows that
	count            int
	failed           error // in reading, as against parsing
}

func newReader(r io.Reader, name string) *reader {
	return &reader{name: name, lines: seqio.NewLines(r, name)}
}

// next returns io.EOF after the last profile. A file without any is an error.
func (r *reader) next() (*Profile, error) {
	p := new(Profile)
	err := r.advance()
	ended := err != nil
	if !ended {
		err = r.profile(p)
	}
	switch {
	case r.failed != nil:
		return nil, r.failed
	case ended && r.count > 0:
		return nil, io.EOF
	case ended:
		return nil, fmt.Errorf("%s: there is no profile in it", r.name)
	case err != nil:
		return nil, r.lines.Errorf("%w", err)
	}
	r.count++
	return p, nil
}

var errCutShort = errors.New("the file ends in the middle of a profile")

// advance moves to the next line that is not blank.
func (r *reader) advance() error {
	for {
		text, err := r.lines.Next()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				r.failed = err
			}
			return errCutShort
		}
		if r.word, r.rest = cutField(text); len(r.word) > 0 && r.word[0] != '#' {
			r.line = text
			return nil
		}
	}
}

func cutField(text []byte) (field, rest []byte) {
	from := 0
	for from < len(text) && text[from] <= ' ' {
		from++
	}
	to := from
	for to < len(text) && text[to] > ' ' {
		to++
	}
	return text[from:to], text[to:]
}

func (r *reader) profile(p *Profile) error {
	switch first := string(r.word); {
	case strings.HasPrefix(first, "HMMER2"):
		return errors.New("this is a HMMER2 profile; convert it with hmmconvert")
	case strings.HasSuffix(r.name, ".h3m"):
		return errors.New("this is a binary file of hmmpress; give the text file that it was made from")
	case strings.HasPrefix(first, ">"):
		return errors.New("this is FASTA, not a profile; the profile file comes first")
	case len(first) != 8 || first < "HMMER3/b" || first > "HMMER3/f":
		return errors.New("a text profile starts with HMMER3/f")
	}
	h := header{Profile: p, annotated: map[string]bool{}}
	if err := r.header(&h); err != nil {
		return err
	}
	if err := r.body(p, h.length); err != nil {
		return err
	}
	h.dropUnusedAnnotations()
	return nil
}

// header reads up to the line that names the residues.
func (r *reader) header(h *header) error {
	for {
		if err := r.advance(); err != nil {
			return err
		}
		word, rest := cutField(bytes.ReplaceAll(r.line, []byte("\u00a0"), []byte(" "))) // as pasted from a web page
		tag := string(word)
		if tag == "HMM" {
			return h.check()
		}
		value := strings.TrimSpace(string(rest))
		if err := h.set(tag, value); err != nil {
			return fmt.Errorf("%s cannot be %q: %w", tag, value, err)
		}
	}
}

func (r *reader) body(p *Profile, length int) error {
	if err := errors.Join(r.advance(), r.advance()); err != nil { // the first names the transitions
		return errCutShort
	}
	size := p.Alphabet.Size()
	if string(r.word) == "COMPO" {
		p.Composition = make([]float64, size)
		if _, err := readCosts(p.Composition, r.rest); err != nil {
			return err
		}
		if err := r.advance(); err != nil {
			return err
		}
	}
	p.Nodes = make([]Node, length+1)
	store := make([]float64, 2*size*(length+1))
	for k := range p.Nodes {
		node := &p.Nodes[k]
		node.Insert, store = store[:size:size], store[size:]
		if k > 0 {
			node.Match, store = store[:size:size], store[size:]
			if err := r.matchRow(node, k, length); err != nil {
				return err
			}
		}
		if err := r.row(node.Insert); err != nil {
			return err
		}
		if err := r.row(node.Transitions[:]); err != nil {
			return err
		}
	}
	if string(r.word) != "//" {
		return fmt.Errorf("expected // after the %d nodes that LENG promises", length)
	}
	return nil
}

func (r *reader) matchRow(node *Node, k, length int) error {
	if n, err := strconv.Atoi(string(r.word)); err != nil || n != k {
		return fmt.Errorf("expected node %d of %d, found %q", k, length, r.word)
	}
	rest, err := readCosts(node.Match, r.rest)
	if err != nil {
		return err
	}
	field, rest := cutField(rest)
	if string(field) != "-" {
		node.Column, _ = strconv.Atoi(string(field)) // nothing depends on it
	}
	notes := make([]byte, 0, 4)
	for field, rest = cutField(rest); len(field) > 0; field, rest = cutField(rest) {
		notes = append(notes, field[0])
	}
	switch len(notes) { // older versions of the format have fewer
	case 2:
		node.Reference, node.Structure = notes[0], notes[1]
	case 3:
		node.Consensus, node.Reference, node.Structure = notes[0], notes[1], notes[2]
	case 4:
		node.Consensus, node.Reference, node.Mask, node.Structure = notes[0], notes[1], notes[2], notes[3]
	}
	return r.advance()
}

// row reads a line of nothing but costs, and moves to the next.
func (r *reader) row(dst []float64) error {
	rest, err := readCosts(dst, r.line)
	if err != nil {
		return err
	}
	if extra, _ := cutField(rest); len(extra) > 0 {
		return fmt.Errorf("expected %d numbers, found more", len(dst))
	}
	return r.advance()
}
