package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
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
	// HeldOut is there if it was asked for, and was worked out before any interruption.
	HeldOut   *float64 `json:"held_out,omitempty"`
	Collapsed bool     `json:"collapsed,omitempty"`
}

func figuresOf(fit *hmm.Result) figures {
	return figures{
		States: fit.Model.States(), LogLik: fit.LogLik, Iterations: fit.Iterations, Stopped: fit.Stopped.String(),
		AIC: fit.AIC, BIC: fit.BIC, Collapsed: len(fit.Spikes) > 0,
	}
}

func summarize(best *hmm.Result, steps, sequences int) *summary {
	return &summary{
		best: best, figures: figuresOf(best), Emit: best.Model.Emission().Type(), Columns: best.Model.Columns(),
		Steps: steps, Sequences: sequences, Warnings: append([]string{}, best.Warnings...),
	}
}

func (s *summary) addCandidates(candidates []hmm.Candidate, by hmm.Criterion) {
	for _, candidate := range candidates {
		row := figuresOf(candidate.Result)
		if by == hmm.HeldOut && !math.IsInf(candidate.HeldOut, 0) {
			row.HeldOut = &candidate.HeldOut
		}
		s.Candidates = append(s.Candidates, row)
	}
}

// trained is the model with the record that its file keeps, which the same fit always gives alike.
func (s *summary) trained(sequence string) hmm.Trained {
	record := &hmm.Training{Rows: s.Steps, Sequences: s.Sequences, Stopped: s.Stopped, Warnings: s.Warnings}
	for _, logLik := range s.best.History {
		if !math.IsInf(logLik, 0) { // JSON has no such number
			record.History = append(record.History, logLik)
		}
	}
	for _, c := range s.Candidates {
		record.Candidates = append(record.Candidates, hmm.Comparison{
			States: c.States, LogLik: c.LogLik, AIC: c.AIC, BIC: c.BIC, HeldOut: c.HeldOut, Collapsed: c.Collapsed,
		})
	}
	return hmm.Trained{Model: s.best.Model, Sequence: sequence, Training: record}
}

func (s *summary) print(out io.Writer, asJSON bool) error {
	for _, warning := range s.Warnings {
		warn("warning: " + warning)
	}
	if asJSON {
		return json.NewEncoder(out).Encode(s)
	}
	_, err := io.WriteString(out, s.text())
	return err
}

func threePlaces(x float64) string { return strconv.FormatFloat(x, 'f', 3, 64) }

func (s *summary) candidateTable() string {
	rows := [][]string{{"states", "loglik", "AIC", "BIC"}}
	if s.Candidates[0].HeldOut != nil {
		rows[0] = append(rows[0], "held out")
	}
	for _, c := range s.Candidates {
		row := []string{strconv.Itoa(c.States), threePlaces(c.LogLik), threePlaces(c.AIC), threePlaces(c.BIC)}
		if c.HeldOut != nil {
			row = append(row, threePlaces(*c.HeldOut))
		}
		if c.States == s.States {
			row[len(row)-1] += "  chosen"
		} else if c.Collapsed {
			row[len(row)-1] += "  has a collapsed state"
		}
		rows = append(rows, row)
	}
	return aligned(rows)
}

func (s *summary) text() (text string) {
	if s.Candidates != nil {
		text = s.candidateTable() + "\n"
	}
	return text + fmt.Sprintf("%s, fitted to %s in %s\nlog-likelihood %s, AIC %s, BIC %s\nstopped after %s: %s\n\n%s",
		headline(s.best.Model), counted(s.Steps, "step"), counted(s.Sequences, "sequence"), threePlaces(s.LogLik), threePlaces(s.AIC), threePlaces(s.BIC),
		counted(s.Iterations, "iteration"), s.Stopped, describeStates(s.best.Model))
}
