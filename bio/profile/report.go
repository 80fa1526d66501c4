package profile

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
)

// Layout adjusts the report for people.
type Layout struct {
	Width        int  // of a line; 0 for no limit
	Accessions   bool // in place of names, where there are any
	NoAlignments bool
}

func (l Layout) name(of Label) string {
	if l.Accessions {
		return cmp.Or(of.Accession, of.Name)
	}
	return of.Name
}

// room is what is left of a line, or else the least that is needed.
func (l Layout) room(used, least int) int {
	if l.Width == 0 {
		return math.MaxInt32
	}
	return max(least, l.Width-used)
}

// report is the text of a result, as it is written.
type report struct {
	*bytes.Buffer
	*Result
	Layout
}

func (r report) printf(format string, args ...any) { fmt.Fprintf(r.Buffer, format, args...) }

// either picks the wording for a search or for a scan.
func (r report) either(search, scan string) string {
	if r.scanned {
		return scan
	}
	return search
}

// AppendReport appends the hits, domains and alignments for a person to read, laid out as HMMER does.
func (r *Result) AppendReport(text []byte, l Layout) []byte {
	l.NoAlignments = l.NoAlignments || r.options.NoAlignments
	out := report{bytes.NewBuffer(text), r, l}
	out.printf("Query:       %s  [%s=%d]\n", r.Query.Name, out.either("M", "L"), r.Query.Length)
	if r.Query.Accession != "" {
		out.printf("Accession:   %s\n", r.Query.Accession)
	}
	if r.Query.Description != "" {
		out.printf("Description: %s\n", r.Query.Description)
	}
	out.scores()
	out.printf("\n\nDomain annotation for each %s", out.either("sequence", "model"))
	if !l.NoAlignments {
		out.printf(" (and alignments)")
	}
	out.printf(":\n")
	for _, h := range r.Hits {
		out.domains(h)
	}
	if len(r.Hits) == 0 {
		out.printf("\n   [No targets detected that satisfy reporting thresholds]\n")
	}
	out.statistics()
	return out.Bytes()
}

func clip(text string, letters int) string {
	for at := range text {
		if letters--; letters < 0 {
			return text[:at]
		}
	}
	return text
}

func (r report) scores() {
	width := 8
	for _, h := range r.Hits {
		width = max(width, len(r.name(r.target(h))))
	}
	r.printf("Scores for complete sequence%s (score includes all domains):\n", r.either("s", ""))
	r.printf("   --- full sequence ---   --- best 1 domain ---    -#dom-\n")
	r.printf("    E-value  score  bias    E-value  score  bias    exp  N  %-*s Description\n", width, r.either("Sequence", "Model"))
	r.printf("    ------- ------ -----    ------- ------ -----   ---- --  %-*s -----------\n", width, "--------")
	for i, h := range r.Hits {
		if !h.Included && (i == 0 || r.Hits[i-1].Included) {
			r.printf("  ------ inclusion threshold ------\n")
		}
		t, best := r.target(h), h.Best()
		reported, _ := h.count()
		r.printf("  %9.2g %6.1f %5.1f  %9.2g %6.1f %5.1f  %5.1f %2d  %-*s  %s\n", h.EValue(r.Z), h.Bits, h.Bias,
			best.EValue(r.Z), best.Bits, best.Bias, h.Expected, reported, width, r.name(t), clip(t.Description, r.room(width+61, 32)))
	}
	if len(r.Hits) == 0 {
		r.printf("\n   [No hits detected that satisfy reporting thresholds]\n")
	}
}

func (r report) domains(h *Hit) {
	t := r.target(h)
	r.printf(">> %s  %s\n", r.name(t), clip(t.Description, r.room(len(r.name(t))+5, 32)))
	if reported, _ := h.count(); reported == 0 {
		r.printf("   [No individual domains that satisfy reporting thresholds (although complete target did)]\n\n")
		return
	}
	r.printf("   #    score  bias  c-Evalue  i-Evalue hmmfrom  hmm to    alifrom  ali to    envfrom  env to     acc\n")
	r.printf(" ---   ------ ----- --------- --------- ------- -------    ------- -------    ------- -------    ----\n")
	for number, d := range h.reported {
		mark := '?'
		if d.Included {
			mark = '!'
		}
		r.printf(" %3d %c %6.1f %5.1f %9.2g %9.2g", number, mark, d.Bits, d.Bias, d.EValue(r.DomainZ), d.EValue(r.Z))
		r.span(d.Model, h.Profile.Length)
		r.span(d.Aligned, h.Sequence.Length)
		r.span(d.Envelope, h.Sequence.Length)
		r.printf(" %4.2f\n", d.Accuracy)
	}
	r.printf("\n")
	if r.NoAlignments {
		return
	}
	r.printf("  Alignments for each domain:\n")
	for number, d := range h.reported {
		r.printf("  == domain %d  score: %.1f bits;  conditional E-value: %.2g\n", number, d.Bits, d.EValue(r.DomainZ))
		r.alignment(h, d)
	}
}

// span marks with a bracket each end that reaches the end of the whole.
func (r report) span(s Span, length int) {
	left, right := '.', '.'
	if s.From == 1 {
		left = '['
	}
	if s.To == length {
		right = ']'
	}
	r.printf(" %7d %7d %c%c", s.From, s.To, left, right)
}

func (r report) statistics() {
	o := r.options
	r.printf("\n\nInternal pipeline statistics summary:\n-------------------------------------\n")
	r.printf("%-28s %15d  (%d %s)\n", r.either("Query model(s):", "Query sequence(s):"), 1, r.Query.Length, r.either("nodes", "residues searched"))
	r.printf("%-28s %15d  (%d %s)\n", r.either("Target sequences:", "Target model(s):"), r.Targets, r.TargetLength, r.either("residues searched", "nodes"))
	filter := func(name string, passed int, p float64) {
		r.printf("%-28s %15d  (%.6g); expected %.1f (%.6g)\n", "Passed "+name+" filter:", passed, float64(passed)/float64(r.Targets), p*float64(r.Targets), p)
	}
	filter("MSV", r.Passed.MSV, o.MSVFilter)
	filter("bias", r.Passed.Bias, o.MSVFilter)
	filter("Vit", r.Passed.Viterbi, o.ViterbiFilter)
	filter("Fwd", r.Passed.Forward, o.ForwardFilter)
	space := func(name string, size, given float64, otherwise string) {
		if given > 0 {
			otherwise = "as set by option"
		}
		r.printf("%-28s %15.0f  [%s]\n", name, size, otherwise)
	}
	space("Initial search space (Z):", r.Z, o.Z, "actual number of targets")
	space("Domain search space  (domZ):", r.DomainZ, o.DomainZ, "number of targets reported over threshold")
	r.printf("//\n")
}
