package emit

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/gohmm/hmm/internal/jsonfile"
)

// Typed is a Family as the model file holds it: its own keys, with its "type" in front.
// A family that is made of others holds them in this form.
type Typed struct{ Family }

var errUntyped = errors.New(`it must be an object with a "type"`)

// MarshalJSON implements [json.Marshaler].
func (t Typed) MarshalJSON() ([]byte, error) {
	if t.Family == nil {
		return nil, errUntyped
	}
	name, _ := jsonfile.Encode(t.Type())
	parameters, err := jsonfile.Encode(t.Family)
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, `{"type":%s,%s`, name, parameters[1:]), nil
}

// UnmarshalJSON implements [json.Unmarshaler]. The family must have been registered.
func (t *Typed) UnmarshalJSON(text []byte) error {
	var keys map[string]json.RawMessage
	var name string
	if json.Unmarshal(text, &keys) != nil || json.Unmarshal(keys["type"], &name) != nil {
		return errUntyped
	}
	delete(keys, "type")
	parameters, err := json.Marshal(keys)
	if err == nil {
		t.Family, err = decode(name, parameters)
	}
	return err
}

// compile names the field in any error.
func (t Typed) compile(field string) (Emission, error) {
	if t.Family == nil {
		return nil, errors.New(field + " is missing")
	}
	e, err := t.Compile()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", field, err)
	}
	return e, nil
}
