package profile

import (
	"fmt"
	"math"

	"github.com/gohmm/hmm/bio/profile/internal/domains"
	"github.com/gohmm/hmm/bio/profile/internal/simd"
)

const ln2 = math.Ln2

// pipeline compares a profile with a sequence, in the stages of HMMER's p7_pipeline.c.
// It holds the memory of one worker.
type pipeline struct {
	*Options
	scratch simd.Scratch
	finder  domains.Finder
}

// compare returns nil if there is no match. It counts the filters that the pair passes.
func (w *pipeline) compare(q *query, t *target, passed *Passed) (*Hit, error) {
	if t.Length == 0 {
		return nil, nil
	}
	msv := q.ungapped().Score(t.Target, &w.scratch)
	if msv-t.null < q.pass.msv {
		return nil, nil
	}
	passed.MSV++
	null := t.null
	if !w.NoBiasFilter {
		if null += q.composition().score(t.Codes); msv-null < q.pass.msv {
			return nil, nil
		}
	}
	passed.Bias++
	if enough := null + q.pass.viterbi; msv-null < q.pass.skipViterbi && q.viterbi().Score(t.Target, enough, &w.scratch) < enough {
		return nil, nil
	}
	passed.Viterbi++
	forward := w.finder.Score(q.model(), t.Codes)
	if forward-null < q.pass.forward || math.IsInf(forward, -1) {
		return nil, nil
	}
	passed.Forward++
	w.finder.Seed = w.Seed
	parse, err := w.finder.Parse()
	if err != nil {
		return nil, fmt.Errorf("profile %s, sequence %s: %w", q.Name, t.Name, err)
	}
	if len(parse.Domains) == 0 {
		return nil, nil
	}
	return w.newHit(q, t, forward, parse), nil
}

// passMarks holds the scores, in nats over the null model, that the filters ask for.
type passMarks struct{ msv, skipViterbi, viterbi, forward float64 }

func (o *Options) passMarks(c *Calibration) passMarks {
	marks := passMarks{
		msv:         ln2 * c.MSV.gumbelScore(o.MSVFilter),
		skipViterbi: ln2 * c.MSV.gumbelScore(o.ViterbiFilter),
		viterbi:     ln2 * c.Viterbi.gumbelScore(o.ViterbiFilter),
		forward:     math.Inf(-1),
	}
	if o.ForwardFilter < 1 {
		marks.forward = ln2 * (c.Forward.Location - math.Log(o.ForwardFilter)/c.Forward.Lambda)
	}
	return marks
}

func (w *pipeline) newHit(q *query, t *target, forward float64, parse domains.Parse) *Hit {
	score := func(nats, null2 float64) (s Score) {
		if !w.NoNull2 {
			s.Bias = null2Penalty(null2) / ln2
		}
		s.Bits = t.bits(nats) - s.Bias
		s.LogP = q.Calibration.Forward.logTail(s.Bits)
		return s
	}
	perFlankResidue := math.Log(float64(t.Length) / float64(t.Length+3))
	flanks := func(inside int) float64 { return float64(t.Length-inside) * perFlankResidue }
	h := &Hit{
		Profile: q.label(), Sequence: t.Label, Score: score(forward, parse.Null2), Domains: make([]Domain, len(parse.Domains)),
		Expected: parse.Expected, Regions: parse.Regions, Clustered: parse.Clustered, Overlaps: parse.Overlaps, Envelopes: parse.Envelopes,
		thresholds: q.thresholds,
	}
	var sum, null2 float64
	covered := 0
	for i, d := range parse.Domains {
		residues := d.To - d.From + 1
		h.Domains[i] = Domain{
			Score:    score(d.Score+flanks(residues), d.Null2),
			Envelope: Span{d.From, d.To}, Aligned: Span{d.Start, d.End}, Model: Span{d.ModelStart, d.ModelEnd}, Accuracy: d.Accuracy,
		}
		if !w.NoAlignments {
			h.Domains[i].Path, h.legend = newPath(d.Steps, q.Alphabet), q.legend()
		}
		if w.NoNull2 {
			d.Null2 = 0
		}
		if d.Score > d.Null2 {
			sum, null2, covered = sum+d.Score, null2+d.Null2, covered+residues
		}
	}
	// The good domains alone may score higher, where the rest of the sequence is biased.
	if alone := score(sum+flanks(covered), null2); covered > 0 && alone.Bits > h.Bits {
		h.Score = alone
	}
	return h
}

func newPath(steps []domains.Step, a Alphabet) Path {
	p, letters := Path{make([]byte, len(steps)), make([]bool, len(steps)), make([]float32, len(steps))}, a.letters()
	for i, step := range steps {
		switch p.Confidence[i] = step.Probability; step.State {
		case domains.Match:
			p.Text[i] = letters[step.Residue]
		case domains.Delete:
			p.Text[i] = '-'
		default:
			p.Text[i], p.Inserted[i] = lower(letters[step.Residue]), true
		}
	}
	return p
}
