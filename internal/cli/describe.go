package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/gohmm/hmm"
)

// mostShown is how many states or symbols fit on a line.
const mostShown = 8

func headline(m *hmm.Model) string {
	text := fmt.Sprintf("%s, %s emissions", counted(m.States(), "state"), m.Emission().Type())
	if m.Columns() != nil || m.Transform() != nil {
		names := modelledNames(m)
		modelled := len(names) - m.Input().Covariates
		if text += " of " + strings.Join(names[:modelled], ", "); modelled < len(names) {
			text += " given " + strings.Join(names[modelled:], ", ")
		}
	}
	return text
}

func describeStates(m *hmm.Model) string {
	const mostForLongRun = 1000 // its cost grows as the cube of the states
	names, start, dwell := printable(m.StateNames()), m.Start(), m.Dwell()
	rows := [][]string{{"state", "start"}}
	figures := [][]float64{start}
	if m.End() != nil {
		rows[0], figures = append(rows[0], "end"), append(figures, m.End())
	}
	if m.States() <= mostForLongRun {
		rows[0], figures = append(rows[0], "long run"), append(figures, m.Stationary())
	}
	rows[0], figures = append(rows[0], "mean stay", "emits"), append(figures, dwell)
	describe := emissionDescriber(m.Emission(), modelledNames(m))
	for state, name := range names {
		lead := []string{name}
		for _, figure := range figures {
			lead = append(lead, strings.Replace(rounded(figure[state]), "+Inf", "for ever", 1))
		}
		emits := describe(state)
		for _, text := range emits {
			rows, lead = append(rows, append(lead, text)), make([]string, len(lead))
		}
		if len(emits) == 0 {
			rows = append(rows, lead)
		}
	}
	return aligned(rows)
}

func describeTransitions(m *hmm.Model) string {
	names := printable(m.StateNames())
	if len(names) > mostShown {
		return listTransitions(m.Params(), names)
	}
	rows := [][]string{append([]string{`from \ to`}, names...)}
	for state, row := range m.Transitions() {
		cells := []string{names[state]}
		for _, p := range row {
			cells = append(cells, chance(p))
		}
		rows = append(rows, cells)
	}
	return aligned(rows)
}

// listTransitions never makes a matrix of a chain that came as edges.
func listTransitions(p hmm.Params, names []string) string {
	rows := [][]string{{"from", "to"}}
	for state, name := range names {
		var targets []string
		var probabilities []float64
		if p.Transitions != nil {
			targets, probabilities = names, p.Transitions[state]
		}
		for ; len(p.Edges) > 0 && p.Edges[0].From == state; p.Edges = p.Edges[1:] {
			targets, probabilities = append(targets, names[p.Edges[0].To]), append(probabilities, p.Edges[0].Probability)
		}
		rows = append(rows, []string{name, likeliest(targets, probabilities)})
	}
	return aligned(rows)
}

// likeliest lists the most probable of some outcomes.
func likeliest(names []string, probabilities []float64) string {
	var order []int
	for i, p := range probabilities {
		if p > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(probabilities[j], probabilities[i]) })
	var parts []string
	for _, i := range order[:min(len(order), mostShown)] {
		parts = append(parts, names[i]+": "+chance(probabilities[i]))
	}
	if len(order) > mostShown {
		parts = append(parts, fmt.Sprintf("and %d more", len(order)-mostShown))
	}
	return strings.Join(parts, ", ")
}

func rounded(x float64) string { return roundedBeside(x, x) }

// chance does not round a probability up to 1, which would say that nothing else can happen.
func chance(p float64) string {
	if rest := 1 - p; rest > 1e-12 && rounded(p) == "1" {
		return strconv.FormatFloat(p, 'f', 1-int(math.Log10(rest)), 64)
	}
	return rounded(p)
}

// roundedBeside keeps four digits of x, and more if it is large beside its spread.
func roundedBeside(x, spread float64) string {
	digits := 4
	if size := math.Abs(x); size > 0 && spread != 0 && !math.IsInf(x, 0) {
		digits += max(0, int(math.Log10(size/math.Abs(spread))))
		if size < 1e9 {
			digits = max(digits, int(math.Log10(size))+1)
		}
	}
	return strconv.FormatFloat(x, 'g', min(digits, 17), 64)
}

// printable quotes the names that would break a line or steer a terminal.
func printable(names []string) []string {
	names = slices.Clone(names)
	for i, name := range names {
		if strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsGraphic(r) }) {
			names[i] = strconv.QuoteToGraphic(name)
		}
	}
	return names
}

// aligned lays out a table by the width that its cells have on a terminal, which is double for Chinese.
func aligned(rows [][]string) string {
	var widths []int
	for _, row := range rows {
		for c, cell := range row[:max(len(row)-1, 0)] {
			if c == len(widths) {
				widths = append(widths, 0)
			}
			widths[c] = max(widths[c], runewidth.StringWidth(cell)+2)
		}
	}
	var text strings.Builder
	for _, row := range rows {
		for c, cell := range row {
			if c < len(row)-1 {
				cell = runewidth.FillRight(cell, widths[c])
			}
			text.WriteString(cell)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
