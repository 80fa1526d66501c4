package activity

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/jsonfile"
	"github.com/gohmm/hmm/internal/valid"
)

var header = jsonfile.Header{Kind: "activity", Format: 1}

// modelFile is described in docs/activity.md.
type modelFile struct {
	jsonfile.Header
	Labels      []string       `json:"labels"`
	Columns     []string       `json:"columns,omitempty"`
	Sequence    string         `json:"sequence,omitempty"`
	Framing     framing        `json:"framing"`
	Projection  projection     `json:"projection"`
	Emissions   []emit.Mixture `json:"emissions"`
	Transitions [][]float64    `json:"transitions"`
}

// Save writes the model as JSON.
func (m *Model) Save(w io.Writer) error {
	return jsonfile.Save(w, modelFile{header, m.labels, m.columns, m.sequence, m.framing, m.mixtures.projection, m.mixtures.parameters, m.chain.Transitions()})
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
	m := &Model{labels: f.Labels, columns: f.Columns, sequence: f.Sequence, framing: f.Framing}
	for activity, e := range f.Emissions {
		m.owners = append(m.owners, slices.Repeat([]int32{int32(activity)}, len(e.Weights))...)
	}
	if err := m.setMixtures(f.Projection, f.Emissions); err != nil {
		return nil, err
	}
	if err := m.setChain(f.Transitions); err != nil {
		return nil, err
	}
	return m, nil
}

func (f *modelFile) check() error {
	framing, p := &f.Framing, &f.Projection
	switch columns := len(framing.Scales); {
	case columns < 1 || columns > MaxColumns:
		return fmt.Errorf("scales must have from 1 to %d values", MaxColumns)
	case framing.Hop < 1 || framing.Hop > framing.Window || framing.Window > min(MaxWindow, 2*hopsPerWindow*framing.Hop):
		return fmt.Errorf("a window of %d rows does not suit a hop of %d", framing.Window, framing.Hop)
	}
	return cmp.Or(
		valid.Count("labels", len(f.Labels), len(f.Emissions)), valid.Names("labels", f.Labels, len(f.Labels)),
		valid.Names("columns", f.Columns, len(framing.Scales)), valid.Row("scales", framing.Scales, len(framing.Scales), valid.Scale),
		valid.Row("centre", p.Centre, framing.width(), valid.Location),
		valid.Table("directions", p.Directions, len(p.Directions), framing.width(), valid.Location),
	)
}

// setChain gives the model a chain, which may start in any state.
func (m *Model) setChain(transitions [][]float64) (err error) {
	n := len(m.owners)
	p := hmm.Params{Start: slices.Repeat([]float64{1 / float64(n)}, n), Transitions: transitions}
	var scores emit.Scores
	for state, owner := range m.owners {
		first, _ := m.statesOf(owner)
		p.States = append(p.States, fmt.Sprintf("%s.%d", m.labels[owner], state-first))
		scores.Columns = append(scores.Columns, state)
	}
	p.Emission = scores
	m.chain, err = hmm.New(p)
	return err
}
