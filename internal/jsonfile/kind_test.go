package jsonfile_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/gohmm/hmm/internal/jsonfile"
)

type toy struct {
	jsonfile.Header
	Size int `json:"size"`
}

func TestLoadTakesOnlyItsOwnKindAndFormat(t *testing.T) {
	want, saved := toy{jsonfile.Header{Kind: "toy", Format: 2}, 7}, new(bytes.Buffer)
	if err := jsonfile.Save(saved, want); err != nil {
		t.Fatal(err)
	}
	if got, err := jsonfile.Load[toy](saved, want.Header); err != nil || got != want {
		t.Errorf("got %v, %v", got, err)
	}
	for text, cause := range map[string]string{
		`{"start": [1]}`:                           "hmm decode",
		`{"kind": "tag", "words": 1}`:              `"hmm tag"`,
		`{"kind": "toy", "format": 3, "new": 1}`:   "format 3",
		`{"kind": "toy", "format": 2, "size_": 1}`: `unknown key "size_"`,
	} {
		if _, err := jsonfile.Load[toy](strings.NewReader(text), want.Header); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %s", text, err, cause)
		}
	}
}
