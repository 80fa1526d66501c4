package parquet_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"

	"github.com/gohmm/hmm/table"
	"github.com/gohmm/hmm/table/parquet"
)

func read(file []byte, o table.Options) (*table.Reader, *table.Rows, error) {
	o.Formats = []table.Format{parquet.Format}
	r, err := table.NewReader(bytes.NewReader(file), "f", o)
	if err != nil {
		return nil, nil, err
	}
	rows, err := r.ReadAll()
	return r, rows, err
}

// The files were written by PyArrow, the first with two row groups.
func TestTypesFromArrow(t *testing.T) {
	const times = `["2024-01-02T03:04:05.6" "" "1960-01-01T00:00:00"]`
	for _, c := range []struct{ file, column, time, wantValues, wantTimes string }{
		{"arrow", "double", "day", "[1.5 NaN -3]", `["1969-12-31" "2024-02-29" ""]`},
		{"arrow", "float", "at", "[1.5 NaN -3]", times},
		{"arrow", "double", "id", "[1.5 NaN -3]", `["1152921504606846977" "1152921504606846978" "1152921504606846977"]`},
		{"arrow", "decimal", "word", "[1.5 NaN -3]", `["up" "" "down"]`},
		{"arrow", "nested.x", "small", "[1.5 NaN -3]", `["7" "" "-3"]`},
		{"int96", "double", "at", "[1.5 NaN -3]", times},
	} {
		file, err := os.ReadFile("testdata/" + c.file + ".parquet")
		if err != nil {
			t.Fatal(err)
		}
		_, rows, err := read(file, table.Options{Columns: []string{c.column}, Time: c.time})
		if err != nil {
			t.Fatal(err)
		}
		values, times := fmt.Sprint(rows.Values), fmt.Sprintf("%q", [][]byte{rows.Time.At(0), rows.Time.At(1), rows.Time.At(2)})
		if values != c.wantValues || times != c.wantTimes {
			t.Errorf("%s and %s: got %s and %s", c.column, c.time, values, times)
		}
		if _, _, err := read(file[:len(file)-10], table.Options{}); err == nil {
			t.Error("a file that was cut short was accepted")
		}
	}
}

func TestBlocksSpanPages(t *testing.T) {
	type event struct{ Action string }
	events := make([]event, 20_000)
	for i := range events {
		events[i].Action = fmt.Sprint("a", i%997)
	}
	var file bytes.Buffer
	if err := pq.Write(&file, events, pq.PageBufferSize(1000), pq.MaxRowsPerRowGroup(9000)); err != nil {
		t.Fatal(err)
	}
	r, rows, err := read(file.Bytes(), table.Options{Workers: 2})
	if err != nil || rows.Len != len(events) {
		t.Fatal(rows, err)
	}
	for i, e := range events {
		if got := r.Symbols()[rows.Symbols[i]]; got != e.Action || rows.Line(i) != i+1 {
			t.Fatalf("row %d: got %q as row %d, want %q", i, got, rows.Line(i), e.Action)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range []string{"arrow", "int96"} {
		file, err := os.ReadFile("testdata/" + name + ".parquet")
		if err != nil {
			f.Fatal(err)
		}
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if r, rows, err := read(file, table.Options{}); err == nil && len(rows.Values)+len(rows.Symbols) != rows.Len*r.Width() {
			t.Errorf("%d rows of %d columns have %d values", rows.Len, r.Width(), len(rows.Values))
		}
	})
}

// Each of these made the decoder run out of memory or of stack.
func TestHugeDeclaredSizesAreRefused(t *testing.T) {
	const huge = "\xfe\xff\xff\xff\x07" // as a varint
	withFooter := func(footer string) []byte {
		return append(binary.LittleEndian.AppendUint32([]byte("PAR1"+footer), uint32(len(footer))), "PAR1"...)
	}
	arrow, err := os.ReadFile("testdata/arrow.parquet")
	if err != nil {
		t.Fatal(err)
	}
	const pageSize, snappySize = 7, 18 // places in its first page
	for _, c := range []struct {
		file []byte
		want string
	}{
		{withFooter("\x15\x02\x19\xfc" + huge + "\x00"), "its footer"},
		{withFooter("\x15\x02" + strings.Repeat("\xfc", 100)), "nested more than 32"},
		{slices.Concat(arrow[:pageSize], []byte(huge), arrow[pageSize+1:]), "would grow to 1023 MiB"},
		{slices.Concat(arrow[:snappySize], []byte(huge), arrow[snappySize+len(huge):]), "would grow to 2047 MiB"},
	} {
		if _, _, err := read(c.file, table.Options{Columns: []string{"id"}}); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
