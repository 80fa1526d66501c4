package profile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/gohmm/hmm/bio/internal/seqio"
)

// MaxLen is the greatest number of match states in a profile.
const MaxLen = 100_000

// reader reads the profiles of a HMMER3 text file, one at a time.
type reader struct {
	name   string
	lines  *seqio.Lines
	line   []byte
	fields [][]byte
	count  int
	failed error // in reading, as against parsing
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

// advance splits the next line that is not blank into fields.
func (r *reader) advance() error {
	for {
		text, err := r.lines.Next()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				r.failed = err
			}
			return errCutShort
		}
		r.line, r.fields = text, r.fields[:0]
		for i := 0; i < len(text); i++ {
			start := i
			for i < len(text) && text[i] > ' ' {
				i++
			}
			if i > start {
				r.fields = append(r.fields, text[start:i])
			}
		}
		if len(r.fields) > 0 && r.fields[0][0] != '#' {
			return nil
		}
	}
}

func (r *reader) profile(p *Profile) error {
	switch first := string(r.fields[0]); {
	case strings.HasPrefix(first, "HMMER2"):
		return errors.New("this is a HMMER2 profile; convert it with hmmconvert")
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
		tag := string(r.fields[0])
		if tag == "HMM" {
			return h.check()
		}
		value := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(string(r.line)), tag))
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
	if string(r.fields[0]) == "COMPO" {
		p.Composition = make([]float64, size)
		if err := r.row(p.Composition, 1); err != nil {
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
		if err := r.row(node.Insert, 0); err != nil {
			return err
		}
		if err := r.row(node.Transitions[:], 0); err != nil {
			return err
		}
	}
	if string(r.fields[0]) != "//" {
		return fmt.Errorf("expected // after the %d nodes that LENG promises", length)
	}
	return nil
}

func (r *reader) matchRow(node *Node, k, length int) error {
	if n, err := strconv.Atoi(string(r.fields[0])); err != nil || n != k {
		return fmt.Errorf("expected node %d of %d, found %q", k, length, r.fields[0])
	}
	if notes := r.fields[min(len(r.fields), 1+len(node.Match)):]; len(notes) >= 3 {
		// Older versions of the format lack the mask, or the consensus too.
		note := func(i int) byte { return notes[i][0] }
		node.Column, _ = strconv.Atoi(string(notes[0])) // it is "-" without a map
		node.Reference, node.Structure = note(min(2, len(notes)-2)), note(len(notes)-1)
		if len(notes) > 3 {
			node.Consensus = note(1)
		}
		if len(notes) > 4 {
			node.Mask = note(3)
		}
	}
	return r.row(node.Match, 1)
}

// row reads negative logarithms from the given field on as probabilities, and moves to the next line.
func (r *reader) row(dst []float64, from int) error {
	if len(r.fields) < from+len(dst) || from == 0 && len(r.fields) > len(dst) {
		return fmt.Errorf("expected %d numbers, found %d", len(dst), len(r.fields)-from)
	}
	sum := 0.0
	for i, field := range r.fields[from : from+len(dst)] {
		cost, ok := parseCost(field)
		if !ok {
			return fmt.Errorf("%q is not the negative logarithm of a probability", field)
		}
		dst[i] = math.Exp(-cost)
		sum += dst[i]
	}
	// The three states of a node each have transitions that sum to one.
	if sum > 3.05 || sum > 1.05 && len(dst) != len(Node{}.Transitions) {
		return errors.New("these probabilities add up to more than 1")
	}
	return r.advance()
}

func parseCost(field []byte) (float64, bool) {
	// Nearly every number has the form 1.23456, and reading them is most of the cost of a scan.
	if len(field) == 7 && field[1] == '.' {
		n, digits := uint(field[0]-'0'), field[0]-'0' <= 9
		for _, c := range field[2:] {
			n, digits = 10*n+uint(c-'0'), digits && c-'0' <= 9
		}
		if digits {
			return float64(n) / 1e5, true
		}
	}
	if string(field) == "*" {
		return math.Inf(1), true
	}
	cost, err := strconv.ParseFloat(string(field), 64)
	return cost, err == nil && cost >= -1e-4
}
