package anomaly

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/gohmm/hmm/internal/jsonfile"
	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/pack"
	"github.com/gohmm/hmm/internal/valid"
)

// Kind names the files of this package: a trained model, or saved watchers.
const Kind = "anomaly"

const format = 1

type file struct {
	jsonfile.Header
	Rows     int          `json:"rows,omitempty"` // that the model was trained on
	Model    *state       `json:"model,omitempty"`
	Watchers []namedState `json:"watchers,omitempty"`
}

type namedState struct {
	Name  string `json:"name"`
	State state  `json:"state"`
}

func header() jsonfile.Header { return jsonfile.Header{Kind: Kind, Format: format} }

// ErrWatchers and ErrModel say that a file holds the other of the two.
var (
	ErrWatchers = errors.New("this is the saved state of watchers, not a trained model")
	ErrModel    = errors.New("this is a trained model, not the saved state of watchers")
)

// Save writes the model as JSON.
func (m *Model) Save(w io.Writer) error {
	return jsonfile.Save(w, file{Header: header(), Rows: m.rows, Model: &m.state})
}

// Load reads what [Model.Save] wrote.
func Load(r io.Reader) (*Model, error) {
	f, err := jsonfile.Load[file](r, header())
	if err != nil {
		return nil, err
	}
	if f.Model == nil {
		return nil, ErrWatchers
	}
	if err := f.Model.check(); err != nil {
		return nil, err
	}
	return &Model{*f.Model, f.Rows}, nil
}

// Save writes watchers as JSON, each with its model, under the names of their streams.
func Save(w io.Writer, watchers map[string]*Watcher) error {
	f := file{Header: header()}
	for _, name := range slices.Sorted(maps.Keys(watchers)) {
		f.Watchers = append(f.Watchers, namedState{name, watchers[name].state})
	}
	return jsonfile.Save(w, f)
}

// Resume reads what [Save] wrote. Each Watcher goes on exactly as it would have.
func Resume(r io.Reader) (map[string]*Watcher, error) {
	f, err := jsonfile.Load[file](r, header())
	if err != nil {
		return nil, err
	}
	if f.Model != nil {
		return nil, ErrModel
	}
	watchers := make(map[string]*Watcher, len(f.Watchers))
	for _, saved := range f.Watchers {
		if watchers[saved.Name], err = revive(saved.State); err != nil {
			return nil, fmt.Errorf("watcher %q: %w", saved.Name, err)
		}
	}
	return watchers, nil
}

func revive(s state) (*Watcher, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	s.derive()
	return &Watcher{s}, nil
}

// MarshalJSON lets a Watcher be saved as part of something else.
func (w *Watcher) MarshalJSON() ([]byte, error) {
	return jsonfile.Encode(versioned{format, &w.state})
}

type versioned struct {
	Format int    `json:"format"`
	State  *state `json:"state"`
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (w *Watcher) UnmarshalJSON(text []byte) error {
	var version struct{ Format int64 }
	if json.Unmarshal(text, &version) == nil && version.Format > format {
		return &pack.VersionError{Found: version.Format, Read: format}
	}
	saved, err := jsonfile.Decode[versioned](text)
	if err != nil {
		return err
	}
	if saved.Format != format || saved.State == nil {
		return fmt.Errorf("this is not a watcher of format %d", format)
	}
	revived, err := revive(*saved.State)
	if err == nil {
		*w = *revived
	}
	return err
}

// check makes sure of all that Update relies on.
func (s *state) check() error {
	counts := valid.Range{High: 1e18, Rule: "a count lies between 0 and 1e18"}
	weights := valid.Range{Low: leastWeight / 2, High: 1e18, Rule: "a weight lies between 1e-6 and 1e18"}
	n := s.Chain.states()
	err := cmp.Or(
		s.Options.check(),
		valid.Row("weights", s.Chain.Weights, n, weights),
		valid.Table("moves", s.Chain.Moves, n, n, counts),
		valid.Row("belief", s.Chain.Belief, n, valid.Probability),
		valid.Count("columns", len(s.Columns), s.Options.Width),
		valid.Row("clock", []float64{s.Clock.Step, s.Clock.Cycles}, 2, valid.Rate),
	)
	switch {
	case err != nil:
		return err
	case n > s.Options.States || len(s.Symbols) > maxSymbols || len(s.Symbols) > 0 && !s.Options.Symbols:
		return errors.New("there are more states or symbols than the options allow")
	case n > 0 && nums.Sum(s.Chain.Belief) < 0.5:
		return errors.New("belief: it must add up to 1")
	}
	for _, symbol := range s.Symbols {
		if err := valid.Row("counts", symbol.Counts, n, counts); err != nil {
			return fmt.Errorf("symbol %q: %w", symbol.Name, err)
		}
		if symbol.Name == "" || nums.Sum(symbol.Counts) < leastWeight*leastWeight {
			return fmt.Errorf("symbol %q: it needs a name and a count", symbol.Name)
		}
	}
	for k := 0; k < len(s.Columns) && !s.Options.Symbols; k++ {
		if err := s.Columns[k].check(n, s.Options.Period > 0); err != nil {
			return fmt.Errorf("columns[%d]: %w", k, err)
		}
	}
	return valid.Names("symbols", s.symbolNames(), len(s.Symbols))
}

func (c *column) check(states int, periodic bool) error {
	if y := c.Cycle; periodic != (y != nil) || periodic && (len(y.Knots) == 0 || len(y.Weights) != len(y.Knots)) {
		return errors.New("cycle: it goes with a period, and has a weight for each knot")
	}
	return cmp.Or(
		valid.Row("means", c.Means, states, valid.Location),
		valid.Row("variances", c.Variances, states, valid.Range{High: 1e300, Rule: "a variance lies between 0 and 1e300"}),
	)
}
