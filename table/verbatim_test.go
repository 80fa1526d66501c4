package table_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gohmm/hmm/table"
)

func TestVerbatimKeepsSpellings(t *testing.T) {
	options := table.Options{Sequence: "file", Columns: []string{"text"}, Want: table.Shape{Kind: table.Symbols, Verbatim: true}}
	r, err := table.NewReader(strings.NewReader("file,text\ne\u0301,null\n\uff11, 3.0\nb,\n"), "list", options)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := r.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(r.Sequences(), []string{"e\u0301", "\uff11", "b"}) || !slices.Equal(r.Symbols(), []string{"null", "3.0"}) || rows.Symbols[2] != table.Missing {
		t.Errorf("got %+q, %q, %v", r.Sequences(), r.Symbols(), rows.Symbols)
	}
}
