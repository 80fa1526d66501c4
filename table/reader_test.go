package table_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/gohmm/hmm/internal/testenv"
	"github.com/gohmm/hmm/table"
)

// read returns a table's observations in one line, a row's values joined by colons, and the notes.
func read(in io.Reader, o table.Options) (observations, notes string, err error) {
	o.Note = func(text string) { notes += text + "\n" }
	r, err := table.NewReader(in, "f", o)
	if err != nil {
		return "", notes, err
	}
	rows, err := r.ReadAll()
	if err != nil {
		return "", notes, err
	}
	var out []string
	for row := range rows.Len {
		var cell string
		switch {
		case r.Kind() == table.Numbers:
			cell = strings.ReplaceAll(strings.Trim(fmt.Sprint(rows.Values[row*r.Width():(row+1)*r.Width()]), "[]"), " ", ":")
		case rows.Symbols[row] == table.Missing:
			cell = "?"
		default:
			cell = r.Symbols()[rows.Symbols[row]]
		}
		if rows.Sequence != nil {
			cell = r.Sequences()[rows.Sequence[row]] + "/" + cell
		}
		out = append(out, cell)
	}
	return strings.Join(out, " "), notes, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func zipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	must(io.WriteString(w, text))
	must(0, w.Close())
	return b.String()
}

func TestEverySpellingGivesTheCleanResult(t *testing.T) {
	const clean = "date,flow,level\n2024-01-30,1234.5,-2\n2024-01-31,7,NA\n2024-02-01,0.25,3\n"
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	files := map[string]string{
		"clean":              clean,
		"semicolons":         swap(",", ";"),
		"tabs":               swap(",", "\t"),
		"bars":               swap(",", "|"),
		"spaces":             swap(",", "   ", "\n", " \n "),
		"padding":            swap(",", " , "),
		"decimal commas":     swap(",", ";", ".", ","),
		"spaces and commas":  swap(",", " ", ".", ","),
		"thousands commas":   swap("1234.5", `"1,234.5"`),
		"thousands points":   swap("1234.5", "1.234,5", ",", ";", ".", ","),
		"thousands spaces":   swap("1234.5", "1\u00a0234,5", ",", ";", ".", ","),
		"swiss thousands":    swap("1234.5", "1'234.5"),
		"dollars":            swap("1234.5", `"$1,234.5"`, ",-2", ",-$2"),
		"euros":              swap("1234.5", "1234,5 €", ",", ";", ".", ","),
		"exponents":          swap("1234.5", "1.2345E+03"),
		"typographic":        swap(",-2", ",−2", ",7", ",７"),
		"crlf":               swap("\n", "\r\n"),
		"cr":                 swap("\n", "\r"),
		"cr cr lf":           swap("\n", "\r\r\n"),
		"no last line end":   strings.TrimSpace(clean),
		"blank rows":         "\n" + swap("NA\n", "NA\n\n  \n,,\n") + ",,\n\n",
		"trailing delimiter": swap("\n", ",\n"),
		"quoted":             `"` + strings.TrimSuffix(swap(",", `","`, "\n", "\"\n\""), `"`),
		"bom":                "\ufeff" + clean,
		"utf-16":             must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"gzip":               zipped(clean),
		"title":              "River report, 2024\n\n" + clean,
		"padded title":       "River report,,\n,,\n" + clean,
		"export details":     "Exported,2024-03-01\nRows,3\n\n" + clean,
		"groups":             ",Gauge,\n" + clean,
		"units":              swap("level\n", "level\n,(m3/s),[m]\n"),
		"sep line":           "sep=;\n" + swap(",", ";"),
		"fence":              "```csv\n" + clean + "```\n",
		"comments":           "# a gauge\n# " + clean,
		"no header":          swap("date,flow,level\n", ""),
		"names":              swap("flow", " FLOW "),
		"name on two lines":  swap("date", "\"the\ndate\""),
		"empty cell":         swap("NA", ""),
		"nan":                swap("NA", "nan"),
		"day first":          swap("2024-01-30", "30/01/2024", "2024-01-31", "31/01/2024", "2024-02-01", "01/02/2024"),
		"month names":        swap("2024-01-30", "30 Jan 2024", "2024-01-31", "31 Jan 2024", "2024-02-01", "1 Feb 2024"),
		"times":              swap("-30,", "-30 10:00,", "-31,", "-31 10:00,", "-01,", "-01 10:00,"),
		"pandas index":       ",flow,level\n0,1234.5,-2\n1,7,\n2,0.25,3\n",
		"r row names":        "\"flow\" \"level\"\n\"1\" 1234.5 -2\n\"2\" 7 NA\n\"3\" 0.25 3\n",
		"json lines":         `{"flow":1234.5,"level":-2}` + "\n" + `{"level":NaN,"flow":7}` + "\n\n" + `{"Flow":"0.25","level":3}`,
		"json rows":          "[1234.5,-2]\n[7,null]\n[0.25,3]\n",
		"json array":         "[\n {\"flow\": 1234.5,\n \"level\": -2},\n {\"flow\": 7},\n {\"flow\": 0.25, \"level\": 3}\n]",
	}
	model := table.Shape{Kind: table.Numbers, Width: 2, Names: []string{"flow", "level"}}
	for name, file := range files {
		for _, o := range []table.Options{{}, {Want: model}, {Want: model, Live: true}} {
			got, notes, err := read(iotest.OneByteReader(strings.NewReader(file)), o)
			if want := "1234.5:-2 7:NaN 0.25:3"; got != want || strings.Contains(notes, "time order") {
				t.Errorf("%s, names %v, live %v: got %q, %v; want %q\n%s", name, o.Want.Names, o.Live, got, err, want, notes)
			}
		}
	}
}

