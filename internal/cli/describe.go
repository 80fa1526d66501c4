package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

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
	names, start, transitions := printable(m.StateNames()), m.Start(), m.Transitions()
	describe := emissionDescriber(m.Emission(), modelledNames(m))
	rows := [][]string{{"state", "start", "mean stay", "emits"}}
	for state, name := range names {
		stay := "for ever"
		if p := transitions[state][state]; p < 1 {
			stay = rounded(1 / (1 - p))
		}
		emits := describe(state)
		lead := []string{name, rounded(start[state]), stay}
		for _, text := range emits {
			rows, lead = append(rows, append(lead, text)), []string{"", "", ""}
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
		rows := [][]string{{"from", "to"}}
		for state, row := range m.Transitions() {
			rows = append(rows, []string{names[state], likeliest(names, row)})
		}
		return aligned(rows)
	}
	rows := [][]string{append([]string{`from \ to`}, names...)}
	for state, row := range m.Transitions() {
		cells := []string{names[state]}
		for _, p := range row {
			cells = append(cells, rounded(p))
		}
		rows = append(rows, cells)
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
		parts = append(parts, names[i]+": "+rounded(probabilities[i]))
	}
	if len(order) > mostShown {
		parts = append(parts, fmt.Sprintf("and %d more", len(order)-mostShown))
	}
	return strings.Join(parts, ", ")
}

func rounded(x float64) string { return roundedBeside(x, x) }

// roundedBeside keeps four digits of x, and more if it is large beside its spread.
func roundedBeside(x, spread float64) string {
	digits := 4
	if size := math.Abs(x); size > 0 && spread != 0 {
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

func aligned(rows [][]string) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = io.WriteString(w, strings.Join(row, "\t")+"\n") // a Builder cannot fail
	}
	_ = w.Flush()
	return text.String()
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
