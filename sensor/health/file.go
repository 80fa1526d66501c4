package health

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/gohmm/hmm/internal/jsonfile"
	"github.com/gohmm/hmm/internal/valid"
)

var header = jsonfile.Header{Kind: "health", Format: 1}

// modelFile is described in docs/health.md.
type modelFile struct {
	jsonfile.Header
	Columns  []string `json:"columns,omitempty"`
	Sequence string   `json:"sequence,omitempty"`
	Gauge    gauge    `json:"gauge"`
	Wear     wear     `json:"wear"`
	Stretch  float64  `json:"stretch"`
}

// Save writes the model as JSON.
func (m *Model) Save(w io.Writer) error {
	return jsonfile.Save(w, modelFile{header, m.columns, m.sequence, m.gauge, *m.chain.wear, m.stretch})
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
	m, err := newModel(f.Columns, f.Gauge, &f.Wear, f.Stretch)
	if err == nil {
		m.sequence = f.Sequence
	}
	return m, err
}

var positive = valid.Range{Low: 1e-100, High: 1e9, Rule: "it must be above 0, and at most 1e9"}

func (f *modelFile) check() error {
	g, sensors := &f.Gauge, 0
	for _, scale := range g.Scales {
		if scale > 0 {
			sensors++
		}
	}
	if sensors == 0 {
		return errors.New("scales has no value above 0")
	}
	return cmp.Or(
		valid.Row("stride, baseline and stretch", []float64{float64(g.Stride), float64(g.Baseline), f.Stretch}, 3, positive),
		valid.Row("centres", g.Centres, len(g.Scales), valid.Location), valid.Names("columns", f.Columns, len(g.Scales)),
		f.Wear.check(sensors),
	)
}

func (w *wear) check(sensors int) error {
	for _, part := range []struct {
		name        string
		count, most int
	}{{"modes", len(w.Modes), maxModes}, {"indexes", len(w.Indexes), maxModes + 1}, {"paces", len(w.Paces), mostPaces}} {
		if part.count < 1 || part.count > part.most {
			return fmt.Errorf("there must be from 1 to %d %s", part.most, part.name)
		}
	}
	if w.stages() < 1 || w.stages() > maxStages {
		return fmt.Errorf("there must be from 1 to %d dwells", maxStages)
	}
	err := cmp.Or(
		valid.Row("paces", w.Paces, len(w.Paces), positive), valid.Count("intercepts", len(w.Levels.Intercepts), len(w.Modes)*w.stages()),
	)
	for _, index := range w.Indexes {
		err = cmp.Or(err, valid.Row("drift", index.Drift, sensors, valid.Location), valid.Row("baseline", index.Baseline, sensors, valid.Location))
	}
	for _, m := range w.Modes {
		err = cmp.Or(err, valid.Row("weights", m.Weights, len(w.Paces), positive), valid.Row("dwells", m.Dwells, w.stages(), positive),
			valid.Row("hazards", m.Hazards, w.stages(), valid.Probability))
	}
	return err
}