func TestGuesses(t *testing.T) {
	one := table.Options{Want: table.Shape{Kind: table.Numbers, Width: 1}}
	alphabet := func(symbols ...string) table.Options {
		return table.Options{Want: table.Shape{Kind: table.Symbols, Symbols: symbols}}
	}
	for _, c := range []struct {
		file       string
		options    table.Options
		want, note string
	}{
		{file: "x\n1\n\n2\n\n\n", want: "1 NaN 2", note: "blank line 3"},
		{file: "x\n1\n\"\"\n2\n", want: "1 NaN 2"},
		{file: "x,y\n1,2\n,\n5,3\n,\n", want: "1:2 NaN:NaN 5:3", note: "empty rows at the end, from line 5"},
		{file: "x\n1,5\n2\n2,25\n", want: "1.5 2 2.25"},
		{file: "1,05\n2,25\n", want: "1.05 2.25"},
		{file: "1,5\n2,25\n", want: "1:5 2:25", note: "--delimiter none"},
		{file: "1,5\n2,25\n", options: one, want: "1.5 2.25"},
		{file: "Adj Close\n1.5\n2\n", want: "1.5 2"},
		{file: "x;y\n1.234;1\n5.678;2\n", options: table.Options{Decimal: table.DecimalComma}, want: "1234:1 5678:2"},
		{file: "x;y\n1.234;1,5\n5.678;2\n", want: "1234:1.5 5678:2"},
		{file: "0,1\n0.5,1.5\n2.5,0.1\n", want: "0.5:1.5 2.5:0.1", note: "--header no"},
		{file: "0,1\n1,1\n0,0\n", want: "0:1 1:1 0:0", note: "--delimiter none"},
		{file: "0\n0.5\n2.5\n", want: "0 0.5 2.5", note: "--header yes"},
		{file: "2019,2020\n5,1\n", options: table.Options{Header: table.WithHeader}, want: "5:1"},
		{file: "13 14 8 \n", want: "13 14 8"},
		{file: "[13, 14, 8]", want: "13 14 8"},
		{file: "13 14 8\n", options: table.Options{Want: table.Shape{Kind: table.Numbers, Width: 3}}, want: "13:14:8"},
		{file: "a b a\n", options: alphabet("a", "b"), want: "a b a"},
		{file: "action\nadd item\nview item\nadd item\nNone\nNA\n", want: "add item view item add item None ?", note: "--header no"},
		{file: "x,\nup,\nUp,\n", want: "up Up", note: `"up" and "Up" for different values`},
		{file: "é\ne\u0301\né\n", want: "é é é"},
		{file: "x,\n1,\n5,\n", want: "1 5"},
		{file: "1,\n5,\n", options: one, want: "1 5"},
		{file: "1.5,\n5,\n", want: "1.5 5", note: `"column2" (empty)`},
		{file: "```json\n// x\n{\"x\":1}\n```\n", want: "1"},
		{file: "a\nb\na\n", want: "a b a"},
		{file: "x\nNA\nb\n", options: alphabet("NA", "b"), want: "NA b", note: "--header no"},
		{file: "1.0\nNA\n0\n", options: alphabet("0", "1"), want: "1 ? 0"},
		{file: "n,x\n1,5\n2,3\n3,9\n4,1\n", want: "5 3 9 1", note: `"n" (row numbers)`},
		{
			file: strings.ReplaceAll("x 1 3 4 7 8 9 12 15 16 20 21 25 27 28 31 35 36 38 41 45 ", " ", "\n"),
			want: "1 3 4 7 8 9 12 15 16 20 21 25 27 28 31 35 36 38 41 45", note: "only rises",
		},
		{file: "userId,x\n7,5\n7,3\n9,9\n", want: "5 3 9", note: `--sequence "userId"`},
		{file: "time\n0.3\n0.1\n0.5\n", want: "0.3 0.1 0.5", note: "looks like a time"},
		{file: "x\n1\n2\n3\n4\n", want: "1 2 3 4", note: "looks like row numbers"},
		{file: "state,x\n5,NA\n", options: one, want: "NaN", note: `"x" has no values`},
		{file: "id,x\n-,-\n１,5\n1,3\n", options: table.Options{Sequence: "id"}, want: "1/5 1/3", note: "line 2 for units"},
		{file: "state,symbol\n0,0\n1,1\n1,2\n1,3\n", options: alphabet("0", "1", "2", "3"), want: "0 1 2 3", note: "looks like row numbers"},
		{file: "id,x\nb,1\na,2\nb,3\n", options: table.Options{Sequence: "ID"}, want: "b/1 a/2 b/3"},
		{file: "id,x,y\na,1,2\n-,,\nb,3,4\n---,---,---\n-,5,\n", options: table.Options{Sequence: "id"}, want: "a/1:2 b/3:4 -/5:NaN"},
		{file: "Open,High,Low,Close,Adj Close,Volume\n5,9,4,8,7,100\n8,9,2,3,2,90\n", want: "7 2", note: `"Adj Close" alone`},
		{file: "Price,Close\nTicker,SPY\nDate,\n2024-01-02,5\n2024-01-03,3\n2024-01-04,4\n", options: table.Options{Time: "date"}, want: "5 3 4", note: "second names"},
		{file: "time,host,x\n1,a,5\n1,b,3\n2,a,9\n2,b,4\n", want: "5 3 9 4", note: `--sequence "host"`},
		{file: "sequence,state,x\n0,1,5\n1,0,3\n", options: one, want: "0/5 1/3"},
		{file: "1\n5\n3\n", options: table.Options{Lengths: []int{2, 1}}, want: "0/1 0/5 1/3"},
		{file: "a,b,c\n1,2,3\n", options: table.Options{Columns: []string{"3", "A"}}, want: "3:1"},
		{file: "year,x\n2001,1\n2003,5\n2002,3\n", want: "1 5 3", note: `"year" goes back at line 4`},
		{file: "q,x\n2001Q3,1\n2001Q2,5\n2000Q4,3\n", want: "1 5 3", note: "oldest first"},
		{file: "d,x\n1/2/2024,1\n13/1/2024,5\n", want: "1 5", note: "goes back at line 3"},
		{file: "id,t,x\na,1,7\nb,5,8\na,2,9\n", options: table.Options{Sequence: "id", Time: "t"}, want: "a/7 b/8 a/9"},
		{file: must(simplifiedchinese.GBK.NewEncoder().String("天气\n晴\n雨\n")), options: table.Options{Encoding: "gbk", Columns: []string{"天气"}}, want: "晴 雨"},
	} {
		got, notes, err := read(strings.NewReader(c.file), c.options)
		if got != c.want || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%q: got %q, %v, with notes %q; want %q and a note of %q", c.file, got, err, notes, c.want, c.note)
		}
	}
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	pick := func(columns ...string) table.Options { return table.Options{Columns: columns} }
	long := zipped(strings.Repeat("1.5\n7\n", 1000))
	for _, c := range []struct {
		file    string
		options table.Options
		want    string
	}{
		{file: "", want: "f: the file is empty"},
		{file: " \n\n", want: "f: the file is empty"},
		{file: "{}\n", want: "f: the table has no columns"},
		{file: "a,b\n", want: "f: the table has no rows"},
		{file: "a,b\n1,2\n3\n5,1\n", want: "f, line 3: the row has 1 cell, but the table has 2 columns"},
		{file: "a,b\n1\n3,4\n5,1\n", want: "f, line 2: the row has 1 cell"},
		{file: "1\n3,4.5\n5,1.5\n", want: "f, line 1: the row has 1 cell"},
		{file: "a,b\n1,2,5\n3,4,5\n", want: "f, line 2: the row has 3 cells"},
		{file: "a,b\n1,2\n3,4\n3,oops\n5,1\n", want: `f, line 4, column "b": "oops" is not a number`},
		{file: "a,b\n1,oops\n3,4\n5,1\n", want: `f, line 2, column "b": "oops"`},
		{file: "1,oops\n3,4\n5,1\n", want: `f, line 1, column "column2": "oops"`},
		{file: "a\noops\n3\n5\n", want: `f, line 2, column "a": "oops"`},
		{file: "a\n1\ninf\n", want: "not a finite number"},
		{file: "a\n1\n1e999\n", want: "not a finite number"},
		{file: "a\n1\n2\n0x10\n", want: "is not a number"},
		{file: "a;b\n1.234;1\n5.678;2\n", want: "--decimal point or --decimal comma"},
		{file: "a\n1.120\n963\n", want: "--decimal point or --decimal comma"},
		{file: "a,b\n\"1,234\",1\n", want: "--decimal point or --decimal comma"},
		{file: "a;b\n1,5;1\n2.5;2\n", want: `line 3, column "a": "2.5" is not a number with a decimal comma`},
		{file: "a,b\n1,2\n3,\"4\n5,6\n", want: "line 3: a quote is opened"},
		{file: "year,x\n2001,1\n2002,5\nTotal,6\n", want: "line 4, column \"year\": this looks like a row of totals"},
		{file: "year\n2001\n2002\n", want: "no column looks like observations"},
		{file: "d,x\n1/2/2024,1\n", options: table.Options{Columns: []string{"d", "x"}, Want: table.Shape{Mixed: true}}, want: "give it to --time"},
		{file: "a\n1\n2$5\n3\n", want: "is not a number"},
		{file: "a,b\nx,y\nz,y\n", want: "symbols come from one column"},
		{file: "a\n1\ncaf\xe9\n", want: "line 3: this is not UTF-8"},
		{file: "PK\x03\x04", want: "workbook"},
		{file: long[:len(long)-9], want: "cut short"},
		{file: "{\"a\":1}\n{\"a\":\n", want: "line 2: this is not one whole JSON value"},
		{file: "[{\"a\":1},\n{\"a\":2}", want: "broken after 2 elements"},
		{file: "\x93NUMPY\x01\x00\x02\x00{}", want: "header is damaged"},
		{file: "a,b\n1,2\n", options: pick("c"), want: `no column "c"; the table has "a", "b"`},
		{file: "0 0\n", options: table.Options{Sequence: "1", Time: "2"}, want: "no column is left"},
		{file: "a,a\n1,2\n", options: pick("a"), want: "columns 1 and 2 are both called"},
		{file: "id,x\na,1\n,2\n", options: table.Options{Sequence: "id"}, want: "line 3, column \"id\": the cell has no value"},
		{file: "1\n5\n3\n", options: table.Options{Lengths: []int{1, 1}}, want: "line 3: the lengths add up to 2"},
		{file: "1\n5\n3\n", options: table.Options{Lengths: []int{2, 2}}, want: "add up to 4, but there are 3 rows"},
		{file: "x\na\nb\nd\n", options: table.Options{Want: table.Shape{Kind: table.Symbols, Symbols: []string{"a", "b"}}}, want: `line 4, column "x": unknown symbol "d"`},
	} {
		got, _, err := read(strings.NewReader(c.file), c.options)
		if _, placed := errors.AsType[*table.Error](err); !placed || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %q, %v; want an error with %q", c.file, got, err, c.want)
		}
	}
}

