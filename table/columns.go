package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const (
	maxColumns = 10_000
	none       = -1 // in place of a column's index
)

// plan says what each column is read as.
type plan struct {
	names    []string // an unnamed column is called column1, column2 and so on
	unnamed  bool     // the table has no header
	profiles []profile

	kind                  Kind
	mixed                 bool // columns of text hold symbols among the numbers
	observed, covariates  []int
	sequence, time, label int
	clock                 int // the time column, given or guessed, whose order is checked
	timeOfDay             int // a column to add to the clock, if that has dates alone
}

// fold makes names equal that differ in letter case, spacing or Unicode form.
func fold(name string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(name)), " "))
}

func numberedName(index int) string { return "column" + strconv.Itoa(index+1) }

func newPlan(names []string, head *Block, o *Options, note func(string)) (*plan, error) {
	p := &plan{names: slices.Clone(names), unnamed: strings.Join(names, "") == "", profiles: guessRoles(head, names)}
	for i, name := range names {
		if name == "" {
			p.names[i] = numberedName(i)
		}
	}
	if !p.unnamed && names[0] == "" && len(names) > 1 && p.profiles[0].role != roleTime {
		p.profiles[0].role, p.profiles[0].evident = roleCounter, true // as pandas and R write their index
	}
	var errs [3]error
	if p.sequence, errs[0] = p.pick(o.Sequence); errs[0] != nil && o.SequenceOptional {
		p.sequence, errs[0] = none, nil
	}
	p.time, errs[1] = p.pick(o.Time)
	p.label, errs[2] = p.pickLabel(o.Label)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	if err := p.pickCovariates(o.Covariates); err != nil {
		return nil, err
	}
	p.assumeSequence(o)
	if err := p.chooseObserved(o, names, note); err != nil {
		return nil, err
	}
	p.observed, p.mixed = append(p.observed, p.covariates...), o.Want.Mixed && o.Want.Kind == AnyKind && (len(o.Columns) > 1 || len(p.covariates) > 0)
	if err := p.chooseKind(o.Want); err != nil {
		return nil, err
	}
	p.chooseClock()
	p.joinClock(head, o)
	p.noteIDs(head, o, note)
	for _, i := range p.observed {
		if p.profiles[i].role == roleEmpty && p.kind == Numbers && !o.Live {
			note(fmt.Sprintf("%q has no values in its first %s", p.names[i], count(min(head.Rows, profileRows), "row")))
		}
	}
	return p, nil
}

// assumeSequence knows the column of a model's training, and the name that results give to that
// column, so that they read back as they are.
func (p *plan) assumeSequence(o *Options) {
	for _, name := range []string{o.Want.Sequence, "sequence"} {
		if i, err := p.find(name); err == nil && !p.unnamed && p.sequence == none && o.Lengths == nil && len(p.names) > 1 && !p.isTaken(i) &&
			!slices.ContainsFunc(slices.Concat(o.Columns, o.Want.Names), func(pick string) bool { j, _ := p.pick(pick); return j == i }) {
			p.sequence = i
		}
	}
}

func (p *plan) isTaken(i int) bool {
	return i == p.sequence || i == p.time || i == p.label || slices.Contains(p.observed, i) || slices.Contains(p.covariates, i)
}

// find returns the column of a name, preferring the exact spelling.
func (p *plan) find(name string) (int, error) {
	for _, same := range []func(string) bool{
		func(other string) bool { return other == name },
		func(other string) bool { return fold(other) == fold(name) },
	} {
		if i := slices.IndexFunc(p.names, same); i >= 0 {
			if j := slices.IndexFunc(p.names[i+1:], same); j >= 0 {
				return none, fmt.Errorf("columns %d and %d are both called %q; pick one by its number", i+1, i+j+2, name)
			}
			return i, nil
		}
	}
	if p.unnamed {
		return none, fmt.Errorf("there is no column %q: the table has %s and no header", name, count(len(p.names), "column"))
	}
	return none, fmt.Errorf("there is no column %q; the table has %s", name, listed(p.names))
}

// pickLabel is pick for a column that has a default name, which the user may not have typed.
func (p *plan) pickLabel(column string) (int, error) {
	i, err := p.pick(column)
	if err != nil && column == "label" {
		err = fmt.Errorf("%w; --label names the column of labels", err)
	}
	return i, err
}

// pick returns the column that the user gave by name or by number.
func (p *plan) pick(column string) (int, error) {
	if column == "" {
		return none, nil
	}
	i, err := p.find(column)
	if n, notNumber := strconv.Atoi(strings.TrimSpace(column)); err != nil && notNumber == nil && n >= 1 && n <= len(p.names) {
		return n - 1, nil
	}
	return i, err
}

// noteIDs warns when rows that seem to belong to several sequences are read as one.
func (p *plan) noteIDs(head *Block, o *Options, note func(string)) {
	if p.sequence != none || o.Lengths != nil {
		return
	}
	rows := min(head.Rows, profileRows)
	var candidates []string
	for i, profile := range p.profiles {
		if profile.role != roleID && profile.role != roleText || p.isTaken(i) {
			continue
		}
		codes, ids := encode(&head.Columns[i], rows)
		if len(ids) > 1 && len(ids) < rows && (profile.role == roleID || p.sharesTimes(head, codes, len(ids))) {
			candidates = append(candidates, strconv.Quote(p.names[i]))
		}
	}
	if candidates != nil {
		note(fmt.Sprintf("read all rows as one sequence; pass --sequence %s if that column separates them", strings.Join(candidates, " or ")))
	}
}

// sharesTimes recognises series that run side by side, as those of hosts or stocks do:
// times come again, but never for the same one.
func (p *plan) sharesTimes(head *Block, series []int32, count int) bool {
	if p.clock == none {
		return false
	}
	codes, times := encode(&head.Columns[p.clock], len(series))
	seen := map[[2]int32]bool{}
	for row, code := range codes {
		seen[[2]int32{code, series[row]}] = true
	}
	return len(seen) == len(series) && 4*len(times) <= 3*len(series) && 2*count <= len(series)
}

func (p *plan) observedNames() []string {
	names := make([]string, len(p.observed))
	for k, i := range p.observed {
		names[k] = p.names[i]
	}
	return names
}

func (p *plan) name(i int) string {
	if i == none {
		return ""
	}
	return p.names[i]
}

// wanted marks the columns to decode. The first is always among them: a totals row shows there.
func (p *plan) wanted() []bool {
	wanted := make([]bool, len(p.names))
	for _, i := range append([]int{0, p.sequence, p.time, p.label, p.clock, p.timeOfDay}, p.observed...) {
		if i != none {
			wanted[i] = true
		}
	}
	return wanted
}
