package hmm

import (
	"encoding/json"
	"fmt"
	"io"
	"math"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/jsonfile"
	"github.com/gohmm/hmm/transform"
)

// format is the version of the model file that this release writes.
const format = 1

// modelFile is described in docs/model-file.md.
type modelFile struct {
	Format      *float64            `json:"format"`
	States      []string            `json:"states,omitempty"`
	Start       []float64           `json:"start"`
	Transitions [][]float64         `json:"transitions,omitempty"`
	Edges       []Edge              `json:"edges,omitempty"`
	End         []float64           `json:"end,omitempty"`
	Durations   [][]float64         `json:"durations,omitempty"`
	Drivers     *Drivers            `json:"drivers,omitempty"`
	Columns     []string            `json:"columns,omitempty"`
	Sequence    string              `json:"sequence,omitempty"`
	Transform   transform.Transform `json:"transform,omitempty"`
	Emission    json.RawMessage     `json:"emission"`
	Training    *Training           `json:"training,omitempty"`
}

// Save writes the model as JSON. Loading it gives the same parameters, bit for bit.
func (m *Model) Save(w io.Writer) error { return Trained{Model: m}.Save(w) }

// Save is [Model.Save], with all that the file holds beside the model.
func (t Trained) Save(w io.Writer) error {
	p := t.Params()
	emission, err := emit.Typed{Family: p.Emission}.MarshalJSON()
	if err != nil {
		return fmt.Errorf("emission: %w", err)
	}
	compact, err := jsonfile.Encode(modelFile{
		Format: new(float64(format)), States: p.States, Start: p.Start, Transitions: p.Transitions, Edges: p.Edges, End: p.End,
		Durations: p.Durations, Drivers: p.Drivers, Columns: p.Columns, Transform: p.Transform, Emission: emission,
		Sequence: t.Sequence, Training: t.Training,
	})
	if err != nil {
		return err
	}
	_, err = w.Write(jsonfile.Format(compact))
	return err
}

// Load reads a model file. A family from another package must have been registered with
// [emit.Register].
func Load(r io.Reader) (*Model, error) {
	t, err := LoadTrained(r)
	return t.Model, err
}

// LoadTrained is [Load], with any record of the model's training.
func LoadTrained(r io.Reader) (Trained, error) {
	text, err := jsonfile.Read(r)
	if err != nil {
		return Trained{}, err
	}
	file, err := jsonfile.Decode[modelFile](text)
	if err != nil || file.Format != nil && *file.Format != format {
		return Trained{}, explainForeign(text, err)
	}
	var emission emit.Typed
	if err := emission.UnmarshalJSON(file.Emission); err != nil {
		return Trained{}, fmt.Errorf("emission: %w", err)
	}
	m, err := New(Params{
		States: file.States, Start: file.Start, Transitions: file.Transitions, Edges: file.Edges, End: file.End,
		Durations: file.Durations, Drivers: file.Drivers, Columns: file.Columns, Transform: file.Transform, Emission: emission.Family,
	})
	return Trained{m, file.Sequence, file.Training}, err
}

// explainForeign prefers saying that a file is of another kind or format to naming its strange keys.
func explainForeign(text []byte, err error) error {
	header := struct {
		Format float64
		Kind   string
	}{Format: format}
	switch {
	case json.Unmarshal(text, &header) != nil:
	case header.Kind != "":
		return fmt.Errorf("this is a model for %q", "hmm "+header.Kind)
	case header.Format < 1 || header.Format != math.Trunc(header.Format):
		return fmt.Errorf("format %v does not exist", header.Format)
	case header.Format > format:
		return fmt.Errorf("format %v is newer than this release, which reads format %d", header.Format, format)
	}
	return err
}
