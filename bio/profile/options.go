package profile

import (
	"cmp"
	"fmt"
)

// Options adjusts a search or a scan. The zero value gives HMMER's defaults.
type Options struct {
	// Hits and domains are reported up to an E-value of 10, and included, or taken for true, up to 0.01.
	Report, Include, ReportDomain, IncludeDomain Threshold
	// Cutoffs replaces all four by a pair of scores from each profile.
	Cutoffs CutoffKind
	// Z is the number of comparisons behind an E-value: by default, the number of targets.
	// DomainZ is that for a domain's conditional E-value: by default, the number of hits.
	Z, DomainZ float64

	// The P-values that pass the three filters: by default 0.02, 1e-3 and 1e-5. At 1, all pass.
	MSVFilter, ViterbiFilter, ForwardFilter float64
	// NoBiasFilter and NoNull2 turn off the corrections for biased composition, in the filters and in scores.
	NoBiasFilter, NoNull2 bool

	// NoAlignments saves the memory of each domain's [Path].
	NoAlignments bool
	// Seed is for sampling where domains lie close together. The default is HMMER's, 42.
	Seed uint32
	// Workers is the number of cores to use; 0 means one. The results do not depend on it.
	Workers int
	// Warn, if set, is told of input that is valid but probably not what was meant.
	Warn func(string)
}

const defaultSeed = 42

func (o Options) withDefaults() *Options {
	o.Report.E, o.ReportDomain.E = cmp.Or(o.Report.E, 10), cmp.Or(o.ReportDomain.E, 10)
	o.Include.E, o.IncludeDomain.E = cmp.Or(o.Include.E, 0.01), cmp.Or(o.IncludeDomain.E, 0.01)
	o.MSVFilter, o.ViterbiFilter, o.ForwardFilter = cmp.Or(o.MSVFilter, 0.02), cmp.Or(o.ViterbiFilter, 1e-3), cmp.Or(o.ForwardFilter, 1e-5)
	o.Seed = cmp.Or(o.Seed, defaultSeed)
	return &o
}

// Threshold is the greatest E-value to accept or, if Bits is set, the least score.
type Threshold struct {
	E    float64
	Bits *float64
}

func (t Threshold) admits(s Score, comparisons float64) bool {
	if t.Bits != nil {
		return s.Bits >= *t.Bits
	}
	return s.EValue(comparisons) <= t.E
}

// CutoffKind names one of a profile's pairs of thresholds.
type CutoffKind int

// The kinds of cutoff.
const (
	NoCutoff CutoffKind = iota
	Gathering
	Trusted
	Noise
)

var cutoffTags = [...]string{Gathering: "GA", Trusted: "TC", Noise: "NC"}

func (p *Profile) cutoff(kind CutoffKind) **Cutoff {
	return [...]**Cutoff{Gathering: &p.Gathering, Trusted: &p.Trusted, Noise: &p.Noise}[kind]
}

// thresholds is what a profile's hits must reach.
type thresholds struct{ report, include, reportDomain, includeDomain Threshold }

func (o *Options) thresholds(p *Profile) (*thresholds, error) {
	if o.Cutoffs == NoCutoff {
		return &thresholds{o.Report, o.Include, o.ReportDomain, o.IncludeDomain}, nil
	}
	c := *p.cutoff(o.Cutoffs)
	if c == nil {
		return nil, fmt.Errorf("profile %s has no %s cutoffs", p.Name, cutoffTags[o.Cutoffs])
	}
	sequence, domain := Threshold{Bits: &c.Sequence}, Threshold{Bits: &c.Domain}
	return &thresholds{sequence, sequence, domain, domain}, nil
}
