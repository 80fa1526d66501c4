package neural

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/valid"
)

// ChainOptions says how to smooth another model's outputs. With the zero value, the transitions are
// learnt from the outputs alone.
type ChainOptions struct {
	Kind    Kind     // by default Labels, Probabilities or Logits, as the outputs look
	States  []string // names them, in the order of the columns
	Columns []string // names the columns of the outputs in the model
	// Priors is how common each state was when the other model was trained, in any proportion. Its
	// probabilities are divided by them. The default is the shares of Labels, or else equal ones.
	Priors []float64
	// Scale multiplies the scores. Below its default of 1, they count for less against the chain.
	Scale float64
	Order Order
	// Labels gives the true state of each row, or hmm.Missing.
	Labels []int32

	// Each of the next three settles the transitions, so that nothing is learnt.

	Stay  float64    // the probability of keeping a state
	Chain *hmm.Model // has the transitions, the durations and the states' names
	// OrderOnly takes the likeliest tags that obey Order, with no priors. It suits a model
	// that has seen the whole sequence already, such as BERT.
	OrderOnly bool

	Workers int // the most goroutines to use; by default one per core
}

// Fit makes the chain for another model's outputs, which have a row for each step and a column for each state.
func Fit(ctx context.Context, outputs *hmm.Data, o ChainOptions) (*Model, error) {
	if values := outputs.Values(); values != nil && !slices.ContainsFunc(values, func(x float64) bool { return !math.IsNaN(x) }) {
		return nil, errors.New("the outputs are all missing")
	}
	m := &Model{settings: settings{Kind: o.Kind, Scale: cmp.Or(o.Scale, 1), Columns: o.Columns}}
	if o.Kind == "" {
		m.settings.Kind = guessKind(outputs)
		if err := checkNoStray(outputs, o.Columns); err != nil {
			return nil, err
		}
	}
	p, err := o.rules(m.settings.Kind, outputs)
	if err != nil {
		return nil, err
	}
	if m.settings.Priors, err = o.logPriors(m.settings.Kind, len(p.States)); err != nil {
		return nil, err
	}
	if m.settings.Kind == Labels {
		m.settings.Confusion = usualConfusion(len(p.States))
	}
	if outputs.Symbols() != nil {
		m.settings.Symbols = slices.Clone(p.States)
	}
	switch {
	case o.OrderOnly:
		m.settings.Scale, m.settings.Priors = 1, evenOut(&p)
	case o.Chain == nil:
		makeSticky(p.Transitions, cmp.Or(o.Stay, 0.9))
	}
	if m.chain, err = newChain(p); err == nil {
		err = m.check()
	}
	if err == nil && !o.OrderOnly && o.Chain == nil && o.Stay == 0 {
		err = m.learn(ctx, outputs, o)
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

// rules gives the states, and the weights that the order and any given chain put on their moves.
func (o ChainOptions) rules(kind Kind, outputs *hmm.Data) (p hmm.Params, err error) {
	names, n := o.States, kind.states(outputs)
	switch {
	case n > hmm.MaxStates || len(names) > hmm.MaxStates:
		return p, fmt.Errorf("there are %d states, and the limit is %d", max(n, len(names)), hmm.MaxStates)
	case !(o.Stay >= 0 && o.Stay < 1):
		return p, fmt.Errorf("the probability of staying is %v, and must be below 1", o.Stay)
	case o.Chain != nil:
		names = o.Chain.StateNames()
	case names == nil:
		names = numbered(n)
	}
	if err := kind.check(outputs, len(names)); err != nil {
		return p, err
	}
	if p, err = o.Order.rules(names); err == nil && o.Chain != nil {
		err = weigh(&p, o.Chain)
	}
	if err == nil && o.Labels != nil {
		err = checkLabels(outputs, o.Labels, p)
	}
	return p, err
}

func numbered(n int) (names []string) {
	for i := range n {
		names = append(names, strconv.Itoa(i))
	}
	return names
}

func weigh(p *hmm.Params, by *hmm.Model) error {
	if by.Drivers() != nil {
		return errors.New("a chain with drivers cannot smooth outputs")
	}
	floats.Mul(p.Start, by.Start())
	for i, row := range by.Transitions() {
		floats.Mul(p.Transitions[i], row)
	}
	if p.Durations = by.Durations(); p.End == nil {
		p.End = by.End()
	} else if by.End() != nil {
		floats.Mul(p.End, by.End())
	}
	return nil
}

func (o ChainOptions) logPriors(kind Kind, states int) ([]float64, error) {
	likelihoods := kind == LogLikelihoods || kind == Labels
	switch {
	case o.Priors == nil && (likelihoods || o.Labels == nil):
		return make([]float64, states), nil
	case o.Priors == nil:
		return logShares(o.Labels, states), nil
	case likelihoods:
		return nil, fmt.Errorf("priors are for logits and probabilities, and the outputs are %s", kind)
	}
	logs := make([]float64, len(o.Priors))
	for i, p := range o.Priors {
		logs[i] = math.Log(p / floats.Sum(o.Priors))
	}
	return logs, valid.Row("priors", o.Priors, states, valid.Scale)
}

// logShares gives a state that has no label a share of 1, so that dividing by it does the state no favour.
func logShares(labels []int32, states int) []float64 {
	counts := make([]float64, states)
	for _, label := range labels {
		if label != hmm.Missing {
			counts[label]++
		}
	}
	total := floats.Sum(counts)
	for i, count := range counts {
		if count > 0 {
			counts[i] = math.Log(count / total)
		}
	}
	return counts
}

// evenOut gives the priors, and sets the end weights, under which all allowed paths weigh the same
// although some states share their probability among more moves than others.
func evenOut(p *hmm.Params) (logPriors []float64) {
	if p.End == nil {
		p.End = slices.Repeat([]float64{1}, len(p.Start))
	}
	for state, row := range p.Transitions {
		p.End[state] /= floats.Sum(row)
		logPriors = append(logPriors, -math.Log(floats.Sum(row)))
	}
	return logPriors
}

func makeSticky(transitions [][]float64, stay float64) {
	for state, row := range transitions {
		if others := floats.Sum(row) - row[state]; others > 0 && row[state] > 0 {
			floats.Scale((1-stay)/others, row)
			row[state] = stay
		}
	}
}

// learn fits the start and the transitions and, for labels, how they are confused.
func (m *Model) learn(ctx context.Context, outputs *hmm.Data, o ChainOptions) error {
	const rounds, iterations = 4, 100
	for range rounds {
		scores, err := m.Evidence(outputs, o.Workers)
		if err != nil {
			return err
		}
		spec := hmm.Spec{Init: m.chain, Fix: hmm.Emission, Labels: o.Labels, Iterations: iterations, Tolerance: new(0.01), Workers: o.Workers}
		if outputs.Sequences() < m.chain.States() {
			spec.Fix |= hmm.Start // so few say nothing about it
		}
		fit, err := hmm.Fit(ctx, scores, spec)
		if err != nil {
			return err
		}
		if m.chain = fit.Model; m.settings.Kind != Labels {
			return nil
		}
		p, err := m.chain.Posterior(scores, hmm.Workers(o.Workers))
		if err != nil {
			return err
		}
		m.settings.Confusion = confusion(outputs, p, o.Labels)
	}
	return nil
}

// usualConfusion takes one label in five to be wrong.
func usualConfusion(states int) (rows [][]float64) {
	const wrong = 0.2
	for state := range states {
		rows = append(rows, slices.Repeat([]float64{wrong / float64(states-1)}, states))
		rows[state][state] = 1 - wrong
	}
	return rows
}

// confusion counts the chosen labels in each state: the true one if that is known, and else by belief.
func confusion(chosen *hmm.Data, p hmm.Posterior, truth []int32) [][]float64 {
	const weight = 10 // of the usual confusion, in rows
	counts := usualConfusion(p.States)
	for row := range chosen.Rows() {
		switch label := chosen.At(row, 0); {
		case math.IsNaN(label):
		case truth != nil && truth[row] != hmm.Missing:
			counts[truth[row]][int(label)] += 1.0 / weight
		default:
			for state, belief := range p.At(row) {
				counts[state][int(label)] += belief / weight
			}
		}
	}
	for _, row := range counts {
		floats.Scale(1/floats.Sum(row), row)
	}
	return counts
}
