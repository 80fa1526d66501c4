package neural

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

// Order is a rule for which tag may follow which. It reads the names of the states, such as B-PER.
// The zero value allows anything.
type Order string

// The orders.
const (
	IOB  Order = "iob"  // an I follows a B or an I of its type
	BMES Order = "bmes" // a span is S, or else B, any number of M, and E; also spelt IOBES and BILOU
)

// tag is what a state's name says.
type tag struct {
	kind      string
	continues bool // a span that is open
	opens     bool // the span may go on
	unclosed  bool // it must
}

func (o Order) parse(name string) (tag, error) {
	if o == "" {
		return tag{}, nil
	}
	letters := map[Order]string{IOB: "BIO", BMES: "BMESOILU"}[o]
	if letters == "" {
		return tag{}, fmt.Errorf("there is no order %q", string(o))
	}
	letter, kind := name, ""
	if cut := strings.IndexAny(name, "-_"); cut >= 0 {
		letter, kind = name[:cut], name[cut+1:]
	}
	if letter = strings.ToUpper(letter); len(letter) != 1 || !strings.Contains(letters, letter) {
		return tag{}, fmt.Errorf("the order %s needs states named by one of the letters %s and any type, such as B-PER; one is named %q", o, letters, name)
	}
	opens := strings.ContainsAny(letter, "BIM")
	return tag{kind, strings.ContainsAny(letter, "IMEL"), opens, opens && o == BMES}, nil
}

// rules is a chain with a weight of 1 for all that is allowed.
func (o Order) rules(names []string) (p hmm.Params, err error) {
	n := len(names)
	tags := make([]tag, n)
	for i, name := range names {
		if tags[i], err = o.parse(name); err != nil {
			return p, err
		}
	}
	weight := map[bool]float64{true: 1}
	for _, from := range tags {
		row := make([]float64, n)
		for j, to := range tags {
			row[j] = weight[to.continues && from.opens && from.kind == to.kind || !to.continues && !from.unclosed]
		}
		p.Start, p.End = append(p.Start, weight[!from.continues]), append(p.End, weight[!from.unclosed])
		if p.Transitions = append(p.Transitions, row); floats.Sum(row) == 0 {
			return p, fmt.Errorf("in the order %s, no state can follow %s", o, names[len(p.Start)-1])
		}
	}
	if floats.Sum(p.Start) == 0 {
		return p, fmt.Errorf("in the order %s, no state can begin a sequence", o)
	}
	if !slices.Contains(p.End, 0) {
		p.End = nil
	}
	p.States = names
	return p, nil
}

// checkLabels makes sure that there is a label or hmm.Missing for each row, and that they obey the rules.
func checkLabels(d *hmm.Data, labels []int32, rules hmm.Params) error {
	if len(labels) != d.Rows() {
		return fmt.Errorf("there are %d labels for %d rows", len(labels), d.Rows())
	}
	for sequence := range d.Sequences() {
		first, end := d.Bounds(sequence)
		for row := first; row < end; row++ {
			var err error
			switch label := labels[row]; {
			case label == hmm.Missing:
			case label < 0 || int(label) >= len(rules.States):
				err = fmt.Errorf("the label is %d, and there are %d states", label, len(rules.States))
			case row == first && rules.Start[label] == 0:
				err = fmt.Errorf("a sequence cannot begin with %s", rules.States[label])
			case row == end-1 && rules.End != nil && rules.End[label] == 0:
				err = fmt.Errorf("a sequence cannot end with %s", rules.States[label])
			case row > first && labels[row-1] != hmm.Missing && rules.Transitions[labels[row-1]][label] == 0:
				err = fmt.Errorf("%s cannot follow %s", rules.States[label], rules.States[labels[row-1]])
			}
			if err != nil {
				return d.ErrorAt(row, -1, err)
			}
		}
	}
	return nil
}

// newChain scales the weights of a chain to probabilities, in place, and has it take a score for each state.
func newChain(p hmm.Params) (*hmm.Model, error) {
	var scores emit.Scores
	floats.Scale(1/floats.Sum(p.Start), p.Start)
	for state, row := range p.Transitions {
		floats.Scale(1/floats.Sum(row), row)
		scores.Columns = append(scores.Columns, state)
	}
	p.Emission = scores
	return hmm.New(p)
}
