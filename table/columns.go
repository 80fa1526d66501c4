package table

import (
	"errors"
	"fmt"
	"math"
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
	p.label, errs[2] = p.pick(o.Label)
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

func (p *plan) chooseClock() {
	p.clock = p.time
	for i, profile := range p.profiles {
		// A month or an hour goes round, so its order says nothing.
		if p.clock == none && profile.role == roleTime && !p.isTaken(i) && (profile.text || isClockName(p.names[i]) || p.unnamed) {
			p.clock = i
		}
	}
}

// joinClock takes a date and the time of day right after it for one clock, as loggers write them.
func (p *plan) joinClock(head *Block, o *Options) {
	p.timeOfDay = none
	if p.clock == none || !o.Clock {
		return
	}
	firstTime := func(i int) []byte {
		if i < 0 || i >= len(p.names) || p.profiles[i].role != roleTime || !p.profiles[i].text || i != p.time && p.isTaken(i) {
			return nil
		}
		return head.Columns[i].at(0, nil)
	}
	for _, i := range []int{p.clock, p.clock - 1} {
		if date := firstTime(i); isDate(date) && !slices.Contains(date, ':') && !math.IsNaN(readTimeOfDay(firstTime(i+1))) {
			p.clock, p.timeOfDay = i, i+1
			return
		}
	}
}

func isClockName(name string) bool {
	return !slices.Contains([]string{"quarter", "month", "week", "day", "hour"}, fold(name))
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

func (p *plan) pickCovariates(columns []string) error {
	for _, column := range columns {
		i, err := p.pick(column)
		if err != nil {
			return err
		}
		if i == none || slices.Contains(p.covariates, i) {
			return errors.New("--covariates or --drivers has an empty or a repeated name")
		}
		p.covariates = append(p.covariates, i)
	}
	return nil
}

func (p *plan) pickObserved(columns []string) error {
	for _, column := range columns {
		i, err := p.pick(column)
		if err != nil {
			return err
		}
		if i == none || slices.Contains(slices.Concat(p.observed, p.covariates), i) {
			return errors.New("--columns has an empty or a repeated name, or one of --covariates or --drivers, which need a copy of the column")
		}
		p.observed = append(p.observed, i)
	}
	return nil
}

func (p *plan) chooseObserved(o *Options, given []string, note func(string)) error {
	if len(o.Columns) > 0 {
		return p.pickObserved(o.Columns)
	}
	var free []int
	for i, profile := range p.profiles {
		// A delimiter at the end of each row makes a last column with nothing in it.
		trailing := i == len(given)-1 && !p.unnamed && given[i] == "" && profile.role == roleEmpty
		if !p.isTaken(i) && !trailing {
			free = append(free, i)
		}
	}
	if len(free) == 0 {
		return errors.New("no column is left for the observations")
	}
	width := o.Want.Width
	if o.Want.Kind == Symbols {
		width = 1
	}
	if p.unnamed && len(free) == width {
		p.takeDespiteLooks(free, note)
		return nil
	}
	for _, name := range o.Want.Names {
		i, err := p.find(name)
		if err != nil && !p.unnamed && !strings.HasPrefix(name, "column") {
			return fmt.Errorf("%w. The model was made for %s; --columns picks others", err, listed(o.Want.Names))
		}
		p.observed = append(p.observed, i)
	}
	if len(p.observed) > 0 && !slices.Contains(p.observed, none) {
		return nil
	}
	return p.guessObserved(free, width, o.Want, note)
}

// guessObserved takes the columns of numbers, or else of text, and says which it left out.
func (p *plan) guessObserved(free []int, width int, want Shape, note func(string)) error {
	where := func(keep func(profile) bool) []int {
		return slices.DeleteFunc(slices.Clone(free), func(i int) bool { return !keep(p.profiles[i]) })
	}
	numbers := where(func(c profile) bool { return c.role == roleNumbers })
	text := where(func(c profile) bool { return c.role == roleText })
	if p.observed = numbers; len(numbers) == 0 || len(text) > 0 && want.Kind == Symbols && !areNumbers(want.Symbols) {
		p.observed = text
	}
	// Observations can look like a count for a while, or start with missing values.
	possible := where(func(c profile) bool { return !c.evident })
	switch {
	case len(p.observed) < width && len(possible) == width:
		p.takeDespiteLooks(possible, note)
	case len(p.observed) > 0:
	case len(p.names) == 1 && (len(possible) == 1 || !isRising(p.profiles[0])):
		p.takeDespiteLooks(free, note)
	case want.Kind != Numbers:
		p.observed = where(func(c profile) bool { return c.role == roleState })
	}
	var left []string
	for _, i := range free {
		if r := p.profiles[i].role; !slices.Contains(p.observed, i) && (r != roleState || width == 0 || len(p.observed) == 0) {
			left = append(left, fmt.Sprintf("%s (%s)", excerpt(p.names[i]), r))
		}
	}
	if len(p.observed) == 0 {
		return fmt.Errorf("no column looks like observations; pick them with --columns. The table has %s", strings.Join(left, ", "))
	}
	if len(left) > 0 {
		note(fmt.Sprintf("left out %s; --columns picks the observations", strings.Join(left, ", ")))
	}
	p.noteRising(note)
	return nil
}

// noteRising doubts a column that could be an uneven clock or serial number, or else a running total.
func (p *plan) noteRising(note func(string)) {
	const leastRows = 20
	for _, i := range p.observed {
		c := p.profiles[i]
		if c.role == roleNumbers && isRising(c) && len(slices.Compact(slices.Clone(c.numbers))) >= leastRows && !math.IsNaN(c.numbers[0]) {
			note(fmt.Sprintf("took %q for observations, though it only rises, as a time or an id does; --columns picks the observations", p.names[i]))
		}
	}
}

func (p *plan) takeDespiteLooks(columns []int, note func(string)) {
	p.observed = columns
	for _, i := range columns {
		if r := p.profiles[i].role; r == roleTime || r == roleCounter || r == roleID {
			note(fmt.Sprintf("took %q for observations, having no other column, though it looks like %s", p.names[i], r))
		}
	}
}

func areNumbers(symbols []string) bool {
	return len(symbols) > 0 && !slices.ContainsFunc(symbols, func(s string) bool { return !isNumber([]byte(s)) })
}

func isRising(p profile) bool {
	return p.text && p.role == roleTime || !p.text && len(p.numbers) > 1 && slices.IsSorted(p.numbers)
}

func (p *plan) chooseKind(want Shape) error {
	p.kind = want.Kind
	if p.kind == AnyKind {
		p.kind = Symbols
		if p.mixed || slices.ContainsFunc(p.observed, func(i int) bool { return !p.profiles[i].text }) {
			p.kind = Numbers
		}
	}
	switch n := len(p.observed); {
	case p.kind == Symbols && n > 1:
		return fmt.Errorf("symbols come from one column; pick one of %s with --columns", listed(p.observedNames()))
	case p.kind == Numbers && want.Width > 0 && n != want.Width:
		return fmt.Errorf("the model takes %s, but the table gives %d: %s; pick with --columns", count(want.Width, "column"), n, listed(p.observedNames()))
	}
	return nil
}

// noteIDs warns when rows that seem to belong to several sequences are read as one.
func (p *plan) noteIDs(head *Block, o *Options, note func(string)) {
	if p.sequence != none || o.Lengths != nil {
		return
	}
	rows := min(head.Rows, profileRows)
	for i, profile := range p.profiles {
		if profile.role != roleID || p.isTaken(i) {
			continue
		}
		if _, ids := encode(&head.Columns[i], rows); len(ids) > 1 && len(ids) < rows {
			note(fmt.Sprintf("read all rows as one sequence; pass --sequence %q if that column separates them", p.names[i]))
			return
		}
	}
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
