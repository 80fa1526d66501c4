package classify

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

// Design is a way to model a class. Cross-validation chooses among them.
type Design struct {
	States int `json:"states"`
	// Ordered states are passed from first to last, as in a gesture. Others follow each other freely.
	Ordered bool `json:"ordered"`
	// Emit is the type of an emission family, and Components the Gaussians of each state in gmm_diag.
	Emit       string `json:"emit"`
	Components int    `json:"components,omitempty"`
	// Floor is the least variance, as a share of the column's over all classes.
	Floor float64 `json:"floor,omitempty"`
	// Stride is how many rows are averaged into one step.
	Stride int `json:"stride"`
	// Slopes is the weight of each column's rate of change, beside the column itself.
	Slopes float64 `json:"slopes,omitempty"`
}

func (d Design) String() string {
	text := "1 state"
	if d.States > 1 {
		text = fmt.Sprintf("%d %s states", d.States, map[bool]string{true: "ordered", false: "free"}[d.Ordered])
	}
	if text += ", " + d.Emit; d.Components > 0 {
		text += fmt.Sprintf(" of %d", d.Components)
	}
	if d.Floor > 0 {
		text += fmt.Sprintf(", floor %v", d.Floor)
	}
	if d.Stride > 1 {
		text += fmt.Sprintf(", stride %d", d.Stride)
	}
	if d.Slopes > 0 {
		text += fmt.Sprintf(", slopes %v", d.Slopes)
	}
	return text
}

// fit learns the model of one class.
func (d Design) fit(ctx context.Context, cases *hmm.Data, alphabet []string, seed uint64) (*hmm.Model, error) {
	family, err := emit.Lookup(d.Emit)
	if err != nil {
		return nil, err
	}
	spec := hmm.Spec{
		States: min(d.States, max(cases.Rows()/2, 1)), Emission: family, MinVariance: d.Floor, Pseudocount: new(0.1),
		Iterations: 8, Restarts: 1, Seed: seed, Workers: 1, // going on only fits the examples more tightly
	}
	switch {
	case alphabet != nil:
		spec.Emission, spec.Iterations, spec.Restarts = emit.Categorical{Symbols: alphabet}, 20, 2
	case d.Components > 0:
		spec.Emission = emit.Mixture{Components: d.Components}
	}
	if d.Ordered {
		spec.Topology = stayStepOrSkip
	}
	fit, err := hmm.Fit(ctx, cases, spec)
	if err != nil {
		return nil, err
	}
	if !d.Ordered {
		return fit.Model, nil
	}
	// A case that stops short pays for each state that it leaves out, but is never impossible.
	const cost, highestCost = 5, 300
	p := fit.Model.Params()
	for state := range spec.States {
		p.End = append(p.End, math.Exp(-float64(min(cost*state, highestCost))))
	}
	slices.Reverse(p.End)
	return hmm.New(p)
}

func stayStepOrSkip(m hmm.Move, _ int) bool { return m.To >= m.From && m.To <= m.From+2 }
