package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/report/chart"
)

// edges lists transitions. It never makes a matrix of a chain that came as edges.
func edges(p hmm.Params) []hmm.Edge {
	for from, row := range p.Transitions {
		for to, probability := range row {
			p.Edges = append(p.Edges, hmm.Edge{From: from, To: to, Probability: probability})
		}
	}
	return p.Edges
}

// outlasts tells whether a mean stay is longer than all the training data. Only smoothing then leads out of
// the state, so how long it lasts and what follows it would be figures about nothing.
func outlasts(dwell float64, t *hmm.Training) bool {
	return t != nil && t.Rows > 0 && dwell > float64(t.Rows) && !math.IsInf(dwell, 1)
}

// stay is a state's label in a graph.
func stay(dwell float64, t *hmm.Training) string {
	if outlasts(dwell, t) {
		return "hardly ends"
	}
	return steps(dwell)
}

// exits gives, for each state, the probability that each other one comes next once it is left.
func exits(m hmm.Trained) [][]hmm.Edge {
	all, leaving, dwell := make([][]hmm.Edge, m.States()), make([]float64, m.States()), m.Dwell()
	moves := slices.DeleteFunc(edges(m.Params()), func(e hmm.Edge) bool {
		return e.From == e.To || e.Probability == 0 || outlasts(dwell[e.From], m.Training)
	})
	for _, e := range moves {
		leaving[e.From] += e.Probability
	}
	for _, e := range moves {
		e.Probability /= leaving[e.From]
		all[e.From] = append(all[e.From], e)
	}
	return all
}

// rareExit is the probability below which an arrow would only be clutter.
const rareExit = 0.02

func percent(p float64) string {
	switch {
	case p > 0 && p < 0.01:
		return "<1%"
	case p < 1 && p >= 0.995:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", 100*p)
}

// steps gives the mean length of a stay.
func steps(dwell float64) string {
	switch {
	case math.IsInf(dwell, 1):
		return "for ever"
	case dwell < 1.05:
		return "1 step"
	case dwell < 10:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", dwell), ".0") + " steps"
	case dwell < 1e6:
		return fmt.Sprintf("%.0f steps", dwell)
	}
	return fmt.Sprintf("%.2g steps", dwell)
}

// Sentences says, for each state, how long it lasts and what follows it.
func Sentences(m hmm.Trained) []string {
	labels, dwell := stateLabels(m.StateNames()), m.Dwell()
	sentences := make([]string, m.States())
	for state, ways := range exits(m) {
		if outlasts(dwell[state], m.Training) {
			sentences[state] = fmt.Sprintf("%s hardly ever ends: it lasts longer than all %d steps of the training data.", labels[state], m.Training.Rows)
			continue
		}
		if len(ways) == 0 {
			sentences[state] = labels[state] + " is never left."
			continue
		}
		odds := make([]float64, len(ways))
		for i, e := range ways {
			odds[i] = e.Probability
		}
		order := heaviest(odds, 3)
		next := labels[ways[order[0]].To]
		if len(ways) > 1 {
			next += " (" + percent(odds[order[0]]) + " of the time)"
		}
		for _, i := range order[1:] {
			if odds[i] >= rareExit {
				next += " or " + labels[ways[i].To] + " (" + percent(odds[i]) + ")"
			}
		}
		sentences[state] = fmt.Sprintf("%s lasts %s on average, and then comes %s.", labels[state], steps(dwell[state]), next)
	}
	return sentences
}

// graph has the states with a colour of their own, as large as their shares.
func graph(m hmm.Trained, c colouring, shares []float64) chart.Graph {
	const mostLabels = 14
	g, dwell, all := chart.Graph{Title: "The states, and where each leads"}, m.Dwell(), exits(m)
	for shade, state := range c.states {
		g.Nodes = append(g.Nodes, chart.Node{Key: c.keys[shade], Note: stay(dwell[state], m.Training), Size: shares[shade]})
		for _, e := range all[state] {
			if to := int(c.shadeOf[e.To]); to < len(c.states) && e.Probability >= rareExit {
				g.Arrows = append(g.Arrows, chart.Arrow{From: shade, To: to, Label: percent(e.Probability), Size: e.Probability})
			}
		}
	}
	for i := 0; len(g.Arrows) > mostLabels && i < len(g.Arrows); i++ {
		g.Arrows[i].Label = ""
	}
	return g
}

// Dot writes a model's chain for Graphviz. Each state says how long it lasts on average, and each
// arrow how often the state is left that way. Arrows under 2% are dotted.
func Dot(w io.Writer, m hmm.Trained) error {
	// Graphviz reads backslashes and HTML entities in a label.
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`, "\r", "", "\x00", "").Replace
	var text strings.Builder
	text.WriteString("digraph hmm {\n  rankdir=LR\n  node [shape=box, style=rounded, penwidth=2, fontname=Helvetica]\n  edge [fontname=Helvetica, fontsize=11]\n")
	labels, dwell := stateLabels(m.StateNames()), m.Dwell()
	c := newColouring(labels, make([]float64, m.States()))
	for state, label := range labels {
		fmt.Fprintf(&text, "  %d [label=\"%s\\n%s\", color=\"%s\"]\n", state, quote(label), stay(dwell[state], m.Training), chart.Hex(c.keys[c.shadeOf[state]].Colour))
	}
	for _, e := range slices.Concat(exits(m)...) {
		style := "penwidth=" + strconv.FormatFloat(1+2*e.Probability, 'f', 1, 64)
		if e.Probability < rareExit {
			style = "style=dotted"
		}
		fmt.Fprintf(&text, "  %d -> %d [label=\"%s\", %s]\n", e.From, e.To, percent(e.Probability), style)
	}
	_, err := io.WriteString(w, text.String()+"}\n")
	return err
}
