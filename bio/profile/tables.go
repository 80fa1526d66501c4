package profile

import (
	"cmp"
	"fmt"
	"strings"
)

// columns holds the widths of the labels in a table.
type columns struct{ target, targetAccession, query, queryAccession int }

func (r *Result) columns() columns {
	c := columns{20, 10, max(20, len(r.Query.Name)), max(10, len(r.Query.Accession))}
	for _, h := range r.Hits {
		c.target, c.targetAccession = max(c.target, len(r.target(h).Name)), max(c.targetAccession, len(r.target(h).Accession))
	}
	return c
}

func (c columns) total() int { return c.target + c.targetAccession + c.query + c.queryAccession }

func dashes(n int) string { return strings.Repeat("-", n) }

func orDash(text string) string { return cmp.Or(text, "-") }

// AppendTable appends a row for each hit, in the format of HMMER's --tblout.
// The first result in a file takes the header.
func (r *Result) AppendTable(text []byte, header bool) []byte {
	c := r.columns()
	const labels = "%-*s %-*s %-*s %-*s "
	if header {
		text = fmt.Appendf(text, "#%*s --- full sequence ---- --- best 1 domain ---- --- domain number estimation ----\n", c.total()+2, "")
		text = fmt.Appendf(text, labels+"  E-value  score  bias   E-value  score  bias   exp reg clu  ov env dom rep inc description of target\n",
			c.target, "# target name", c.targetAccession, "accession", c.query, "query name", c.queryAccession, "accession")
		text = fmt.Appendf(text, "#%s %s %s %s --------- ------ ----- --------- ------ -----   --- --- --- --- --- --- --- --- ---------------------\n",
			dashes(c.target-1), dashes(c.targetAccession), dashes(c.query), dashes(c.queryAccession))
	}
	for _, h := range r.Hits {
		t, best := r.target(h), h.Best()
		reported, included := h.count()
		text = fmt.Appendf(text, labels+"%9.2g %6.1f %5.1f %9.2g %6.1f %5.1f %5.1f %3d %3d %3d %3d %3d %3d %3d %s\n",
			c.target, t.Name, c.targetAccession, orDash(t.Accession), c.query, r.Query.Name, c.queryAccession, orDash(r.Query.Accession),
			h.EValue(r.Z), h.Bits, h.Bias, best.EValue(r.Z), best.Bits, best.Bias,
			h.Expected, h.Regions, h.Clustered, h.Overlaps, h.Envelopes, len(h.Domains), reported, included, orDash(t.Description))
	}
	return text
}

// AppendDomainTable appends a row for each reported domain, in the format of HMMER's --domtblout.
// The first result in a file takes the header.
func (r *Result) AppendDomainTable(text []byte, header bool) []byte {
	c := r.columns()
	const labels = "%-*s %-*s %5v %-*s %-*s %5v "
	if header {
		text = fmt.Appendf(text, "#%*s --- full sequence --- -------------- this domain -------------   hmm coord   ali coord   env coord\n", c.total()+15, "")
		text = fmt.Appendf(text, labels+"  E-value  score  bias   #  of  c-Evalue  i-Evalue  score  bias  from    to  from    to  from    to  acc description of target\n",
			c.target, "# target name", c.targetAccession, "accession", "tlen", c.query, "query name", c.queryAccession, "accession", "qlen")
		text = fmt.Appendf(text, "#%s %s ----- %s %s ----- --------- ------ ----- --- --- --------- --------- ------ ----- ----- ----- ----- ----- ----- ----- ---- ---------------------\n",
			dashes(c.target-1), dashes(c.targetAccession), dashes(c.query), dashes(c.queryAccession))
	}
	for _, h := range r.Hits {
		t := r.target(h)
		reported, _ := h.count()
		for number, d := range h.reported {
			text = fmt.Appendf(text, labels+"%9.2g %6.1f %5.1f %3d %3d %9.2g %9.2g %6.1f %5.1f %5d %5d %5d %5d %5d %5d %4.2f %s\n",
				c.target, t.Name, c.targetAccession, orDash(t.Accession), t.Length, c.query, r.Query.Name, c.queryAccession, orDash(r.Query.Accession), r.Query.Length,
				h.EValue(r.Z), h.Bits, h.Bias, number, reported, d.EValue(r.DomainZ), d.EValue(r.Z), d.Bits, d.Bias,
				d.Model.From, d.Model.To, d.Aligned.From, d.Aligned.To, d.Envelope.From, d.Envelope.To, d.Accuracy, orDash(t.Description))
		}
	}
	return text
}

// reported yields the reported domains, numbered from 1.
func (h *Hit) reported(yield func(int, *Domain) bool) {
	number := 0
	for i := range h.Domains {
		if d := &h.Domains[i]; d.Reported {
			if number++; !yield(number, d) {
				return
			}
		}
	}
}
