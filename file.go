package hmm

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/jsonfile"
)

// format is the version of the model file that this release writes.
const format = 1

// modelFile is described in docs/model-file.md.
type modelFile struct {
	Format      *int            `json:"format"`
	States      []string        `json:"states,omitempty"`
	Start       []float64       `json:"start"`
	Transitions [][]float64     `json:"transitions,omitempty"`
	Edges       []Edge          `json:"edges,omitempty"`
	Columns     []string        `json:"columns,omitempty"`
	Emission    json.RawMessage `json:"emission"`
}

// Save writes the model as JSON. Loading it gives the same parameters, bit for bit.
func (m *Model) Save(w io.Writer) error {
	p := m.Params()
	emission, err := encodeEmission(p.Emission)
	if err != nil {
		return err
	}
	compact, err := encode(modelFile{new(format), p.States, p.Start, p.Transitions, p.Edges, p.Columns, emission})
	if err != nil {
		return err
	}
	_, err = w.Write(jsonfile.Format(compact))
	return err
}

// encode leaves symbols such as < readable.
func encode[T any](value T) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes()), err
}

// encodeEmission puts the type in front of the family's own keys.
func encodeEmission(family emit.Family) ([]byte, error) {
	name, _ := encode(family.Type())
	parameters, err := encode(family)
	if err != nil {
		return nil, fmt.Errorf("emission: %w", err)
	}
	return fmt.Appendf(nil, `{"type":%s,%s`, name, parameters[1:]), nil
}

// Load reads a model file. A family from another package must have been registered with
// [emit.Register].
func Load(r io.Reader) (*Model, error) {
	text, err := jsonfile.Read(r)
	if err != nil {
		return nil, err
	}
	file, err := jsonfile.Decode[modelFile](text)
	if err != nil || file.Format != nil && *file.Format != format {
		return nil, explainForeign(text, err)
	}
	family, err := decodeEmission(file.Emission)
	if err != nil {
		return nil, fmt.Errorf("emission: %w", err)
	}
	return New(Params{file.States, file.Start, file.Transitions, file.Edges, file.Columns, family})
}

// explainForeign prefers saying that a file is of another kind or format to naming its strange keys.
func explainForeign(text []byte, err error) error {
	header := struct {
		Format int
		Kind   string
	}{Format: format}
	switch {
	case json.Unmarshal(text, &header) != nil:
	case header.Kind != "":
		return fmt.Errorf("this is a model of kind %q, not a plain hidden Markov model", header.Kind)
	case header.Format > format:
		return fmt.Errorf("format %d is newer than this release, which reads format %d", header.Format, format)
	case header.Format < 1:
		return fmt.Errorf("format %d does not exist", header.Format)
	}
	return err
}

func decodeEmission(text json.RawMessage) (emit.Family, error) {
	var keys map[string]json.RawMessage
	var name string
	if json.Unmarshal(text, &keys) != nil || json.Unmarshal(keys["type"], &name) != nil {
		return nil, errors.New(`it must be an object with a "type"`)
	}
	delete(keys, "type")
	parameters, err := json.Marshal(keys)
	if err != nil {
		return nil, err
	}
	return emit.Decode(name, parameters)
}
