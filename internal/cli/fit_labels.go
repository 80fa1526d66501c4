package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

// nameStates makes states of the labels, and renumbers the rows' labels to match.
func (f *fitter) nameStates(r *table.Reader, rows *table.Rows) error {
	switch {
	case f.in.options.Label == "":
		return nil
	case len(r.Labels()) == 0:
		return r.ErrorAt(0, -1, fmt.Errorf("no row has a label in %q", f.in.options.Label))
	case len(r.Labels()) > hmm.MaxStates:
		return r.ErrorAt(0, -1, fmt.Errorf("%q has %d different labels, and the most states are %d", f.in.options.Label, len(r.Labels()), hmm.MaxStates))
	case f.spec.Init != nil:
		return matchLabels(r, rows, f.spec.Init.StateNames())
	}
	names := table.SortCodes(nil, r.Labels())
	if len(names) > f.states.least { // labels 0 and 2 imply a state 1 only if --states has room for it
		names = slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(r.Labels(), name) })
	}
	if f.states.most > 0 && f.states.most < len(names) {
		return r.ErrorAt(0, -1, fmt.Errorf("%q has %d different labels, which need as many --states", f.in.options.Label, len(names)))
	}
	f.spec.StateNames, f.states = names, stateRange{max(f.states.least, len(names)), max(f.states.most, len(names))}
	return matchLabels(r, rows, names)
}

func matchLabels(r *table.Reader, rows *table.Rows, names []string) error {
	var states []int32
	for _, label := range r.Labels() {
		states = append(states, int32(slices.Index(names, label)))
	}
	for row, label := range rows.Label {
		if label == table.Missing {
			continue
		}
		if rows.Label[row] = states[label]; states[label] < 0 {
			return r.ErrorAt(rows.Line(row), -1, fmt.Errorf("the label %q is not a state of --init, which has %s", r.Labels()[label], strings.Join(printable(names), ", ")))
		}
	}
	return nil
}

func (f *fitter) stateNames() []string {
	if f.spec.Init != nil {
		return f.spec.Init.StateNames()
	}
	return f.spec.StateNames
}
