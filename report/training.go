package report

import (
	"fmt"
	"strconv"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/report/chart"
)

type trainingView struct {
	Summary    string
	Warnings   []string
	Curve      []card
	Candidates table
}

// viewTraining takes the record of a model with so many states, or nil.
func viewTraining(t *hmm.Training, states int) *trainingView {
	if t == nil {
		return nil
	}
	v := &trainingView{
		Summary:  fmt.Sprintf("The model was fitted to %s in %s. Why training stopped: %s.", counted(t.Rows, "row"), counted(t.Sequences, "sequence"), t.Stopped),
		Warnings: t.Warnings, Candidates: candidateTable(t.Candidates, states),
	}
	if len(t.History) > 1 {
		iterations := Timeline{Times: counting(0, len(t.History))}
		curve := outline(iterations, Column{Values: t.History}, nil, runFor(len(t.History), cardWidth)).lines([]chart.Key{{Colour: blue}}, 2)[0]
		v.Curve = []card{newCard("Training curve", chart.Axis{Label: "iteration", Whole: true}, chart.Axis{Label: "log-likelihood"}, curve)}
		v.Curve[0].Caption = "Of the start that won. It should level off."
	}
	return v
}

func candidateTable(candidates []hmm.Comparison, chosen int) (t table) {
	figure := func(x float64) string { return strconv.FormatFloat(x, 'f', 1, 64) }
	for _, c := range candidates {
		row := []string{strconv.Itoa(c.States), figure(c.LogLik), figure(c.AIC), figure(c.BIC)}
		if c.HeldOut != nil {
			row = append(row, figure(*c.HeldOut))
		}
		if c.States == chosen {
			row[0] += " (chosen)"
		} else if c.Collapsed {
			row[0] += " (one collapsed)"
		}
		if t.Rows = append(t.Rows, row); len(row) > len(t.Head) {
			t.Head = []string{"states", "log-likelihood", "AIC", "BIC", "held out"}[:len(row)]
		}
	}
	return t
}