// The file spans many blocks, which end inside quotes and before the first decimal comma.
func TestWorkersAgreeOnALongFile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var file strings.Builder
	var values []float64
	var lines []int
	file.WriteString("id;remark;x\r\n")
	for line := 2; file.Len() < 900_000; {
		x := float64(random.IntN(1000))
		if file.Len() > 400_000 {
			x = random.NormFloat64()
		}
		breaks := random.IntN(4)
		fmt.Fprintf(&file, "s%d;\"5\"\" %s;\";%s\r\n", random.IntN(3), strings.Repeat("pipe\n", breaks), strings.Replace(fmt.Sprint(x), ".", ",", 1))
		values, lines, line = append(values, x), append(lines, line), line+1+breaks
	}
	for _, workers := range []int{0, 2, 8} {
		r := must(table.NewReader(strings.NewReader(file.String()), "f", table.Options{Workers: workers, Sequence: "id"}))
		rows := must(r.ReadAll())
		if !cmp.Equal(rows.Values, values) {
			t.Fatalf("%d workers: the values differ", workers)
		}
		for row, line := range lines {
			if rows.Line(row) != line {
				t.Fatalf("%d workers: row %d is on line %d, want %d", workers, row, rows.Line(row), line)
			}
		}
	}
}

func TestGroupsJoinInterleavedRows(t *testing.T) {
	r := must(table.NewReader(strings.NewReader("id,x,y\nb,1,2\na,3,4\nb,5,6\nb,7,0\n"), "f", table.Options{Sequence: "id"}))
	rows := must(r.ReadAll())
	groups := rows.Group()
	grouped := table.Gather(groups, rows.Values)
	if !cmp.Equal(groups.Lengths, []int{3, 1}) || !cmp.Equal(grouped, []float64{1, 2, 5, 6, 7, 0, 3, 4}) || groups.Row(3) != 1 {
		t.Errorf("got lengths %v and values %v", groups.Lengths, grouped)
	}
	if back := table.Scatter(groups, grouped); !cmp.Equal(back, rows.Values) {
		t.Errorf("scattered back to %v", back)
	}
}

