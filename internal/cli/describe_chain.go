package cli

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
)

// describeChain says how the states follow each other.
func describeChain(m *hmm.Model) string {
	switch {
	case m.Durations() != nil:
		return describeDurations(m)
	case m.Drivers() != nil:
		return describeTransitions(m) + describeDrivers(m)
	}
	return describeTransitions(m)
}

func describeDurations(m *hmm.Model) string {
	rows, names, durations := [][]string{{"state", "likeliest lengths of stay", "then"}}, printable(m.StateNames()), m.Durations()
	for state, next := range m.Transitions() {
		steps := make([]string, len(durations[state]))
		for i := range steps {
			steps[i] = strconv.Itoa(i + 1)
		}
		if next[state] > 0 {
			steps[len(steps)-1] += " or more"
		}
		next[state] = 0
		floats.Scale(1/floats.Sum(next), next)
		rows = append(rows, []string{names[state], likeliest(steps, durations[state]), likeliest(names, next)})
	}
	return aligned(rows)
}

func describeDrivers(m *hmm.Model) string {
	drivers := m.Drivers()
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
