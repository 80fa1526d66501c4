package server

import (
	"fmt"
	"strconv"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/classify"
	"github.com/gohmm/hmm/table"
)

type classifier struct {
	model  *classify.Model
	shape  *shape
	labels []string
	codes  map[string]int32 // of the symbols
}

func newClassifier(m *classify.Model) model {
	want := table.Shape{Kind: table.Numbers, Names: m.Columns(), Width: m.Width(), Sequence: m.Sequence()}
	if m.Symbols() != nil {
		want.Kind, want.Width = table.Symbols, 0
	}
	operations := 0
	for _, d := range m.Designs() {
		operations += len(m.Labels()) * d.States * (d.States + max(d.Components, 1)*m.Width()*m.Width())
	}
	return &classifier{m, newShape(want, rowLimit(float64(operations), 1)), m.Labels(), indexOf(m.Symbols())}
}

func (c *classifier) describe() description {
	return description{
		Kind: "classify", Operations: []string{"classify"},
		Labels: c.labels, Columns: c.shape.Names, Symbols: c.model.Symbols(), MaxRows: c.shape.maxRows,
	}
}

type classes struct {
	Labels    []string `json:"labels"`
	Sequences []class  `json:"sequences"`
	remarks
}

type class struct {
	Sequence      string    `json:"sequence,omitempty" jsonschema:"its name in a table"`
	Label         *string   `json:"label" jsonschema:"null if the sequence is none of the classes"`
	Probability   *float64  `json:"probability" jsonschema:"that the label is right, if the sequence is one of the classes at all"`
	Typicality    number    `json:"typicality" jsonschema:"about the share of the likeliest class's true cases that fit it as badly, or worse"`
	Probabilities []float64 `json:"probabilities" jsonschema:"of each label"`
}

func (c *classifier) classify(r *request) (answer, error) {
	reject := option(r, "reject", classify.DefaultReject, "from 0 to below 1", func(text string) (float64, bool) {
		p, err := strconv.ParseFloat(text, 64)
		return p, err == nil && p >= 0 && p < 1
	})
	rows, err := r.rows(c.shape)
	if err != nil {
		return nil, err
	}
	if most := rowLimit(1, float64(len(c.labels)*len(c.model.Designs()))); len(rows.groups.Lengths) > most {
		return nil, tooMuch("this model takes at most %d sequences in a request", most)
	}
	c.recode(r, rows)
	d, err := rows.data()
	if err != nil {
		return nil, err
	}
	predictions, err := c.model.Classify(d, 1)
	a := &classes{Labels: c.labels}
	for i, p := range predictions {
		found := class{Sequence: rows.name(i), Typicality: number(p.Typicality), Probabilities: p.Probabilities}
		if p.Typicality >= reject {
			found.Label, found.Probability = &c.labels[p.Class], &p.Probabilities[p.Class]
		}
		a.Sequences = append(a.Sequences, found)
	}
	return a, rows.locate(err)
}

// recode puts symbols into the model's alphabet. One that training never saw speaks for no class.
func (c *classifier) recode(r *request, rows *rows) {
	noted := false
	for i, symbol := range rows.symbols {
		if symbol == hmm.Missing {
			continue
		}
		var known bool
		if rows.symbols[i], known = c.codes[rows.words[symbol]]; !known {
			if rows.symbols[i] = hmm.Missing; !noted {
				noted = true
				r.note(fmt.Sprintf("took symbols that training never saw, such as %.40q, as missing", rows.words[symbol]))
			}
		}
	}
}
