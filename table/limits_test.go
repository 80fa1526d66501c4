package table_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gohmm/hmm/table"
)

func TestSmallFilesCannotAskForMuch(t *testing.T) {
	const deep = 20_000
	for file, want := range map[string]string{
		"\x93NUMPY\x02\x00\xff\xff\xff\xff{":                                    "longer than 64 KiB",
		`{"a":` + strings.Repeat("[", deep) + strings.Repeat("]", deep) + "}\n": "not one whole JSON value",
	} {
		if _, _, err := read(strings.NewReader(file), table.Options{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
