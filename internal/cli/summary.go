package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"

	"github.com/gohmm/hmm"
)

// summary is what fit reports. Its JSON is part of the command line's contract.
type summary struct {
	figures
	Emit       string    `json:"emit"`
	Columns    []string  `json:"columns,omitempty"`
	Steps      int       `json:"steps"`
	Sequences  int       `json:"sequences"`
	Warnings   []string  `json:"warnings"`
	Candidates []figures `json:"candidates,omitempty"` // one for each number of states in a range

	best *hmm.Result
}

type figures struct {
	States     int     `json:"states"`
	LogLik     float64 `json:"loglik"`
	Iterations int     `json:"iterations"`
	Stopped    string  `json:"stopped"`
	AIC        float64 `json:"aic"`
	BIC        float64 `json:"bic"`
}

func figuresOf(fit *hmm.Result) figures {
	return figures{fit.Model.States(), fit.LogLik, fit.Iterations, fit.Stopped.String(), fit.AIC, fit.BIC}
}

// summarize picks the fit with the lowest BIC.
func summarize(fits []*hmm.Result, d *dataset) summary {
	best := slices.MinFunc(fits, func(a, b *hmm.Result) int { return cmp.Compare(a.BIC, b.BIC) })
	s := summary{
		best: best, figures: figuresOf(best), Emit: best.Model.Emission().Type(), Columns: best.Model.Columns(),
		Steps: d.rows.Len, Sequences: len(d.groups.Lengths), Warnings: append([]string{}, best.Warnings...),
	}
	if len(fits) == 1 {
		return s
	}
	for _, fit := range fits {
		s.Candidates = append(s.Candidates, figuresOf(fit))
	}
	if best == fits[len(fits)-1] {
		s.Warnings = append(s.Warnings, "the largest number of states was the best; try a range that goes higher")
	}
	return s
}

// print gives way to a model on standard output, if asked.
func (s summary) print(asJSON, toStderr bool) error {
	for _, warning := range s.Warnings {
		warn("warning: " + warning)
	}
	out := os.Stdout
	if toStderr {
		out = os.Stderr
	}
	if asJSON {
		return json.NewEncoder(out).Encode(s)
	}
	_, err := io.WriteString(out, s.text())
	return err
}

func (s summary) text() (text string) {
	fixed := func(x float64) string { return strconv.FormatFloat(x, 'f', 3, 64) }
	if s.Candidates != nil {
		rows := [][]string{{"states", "loglik", "AIC", "BIC"}}
		for _, c := range s.Candidates {
			row := []string{strconv.Itoa(c.States), fixed(c.LogLik), fixed(c.AIC), fixed(c.BIC)}
			if c.States == s.States {
				row[3] += "  chosen"
			}
			rows = append(rows, row)
		}
		text = aligned(rows) + "\n"
	}
	return text + fmt.Sprintf("%s, fitted to %s in %s\nlog-likelihood %s, AIC %s, BIC %s\nstopped after %s: %s\n\n%s",
		headline(s.best.Model), counted(s.Steps, "step"), counted(s.Sequences, "sequence"), fixed(s.LogLik), fixed(s.AIC), fixed(s.BIC),
		counted(s.Iterations, "iteration"), s.Stopped, describeStates(s.best.Model))
}
