package cli

import (
	"fmt"
	"strings"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/report"
)

// describeModel is all that "hmm show" says of a model from "hmm fit".
func describeModel(m hmm.Trained) string {
	text := headline(m.Model) + "\n\n"
	if m.States() <= mostShown {
		text += strings.Join(printable(report.Sentences(m)), "\n") + "\n\n"
	}
	states := describeStates(m.Model)
	return text + states + "\n" + describeChain(m.Model) + "\n" + explainTerms(m.Model, states) + describeTraining(m.Training)
}

// explainTerms is a key to the tables.
func explainTerms(m *hmm.Model, states string) string {
	head, _, _ := strings.Cut(states, "\n")
	var rows [][]string
	for _, term := range [][]string{
		{"start", "the chance that a sequence begins in the state"},
		{"end", "whether a sequence may end in it, from 0 (never) to 1"},
		{"long run", "its share of all steps, if a sequence went on for ever"},
		{"mean stay", "the steps that it lasts on average"},
		{"emits", "what is seen in it: the chance of each symbol, or a mean and a typical distance from that (sd)"},
	} {
		if strings.Contains(head, term[0]) {
			rows = append(rows, []string{term[0] + ":", term[1]})
		}
	}
	if m.Durations() == nil {
		rows = append(rows, []string{"from, to:", "the chance of each move at the next step"})
	}
	return aligned(rows)
}

func describeTraining(t *hmm.Training) string {
	if t == nil {
		return ""
	}
	lines := []string{fmt.Sprintf("fitted to %s in %s; stopped: %s", counted(t.Rows, "step"), counted(t.Sequences, "sequence"), t.Stopped)}
	return "\n" + strings.Join(printable(append(lines, prefixed("warning: ", t.Warnings)...)), "\n") + "\n"
}