// pipe sends one line on each read. A real pipe would block where this one fails.
type pipe struct{ lines []string }

func (p *pipe) Read(buf []byte) (int, error) {
	if len(p.lines) == 0 {
		return 0, errors.New("waited for a row that was not needed")
	}
	n := copy(buf, p.lines[0])
	p.lines = p.lines[1:]
	return n, nil
}

func TestLivePipeWaitsForNoMoreThanItMust(t *testing.T) {
	numbers := table.Shape{Kind: table.Numbers, Width: 1}
	symbols := table.Shape{Kind: table.Symbols, Symbols: []string{"P", "b"}}
	for _, c := range []struct {
		want  table.Shape
		start []string
		next  string
	}{
		{numbers, []string{"1\n"}, "2.5\n"},
		{numbers, []string{"NA\n"}, "2\n"},
		{numbers, []string{"x\r", "\n1\r"}, "\n2\r\n"},
		{numbers, []string{"2024-01-01,1.5\n"}, "2024-01-02,2\n"},
		{numbers, []string{"Title\n", "\n", "time;x\n", "1;2,5\n"}, "2;1,234\n"},
		{numbers, []string{`{"x":1}` + "\n"}, `{"x":2}` + "\n"},
		{symbols, []string{"P\n"}, "b\n"},
		{symbols, []string{"speed\n", "b\n"}, "b\n"},
	} {
		in := &pipe{c.start}
		r, err := table.NewReader(in, "pipe", table.Options{Live: true, Workers: 2, Want: c.want})
		for range 2 {
			var rows *table.Rows
			if err == nil {
				rows, err = r.Next()
			}
			if err != nil || rows.Len != 1 {
				t.Fatalf("%q: got %+v, %v; want one row", c.start, rows, err)
			}
			in.lines = []string{c.next}
		}
	}
}

