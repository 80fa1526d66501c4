package table

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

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
	if closing := p.closingPrice(free); closing != none && width <= 1 {
		p.observed = []int{closing}
		note(fmt.Sprintf("took %q alone from this table of prices; --columns picks others", p.names[closing]))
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

// closingPrice finds the column that stands for a table of open, high, low and close. Together they
// are nearly one column, and no model of them all is what was meant.
func (p *plan) closingPrice(free []int) int {
	named := func(names ...string) int {
		for _, name := range names {
			if i, err := p.find(name); err == nil && slices.Contains(free, i) && p.profiles[i].role == roleNumbers {
				return i
			}
		}
		return none
	}
	if named("open") == none || named("high") == none || named("low") == none {
		return none
	}
	return named("adj close", "adj_close", "adjclose", "adjusted_close", "close", "close/last", "price")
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
	dated := slices.IndexFunc(p.observed, func(i int) bool { return p.profiles[i].dated })
	switch n := len(p.observed); {
	case p.mixed && dated >= 0:
		return fmt.Errorf("%q holds times, which are no observations; give it to --time", p.names[p.observed[dated]])
	case p.kind == Symbols && n > 1:
		return fmt.Errorf("symbols come from one column; pick one of %s with --columns", listed(p.observedNames()))
	case p.kind == Numbers && want.Width > 0 && n != want.Width:
		return fmt.Errorf("the model takes %s, but the table gives %d: %s; pick with --columns", count(want.Width, "column"), n, listed(p.observedNames()))
	}
	return nil
}
