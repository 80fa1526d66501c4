package profile

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Label identifies a profile or a sequence. Length counts match states or residues.
type Label struct {
	Name, Accession, Description string
	Length                       int
}

// Result is what one query found: a profile in a search, or a sequence in a scan.
type Result struct {
	Query Label
	Hits  []*Hit // those to report, best first
	// Z and DomainZ are the numbers of comparisons for [Score.EValue]. See [Options].
	Z, DomainZ float64
	// Targets counts what the query was compared with, and TargetLength sums their lengths.
	Targets, TargetLength int
	Passed                Passed

	scanned bool
	options *Options
}

// Passed counts the targets that got through each filter.
type Passed struct{ MSV, Bias, Viterbi, Forward int }

func (p *Passed) add(more Passed) {
	*p = Passed{p.MSV + more.MSV, p.Bias + more.Bias, p.Viterbi + more.Viterbi, p.Forward + more.Forward}
}

// Score says how much better a profile explains residues than chance does.
type Score struct {
	Bits float64
	Bias float64 // the bits already taken off for biased composition
	LogP float64 // the natural logarithm of the P-value
}

// EValue is the number of scores this high that are expected by chance in so many comparisons.
func (s Score) EValue(comparisons float64) float64 { return math.Exp(s.LogP) * comparisons }

// Hit is a sequence that a profile matches.
type Hit struct {
	Profile, Sequence Label
	Score                      // of the whole sequence
	Included          bool     // significant, as well as reported
	Domains           []Domain // in the order of the sequence, reported or not; at least one

	// How the domains were found: their expected number, the regions that hold them, the regions that
	// were split by sampling, the envelopes that overlap another, and all envelopes.
	Expected                                float64
	Regions, Clustered, Overlaps, Envelopes int

	thresholds *thresholds
	legend     *legend // nil without alignments
	index      int     // of the target
}

// Span is a range of positions, from 1 and with both ends.
type Span struct{ From, To int }

// Domain is one match within a sequence.
type Domain struct {
	Score
	Reported, Included bool
	Envelope           Span // where in the sequence it probably lies
	Aligned, Model     Span // the residues and the match states of its alignment
	Accuracy           float64
	Path
}

// Path is a sequence aligned to a profile.
type Path struct {
	// Text has a capital for each match, a small letter for each insertion and '-' for each deletion.
	Text []byte
	// Inserted marks the insertions, since '*' has no case.
	Inserted []bool
	// Confidence has, for each letter of Text, the probability that it is aligned rightly.
	Confidence []float32
}

// Best is the domain with the highest score.
func (h *Hit) Best() Domain {
	return slices.MaxFunc(h.Domains, func(a, b Domain) int { return cmp.Compare(a.Bits, b.Bits) })
}

// count gives the numbers of domains that are reported and included.
func (h *Hit) count() (reported, included int) {
	for _, d := range h.Domains {
		if d.Reported {
			reported++
		}
		if d.Included {
			included++
		}
	}
	return reported, included
}

// target is the side of a hit that is not the query.
func (r *Result) target(h *Hit) Label {
	if r.scanned {
		return h.Profile
	}
	return h.Sequence
}

// finish applies the thresholds, once the number of targets is known.
func (r *Result) finish() {
	o := r.options
	r.Z = cmp.Or(o.Z, float64(r.Targets))
	r.Hits = slices.DeleteFunc(r.Hits, func(h *Hit) bool { return !h.thresholds.report.admits(h.Score, r.Z) })
	r.DomainZ = cmp.Or(o.DomainZ, float64(len(r.Hits)))
	for _, h := range r.Hits {
		h.Included = h.thresholds.include.admits(h.Score, r.Z)
		for i := range h.Domains {
			d := &h.Domains[i]
			if h.Overlaps == 0 || !h.repeats(i) {
				d.Reported = h.thresholds.reportDomain.admits(d.Score, r.DomainZ)
				d.Included = h.Included && h.thresholds.includeDomain.admits(d.Score, r.DomainZ)
			}
		}
	}
	slices.SortFunc(r.Hits, func(a, b *Hit) int {
		order := cmp.Compare(a.LogP, b.LogP)
		if a.thresholds.include.Bits != nil {
			order = cmp.Compare(b.Bits, a.Bits)
		}
		return cmp.Or(order, strings.Compare(r.target(a).Name, r.target(b).Name), a.index-b.index)
	})
}

// repeats reports whether an overlapping envelope gave the same alignment with a better score.
func (h *Hit) repeats(i int) bool {
	d := h.Domains[i]
	for j, other := range h.Domains {
		if other.Aligned == d.Aligned && (other.Bits > d.Bits || other.Bits == d.Bits && j < i) {
			return true
		}
	}
	return false
}