func TestRowsBeforeAFaultAreDelivered(t *testing.T) {
	r := must(table.NewReader(strings.NewReader("a,b\n1,2\n7,4\n5,x\ny,1\n3,3\n3,3\n"), "f", table.Options{}))
	if rows := must(r.Next()); !cmp.Equal(rows.Values, []float64{1, 2, 7, 4}) {
		t.Errorf("got %v", rows.Values)
	}
	if _, err := r.Next(); err == nil || !strings.Contains(err.Error(), "line 4") {
		t.Errorf("got %v", err)
	}
}

// The arrays were saved by NumPy from [[1, 2], [30, 4], [5, 6]].
func TestArraysFromNumPy(t *testing.T) {
	for _, name := range []string{"f8", "f4-big-endian", "i2-fortran", "u1"} {
		file := must(os.ReadFile("testdata/" + name + ".npy"))
		if got, _, err := read(bytes.NewReader(file), table.Options{}); got != "1:2 30:4 5:6" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
		if _, _, err := read(bytes.NewReader(file[:len(file)-1]), table.Options{}); err == nil {
			t.Errorf("%s: a short array was accepted", name)
		}
	}
}

func TestPublicDataNeedsNoOptions(t *testing.T) {
	for _, c := range []struct {
		file        string
		rows, width int
		first       float64
	}{
		{"classic/earthquakes.txt", 107, 1, 13},
		{"classic/geyser.csv", 299, 2, 80},
		{"classic/nile.csv", 100, 1, 1120},
		{"markets/hamilton_gnp.csv", 135, 1, 2.59316421},
		{"markets/sp500.csv.gz", 5031, 1, 1228.099976},
		{"markets/vix.csv.gz", 1305, 1, 13.76},
		{"cmapss/train_FD001.txt.gz", 20631, 24, -0.0007},
	} {
		file := must(os.ReadFile(testenv.Shared(t, "data/signal/"+c.file)))
		r := must(table.NewReader(bytes.NewReader(file), c.file, table.Options{Workers: 2, Note: func(text string) {
			if strings.Contains(text, "time order") && !strings.Contains(c.file, "cmapss") {
				t.Error(text)
			}
		}}))
		if rows := must(r.ReadAll()); rows.Len != c.rows || r.Width() != c.width || rows.Values[0] != c.first {
			t.Errorf("%s: got %d rows of %q, from %v", c.file, rows.Len, r.Columns(), rows.Values[0])
		}
	}
}

