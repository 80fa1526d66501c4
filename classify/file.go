package classify

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/jsonfile"
	"github.com/gohmm/hmm/internal/valid"
)

var header = jsonfile.Header{Kind: "classify", Format: 1}

// modelFile is described in docs/classify.md.
type modelFile struct {
	jsonfile.Header
	Labels      []string     `json:"labels"`
	Columns     []string     `json:"columns,omitempty"`
	Sequence    string       `json:"sequence,omitempty"`
	Width       int          `json:"width"`
	Symbols     []string     `json:"symbols,omitempty"`
	Calibration calibration  `json:"calibration"`
	Members     []memberFile `json:"members"`
}

type memberFile struct {
	Design  Design            `json:"design"`
	Scaling scaling           `json:"scaling"`
	Weight  float64           `json:"weight"`
	Models  []json.RawMessage `json:"models"`
}

// Save writes the model as JSON.
func (m *Model) Save(w io.Writer) error {
	f := modelFile{header, m.labels, m.columns, m.sequence, m.width, m.alphabet, m.calibration, nil}
	for _, member := range m.members {
		saved := memberFile{member.design, member.scaling, member.weight, nil}
		for _, model := range member.models {
			var text bytes.Buffer
			if err := model.Save(&text); err != nil {
				return err
			}
			saved.Models = append(saved.Models, text.Bytes())
		}
		f.Members = append(f.Members, saved)
	}
	return jsonfile.Save(w, f)
}

// Load reads what Save wrote.
func Load(r io.Reader) (*Model, error) {
	f, err := jsonfile.Load[modelFile](r, header)
	if err != nil {
		return nil, err
	}
	if err := f.check(); err != nil {
		return nil, err
	}
	m := &Model{labels: f.Labels, columns: f.Columns, sequence: f.Sequence, alphabet: f.Symbols, width: f.Width, calibration: f.Calibration}
	for i, saved := range f.Members {
		next, err := f.member(saved)
		if err != nil {
			return nil, fmt.Errorf("members[%d]: %w", i, err)
		}
		m.members = append(m.members, next)
	}
	return m, nil
}

var (
	positiveShare = valid.Range{Low: 1e-100, High: 1, Rule: "it must be above 0, and at most 1"}
	multiplier    = valid.Range{High: 1e50, Rule: "it must lie between 0 and 1e50"}
)

func (f *modelFile) check() error {
	classes, c := len(f.Labels), &f.Calibration
	if classes < 2 || len(f.Members) == 0 || f.Width < 1 {
		return errors.New("the model needs two labels, a member and a width")
	}
	return cmp.Or(
		valid.Names("labels", f.Labels, classes), valid.Names("columns", f.Columns, f.Width),
		valid.Row("priors", c.Priors, classes, positiveShare), valid.Row("doubt", []float64{c.Doubt}, 1, positiveShare),
		valid.Row("sharpness", []float64{c.Sharpness}, 1, multiplier),
		valid.Row("peaks", c.Peaks, classes, valid.Location),
		valid.Row("centres", c.Centres, classes, valid.Location), valid.Row("spreads", c.Spreads, classes, multiplier),
	)
}

func (f *modelFile) member(saved memberFile) (member, error) {
	const longestStride = 1 << 24
	m, width := member{saved.Design, saved.Scaling, saved.Weight, nil}, saved.Design.width(f.Width)
	if f.Symbols != nil {
		width = 0
	}
	if m.design.Stride < 1 || m.design.Stride > longestStride {
		return m, fmt.Errorf("the stride must be from 1 to %d", longestStride)
	}
	err := cmp.Or(
		valid.Count("models", len(saved.Models), len(f.Labels)), valid.Row("weight", []float64{m.weight}, 1, multiplier),
		valid.Row("centres", m.scaling.Centres, width, valid.Location), valid.Row("scales", m.scaling.Scales, width, valid.Scale),
	)
	if err != nil {
		return m, err
	}
	for class, text := range saved.Models {
		model, err := hmm.Load(bytes.NewReader(text))
		if err != nil {
			return m, fmt.Errorf("models[%d]: %w", class, err)
		}
		m.models = append(m.models, model)
	}
	return m, nil
}
