package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/report"
)

func modelledNames(m *hmm.Model) []string { return printable(report.ModelledNames(m)) }

// emissionDescriber returns what gives the lines about a state's emission.
func emissionDescriber(family emit.Family, columns []string) func(state int) []string {
	switch f := family.(type) {
	case emit.Categorical:
		symbols := printable(emit.Columns(f).Input(1).Alphabets[0])
		return func(state int) []string { return []string{likeliest(symbols, f.Probabilities[state])} }
	case emit.Tied:
		shared := emissionDescriber(f.Shared.Family, columns)
		return func(state int) []string { return shared(f.Groups[state]) }
	case emit.PerColumn:
		return perColumnDescriber(f, columns)
	case emit.Scores:
		return func(state int) []string { return []string{"scored by " + columns[f.Columns[state]]} }
	case emit.Regression:
		return func(state int) []string { return equations(f, state, columns) }
	}
	e, _ := family.Compile() // it is a model's own
	return func(state int) (lines []string) {
		means, variances := e.Moments(state)
		for c, mean := range means {
			sd := math.Sqrt(variances[c])
			lines = append(lines, fmt.Sprintf("%s: mean %s, sd %s%s", columns[c], roundedBeside(mean, sd), rounded(sd), beyondMoments(family, state, c)))
		}
		return lines
	}
}

func perColumnDescriber(f emit.PerColumn, columns []string) func(state int) []string {
	var parts []func(int) []string
	for c, part := range f.Columns {
		parts = append(parts, emissionDescriber(part.Family, columns[c:]))
	}
	return func(state int) (lines []string) {
		for c, part := range parts {
			if lines = append(lines, part(state)[0]); isA[emit.Categorical](f.Columns[c].Family) {
				lines[c] = columns[c] + ": " + lines[c]
			}
		}
		return lines
	}
}

// beyondMoments gives the parameters that a mean and a spread do not show.
func beyondMoments(family emit.Family, state, column int) string {
	switch f := family.(type) {
	case emit.StudentT:
		return ", " + rounded(f.Degrees[state][column]) + " degrees of freedom"
	case emit.SwitchingMean:
		var coefficients []string
		for _, x := range f.Coefficients {
			coefficients = append(coefficients, rounded(x))
		}
		return ", autoregression " + strings.Join(coefficients, " ")
	}
	return ""
}

// equations writes out a state's regression, with y[-1] for y one row earlier.
func equations(f emit.Regression, state int, columns []string) (lines []string) {
	targets := columns[:len(columns)-f.Covariates]
	var regressors []string
	for lag := 1; lag <= f.Lags; lag++ {
		for _, name := range targets {
			regressors = append(regressors, fmt.Sprintf("%s[-%d]", name, lag))
		}
	}
	regressors = slices.Concat(regressors, columns[len(targets):])
	for c, name := range targets {
		sd := math.Sqrt(f.Variances[state][c])
		text := name + " = " + roundedBeside(f.Intercepts[state][c], sd)
		for k, x := range f.Coefficients[state][c] {
			sign := " + "
			if x < 0 {
				sign = " - "
			}
			text += sign + rounded(math.Abs(x)) + " " + regressors[k]
		}
		lines = append(lines, text+", sd "+rounded(sd))
	}
	return lines
}