func TestNumbersAreCorrectlyRounded(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var file strings.Builder
	var want []float64
	for range 20_000 {
		text := fmt.Sprintf([]string{"%.*f", "%.*e"}[random.IntN(2)], random.IntN(22), random.NormFloat64()*math.Pow(10, float64(random.IntN(36)-14)))
		if random.IntN(10) == 0 {
			text = fmt.Sprint(1<<53+2*random.Int64N(1<<20)+1, []string{"", ".0", ".001"}[random.IntN(3)]) // at or near a tie
		}
		var x float64
		must(fmt.Sscan(text, &x))
		want = append(want, x)
		file.WriteString(text + "\n")
	}
	rows := must(must(table.NewReader(strings.NewReader(file.String()), "f", table.Options{})).ReadAll())
	if !cmp.Equal(rows.Values, want, cmpopts.EquateNaNs()) {
		t.Error("some numbers differ from the standard library's")
	}
}

func FuzzReader(f *testing.F) {
	for _, seed := range []string{"a,b\n1,2\n", "T\n\nx;y\n1,5;\"2\"\r\n", "1 2 3", "[{\"a\":1}]", "{\"a\":1}\n", "# a b\nsep=;\n,0\n0,1.5\n"} {
		f.Add(seed, uint8(0))
	}
	for _, name := range []string{"f8", "i2-fortran"} {
		f.Add(string(must(os.ReadFile("testdata/"+name+".npy"))), uint8(0))
	}
	f.Fuzz(func(t *testing.T, file string, mode uint8) {
		o := table.Options{Live: mode&1 != 0, Header: table.Header(mode >> 1 % 3), Want: table.Shape{Kind: table.Kind(mode >> 4 % 3)}}
		if mode&8 != 0 {
			o.Sequence, o.Time = "1", "2"
		}
		if got, _, err := read(iotest.HalfReader(strings.NewReader(file)), o); err == nil && got == "" {
			t.Error("neither rows nor an error")
		}
	})
}

func BenchmarkRead(b *testing.B) {
	const rows = 500_000
	for name, format := range map[string]string{"short": "%.4[2]f\n", "full": "%[2]v\n", "timed": "%d,%v\n", "json": `{"t":%d,"x":%v}` + "\n"} {
		random := rand.New(rand.NewPCG(5, 6))
		var file []byte
		for row := range rows {
			file = fmt.Appendf(file, format, row, random.NormFloat64())
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(must(table.NewReader(bytes.NewReader(file), "f", table.Options{})).ReadAll())
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
		})
	}
}

func TestSortCodes(t *testing.T) {
	for words, want := range map[string]string{"b c a": "[a b c] [1 -1 0]", "10 -1 9": "[-1 9 10] [2 -1 1]", "3 0 1": "[0 1 2 3] [3 -1 1]"} {
		codes := []int32{0, table.Missing, 2}
		if got := fmt.Sprint(table.SortCodes(codes, strings.Fields(words)), codes); got != want {
			t.Errorf("%s: got %s, want %s", words, got, want)
		}
	}
}

func TestSliceKeepsTimesAndLines(t *testing.T) {
	r := must(table.NewReader(strings.NewReader("t,x\n1,5\n\n22,3\n333,8\n"), "f", table.Options{Time: "t"}))
	last := must(r.ReadAll()).Slice(1, 3).Slice(1, 2)
	if got := fmt.Sprintln(last.Len, last.Values, string(last.Time.At(0)), last.Line(0)); got != "1 [8] 333 5\n" {
		t.Errorf("got %q", got)
	}
}
