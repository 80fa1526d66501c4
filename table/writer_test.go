package table_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"github.com/google/go-cmp/cmp"

	"github.com/gohmm/hmm/table"
)

func write(format table.Output, workers, rows int, columns ...table.Column) string {
	var out bytes.Buffer
	w := table.NewWriter(&out, format, workers)
	must(0, errors.Join(w.Write(rows, columns...), w.Close()))
	return out.String()
}

func TestTextStaysTextAndReadsBack(t *testing.T) {
	symbols := []string{"-1", "+", "=a", "NA", "'=a", "@x", "a,b", `say "hi"`, " padded", "two\nlines", "-2+3", "'tis", "a;b", "é"}
	codes := make([]int32, len(symbols))
	for i := range codes {
		codes[i] = int32(i)
	}
	columns := []table.Column{table.Codes("state", codes, nil), table.Codes("=name", codes, symbols)}
	for _, format := range []table.Output{table.CSV, table.TSV, table.JSON, table.JSONLines} {
		file := write(format, 1, len(codes), columns...)
		want := table.Shape{Kind: table.Symbols, Symbols: symbols, Names: []string{"=name"}}
		rows := must(must(table.NewReader(strings.NewReader(file), "f", table.Options{Want: want})).ReadAll())
		if !cmp.Equal(rows.Symbols, codes) {
			t.Errorf("%s\nread back as %v", file, rows.Symbols)
		}
	}
	for _, record := range must(csv.NewReader(strings.NewReader(write(table.CSV, 1, len(codes), columns...))).ReadAll()) {
		if cell := record[1]; strings.ContainsAny(cell[:1], "=+-@") != (cell == "-1") {
			t.Errorf("a spreadsheet would misread %q", cell)
		}
	}
}

func TestNumbersReadBackExactlyForAnyWorkerCount(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	values := []float64{0, 1, -3, 1e-300, 5e-324, math.MaxFloat64, 1 << 53, 0.1}
	for len(values) < 60_000 {
		values = append(values, random.NormFloat64()*math.Pow(10, float64(random.IntN(40)-20)))
	}
	file := write(table.CSV, 1, len(values)/2, table.Floats(values, "x", "y")...)
	if write(table.CSV, 3, len(values)/2, table.Floats(values, "x", "y")...) != file {
		t.Error("three workers wrote other bytes than one")
	}
	if rows := must(must(table.NewReader(strings.NewReader(file), "f", table.Options{})).ReadAll()); !cmp.Equal(rows.Values, values) {
		t.Error("the numbers changed")
	}
}

func TestJSONIsValid(t *testing.T) {
	var got []map[string]*float64
	must(0, json.Unmarshal([]byte(write(table.JSON, 1, 2, table.Floats([]float64{-1.5, math.Inf(-1)}, `a"b`)...)), &got))
	if want := []map[string]*float64{{`a"b`: new(-1.5)}, {`a"b`: nil}}; !cmp.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestArrayIsWrittenInPieces(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.npy")
	file := must(table.Create(path))
	w := table.NewWriter(file, table.NPY, 1)
	must(0, errors.Join(w.Write(1, table.Floats([]float64{1, 2}, "a", "b")...), w.Write(2, table.Floats([]float64{3, 4, 5, 6}, "a", "b")...), w.Close(), file.Commit()))
	r := must(npy.NewReader(bytes.NewReader(must(os.ReadFile(path)))))
	var got []float64
	if err := r.Read(&got); err != nil || !cmp.Equal(got, []float64{1, 2, 3, 4, 5, 6}) || !cmp.Equal(r.Header.Descr.Shape, []int{3, 2}) {
		t.Errorf("got %v of shape %v, %v", got, r.Header.Descr.Shape, err)
	}
}

func TestFileIsReplacedWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "out"), filepath.Join(dir, "link")
	must(0, errors.Join(os.WriteFile(path, []byte("old"), 0o600), os.Symlink(path, link)))
	for _, want := range []string{"old", "new"} {
		file := must(table.Create(link))
		must(io.WriteString(file, "new"))
		if want == "new" {
			must(0, file.Commit())
		}
		file.Discard()
		if got := string(must(os.ReadFile(path))); got != want || len(must(os.ReadDir(dir))) != 2 || must(os.Stat(path)).Mode() != 0o600 {
			t.Errorf("got %q, want %q, with its mode and nothing beside it", got, want)
		}
	}
}
