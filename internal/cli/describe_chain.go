package cli

import (
	"math"
	"strconv"

	"github.com/gohmm/hmm"
)

// describeDurations is empty for a model without them, as describeDrivers is.
func describeDurations(m *hmm.Model) string {
	if m.Durations() == nil {
		return ""
	}
	rows, names := [][]string{{"state", "likeliest lengths of stay"}}, printable(m.StateNames())
	for state, lengths := range m.Durations() {
		steps := make([]string, len(lengths))
		for i := range steps {
			steps[i] = strconv.Itoa(i + 1)
		}
		if m.Transitions()[state][state] > 0 {
			steps[len(steps)-1] += " or more"
		}
		rows = append(rows, []string{names[state], likeliest(steps, lengths)})
	}
	return "\nThe transitions apply in full only once a stay has reached its longest listed length.\n\n" + aligned(rows)
}

func describeDrivers(m *hmm.Model) string {
	drivers := m.Drivers()
	if drivers == nil {
		return ""
	}
	if drivers.Given {
		return "\nEach row of the data gives its own transitions; these stand in for missing ones.\n"
	}
	columns, names := modelledNames(m), printable(m.StateNames())
	rows := [][]string{{"driver", "mean", "a rise of", "multiplies the odds, against staying, of"}}
	for k, column := range columns[len(columns)-len(drivers.Means):] {
		lead := []string{column, roundedBeside(drivers.Means[k], drivers.Scales[k]), rounded(drivers.Scales[k])}
		for from, row := range m.Transitions() {
			for to, p := range row {
				if p > 0 && to != from {
					factor := math.Exp(drivers.Effects[from][to][k] - drivers.Effects[from][from][k])
					rows, lead = append(rows, append(lead, names[from]+" to "+names[to]+" by "+rounded(factor))), []string{"", "", ""}
				}
			}
		}
	}
	return "\nThose are the transitions when each driver is at its mean.\n\n" + aligned(rows)
}
