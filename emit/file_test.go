package emit_test

import (
	_ "embed"
	"strings"
	"testing"

	"github.com/gohmm/hmm/emit"
)

// stored has each family as model files hold it.
//
//go:embed testdata/families.jsonl
var stored string

// resaved takes an emission through reading, compiling and writing.
func resaved(text string) (string, error) {
	var typed emit.Typed
	if err := typed.UnmarshalJSON([]byte(text)); err != nil {
		return "", err
	}
	if typed.Family == nil {
		return text, nil
	}
	e, err := typed.Compile()
	if err != nil {
		return "", err
	}
	states := make([]int, e.Size().States)
	for i := range states {
		states[i] = i
	}
	saved, err := emit.Typed{Family: e.Family(states)}.MarshalJSON()
	return string(saved), err
}

func TestEveryFamilyKeepsItsStoredForm(t *testing.T) {
	lines := strings.Fields(stored)
	if len(lines) != len(emit.Types()) {
		t.Errorf("%d families are stored, of %d", len(lines), len(emit.Types()))
	}
	for _, line := range lines {
		if got, err := resaved(line); strings.Join(strings.Fields(got), "") != line {
			t.Errorf("%s\ncame back as %s, %v", line, got, err)
		}
	}
}

func FuzzFamilies(f *testing.F) {
	for line := range strings.FieldsSeq(stored) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if once, err := resaved(text); err == nil {
			if twice, err := resaved(once); twice != once {
				t.Errorf("%s\ncame back as %s, %v", once, twice, err)
			}
		}
	})
}
