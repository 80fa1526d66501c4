package acoustic

import (
	"github.com/gohmm/hmm/internal/pack"
)

// stateRecord is what a file says of a state, beside its components.
type stateRecord struct {
	Stay       float64
	Components int64
}

type componentRecord struct {
	Weight         float64
	Mean, Variance [dimensions]float64
}

// Put adds the model's sections to a file.
func (m *Model) Put(w *pack.Writer) {
	var states []stateRecord
	var components []componentRecord
	for i, e := range m.mixtures {
		weights, means, variances := parameters(e)
		states = append(states, stateRecord{m.stay[i], int64(len(weights))})
		for c, weight := range weights {
			components = append(components, componentRecord{weight, [dimensions]float64(means[c]), [dimensions]float64(variances[c])})
		}
	}
	pack.Put(w, "states", states)
	pack.Put(w, "components", components)
}

// Get reads what Put added.
func Get(f *pack.File) (*Model, error) {
	m := new(Model)
	states, components := pack.Get[stateRecord](f, "states"), pack.Get[componentRecord](f, "components")
	if err := f.Err(); err != nil {
		return nil, err
	}
	if len(states) == 0 {
		return nil, pack.Damaged("it has no states")
	}
	for _, s := range states {
		if !(s.Stay > 0 && s.Stay < 1) || s.Components < 1 || s.Components > int64(len(components)) {
			return nil, pack.Damaged("a state makes no sense")
		}
		var weights []float64
		var means, variances [][]float64
		for i := range s.Components {
			c := &components[i]
			weights, means, variances = append(weights, c.Weight), append(means, c.Mean[:]), append(variances, c.Variance[:])
		}
		e, err := newMixture(weights, means, variances)
		if err != nil {
			return nil, pack.Damaged(err.Error())
		}
		m.mixtures, m.stay, components = append(m.mixtures, e), append(m.stay, s.Stay), components[s.Components:]
	}
	return m, nil
}
