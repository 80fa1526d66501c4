package profile

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gohmm/hmm/bio/internal/seqio"
	"github.com/gohmm/hmm/bio/profile/internal/domains"
)

// Alignment is a multiple alignment: Rows with a Name and a Text of equal length, and Stockholm's
// markup. Its methods WriteStockholm and WriteFASTA save it.
type Alignment = seqio.Alignment

// Row is one sequence of an [Alignment].
type Row = seqio.Row

// AlignOptions adjusts [Align].
type AlignOptions struct {
	Trim    bool // leave out the residues before and after the match
	Workers int  // cores to use; 0 means one
}

// placed is a sequence on its way into a multiple alignment.
type placed struct {
	Label
	Path
	start         int // the position of its first match
	before, after int // the residues at the ends of the path that are outside the match
}

// Align aligns each sequence to a profile, and so to each other, as hmmalign does.
func Align(ctx context.Context, p *Profile, sequences Source[Sequence], o AlignOptions) (*Alignment, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	var all []target
	for b, err := range blocks(sequences, p.Alphabet, blockBytes) {
		if err != nil {
			return nil, err
		}
		all = append(all, b.targets...)
	}
	q, rows, finders := newQuery(p), make([]placed, len(all)), make([]domains.Finder, max(1, o.Workers))
	err := share(ctx, From(all...).items, len(finders), func(worker int, t target) error {
		finders[worker].Seed = defaultSeed
		a, err := finders[worker].Align(q.model(), t.Codes)
		if err != nil {
			return fmt.Errorf("%s: sequence %s: %w", sequences.name, t.Name, err)
		}
		before, after := max(0, a.Start-1), t.Length-a.End
		if o.Trim {
			a.Steps, before, after = a.Steps[before:len(a.Steps)-after], 0, 0
		}
		rows[t.index] = placed{t.Label, newPath(a.Steps, p.Alphabet), max(1, a.ModelStart), before, after}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return stack(rows, p.Len()), nil
}

// Alignment aligns the included domains of a search with each other. It is nil if there
// are none, after a scan, and with [Options.NoAlignments].
func (r *Result) Alignment() *Alignment {
	var rows []placed
	for _, h := range r.Hits {
		for _, d := range h.Domains {
			if d.Included && d.Text != nil {
				name := fmt.Sprintf("%s/%d-%d", h.Sequence.Name, d.Aligned.From, d.Aligned.To)
				label := Label{Name: name, Description: "[subseq from] " + cmp.Or(h.Sequence.Description, h.Sequence.Name)}
				rows = append(rows, placed{Label: label, Path: d.Path, start: d.Model.From})
			}
		}
	}
	if rows == nil || r.scanned {
		return nil
	}
	a := stack(rows, r.Query.Length)
	for _, n := range []note{{"ID", []byte(r.Query.Name)}, {"AC", []byte(r.Query.Accession)}, {"DE", []byte(r.Query.Description)}} {
		if len(n.text) > 0 {
			a.Notes = append(a.Notes, seqio.Markup{Tag: n.tag, Text: n.text})
		}
	}
	return a
}

// walk visits each match or deletion of a path, and each run of insertions after position k.
// Those before the match follow position 0, and those after it the last.
func (p *placed) walk(length int, position func(k, at int), insertions func(k, from, to int)) {
	insertions(0, 0, p.before)
	end := len(p.Text) - p.after
	for at, k := p.before, p.start; at < end; k++ {
		position(k, at)
		from := at + 1
		for at++; at < end && p.Inserted[at]; {
			at++
		}
		if at > from {
			insertions(k, from, at)
		}
	}
	insertions(length, end, len(p.Text))
}

// stack gives every position of a profile a column, with room between for the longest insertion.
func stack(rows []placed, length int) *Alignment {
	room := make([]int, length+1)
	for i := range rows {
		rows[i].walk(length, func(int, int) {}, func(k, from, to int) { room[k] = max(room[k], to-from) })
	}
	var reference []byte
	column := make([]int, length+1) // of the first insertion after each position
	for k, n := range room {
		column[k] = len(reference)
		reference = append(append(reference, bytes.Repeat([]byte{'.'}, n)...), 'x')
	}
	reference = reference[:len(reference)-1]
	gaps, dots := bytes.ReplaceAll(reference, []byte{'x'}, []byte{'-'}), bytes.Repeat([]byte{'.'}, len(reference))
	a, sums, counts := new(Alignment), make([]float64, len(reference)), make([]int, len(reference))
	for _, p := range rows {
		text, marks := slices.Clone(gaps), slices.Clone(dots)
		put := func(c, at int) { text[c], marks[c] = p.Text[at], confidenceMark(p.Confidence[at]) }
		p.walk(length, func(k, at int) {
			if c := column[k] - 1; p.Text[at] != '-' {
				put(c, at)
				sums[c], counts[c] = sums[c]+float64(p.Confidence[at]), counts[c]+1
			}
		}, func(k, from, to int) {
			// An insertion is split between its two neighbours, and a flank lies against the match.
			left := (to - from) / 2
			switch k {
			case 0:
				left = 0
			case length:
				left = to - from
			}
			for n := range to - from {
				if n < left {
					put(column[k]+n, from+n)
				} else {
					put(column[k]+room[k]-(to-from)+n, from+n)
				}
			}
		})
		a.Rows = append(a.Rows, Row{Name: p.Name, Description: p.Description, Text: text, Marks: []seqio.Markup{{Tag: "PP", Text: marks}}})
	}
	for c, n := range counts {
		if n > 0 {
			dots[c] = confidenceMark(float32(sums[c] / float64(n)))
		}
	}
	a.Columns = []seqio.Markup{{Tag: "PP_cons", Text: dots}, {Tag: "RF", Text: reference}}
	distinguish(a.Rows)
	return a
}

// distinguish numbers the rows if any two have one name, which Stockholm would take for one sequence.
func distinguish(rows []Row) {
	names := map[string]bool{}
	for _, row := range rows {
		names[row.Name] = true
	}
	if len(names) < len(rows) {
		for i := range rows {
			rows[i].Name = fmt.Sprintf("%d|%s", i, rows[i].Name)
		}
	}
}
