package server

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

// The limits on the work of one request. Each model turns them into a number of rows.
const (
	mostRows       = 1_000_000
	mostValues     = 8_000_000 // rows × columns
	mostOperations = 4e9       // multiplications, roughly
	mostResults    = 4e6       // numbers in an answer
)

// rowLimit is the most rows, if each takes so many operations and gives so many results.
func rowLimit(operations, results float64) int {
	return int(max(1, min(mostRows, mostOperations/operations, mostResults/results)))
}

// A shape is what a model needs of its rows.
type shape struct {
	table.Shape
	maxRows    int
	covariates int                // and drivers: the last columns
	timed      bool               // the times of the rows matter
	codes      []map[string]int32 // of each column with a declared alphabet
}

func newShape(want table.Shape, maxRows int) *shape {
	s, alphabets := &shape{Shape: want, maxRows: maxRows}, want.Alphabets
	if want.Symbols != nil {
		alphabets = [][]string{want.Symbols}
	}
	s.codes = make([]map[string]int32, max(want.Width, 1))
	for column, alphabet := range alphabets {
		if alphabet != nil {
			s.codes[column] = indexOf(alphabet)
		}
	}
	return s
}

func indexOf(words []string) map[string]int32 {
	index := make(map[string]int32, len(words))
	for code, word := range words {
		index[word] = int32(code)
	}
	return index
}

func tooLong(most int) error {
	return tooMuch("this model takes at most %d rows in a request; send them in parts, or use the command line", most)
}

// rows is the observations of a request, with each sequence in one piece.
type rows struct {
	values  []float64
	symbols []int32  // in place of values
	words   []string // what symbols stand for, if the shape declares no alphabet
	width   int
	columns []string
	groups  table.Groups
	names   []string // of the sequences, if a table has any

	clock  []float64 // or nil
	dated  bool      // the clock was given as dates
	future []float64

	place func(row, column int, err error) error
}

// rows reads the body, unless an option has been refused.
func (r *request) rows(want *shape) (*rows, error) {
	if r.badOption != nil {
		return nil, r.badOption
	}
	if r.isText() {
		rows, err := r.tableRows(want)
		if fault, ok := errors.AsType[*table.Error](err); ok && strings.Contains(fault.Error(), " --") {
			err = fmt.Errorf("%w (here a flag goes in the query, as in ?columns=a,b)", err)
		}
		return rows, err
	}
	for _, name := range tableOptions {
		if r.query.Has(name) {
			return nil, malformed("the option %s is for a table, sent as text/csv", name)
		}
	}
	return r.jsonRows(want)
}

var tableOptions = []string{"columns", "sequence", "time", "skip", "encoding", "delimiter", "decimal", "header"}

func delimiters() map[string]byte {
	return map[string]byte{"comma": ',', "semicolon": ';', "tab": '\t', "space": ' ', "bar": '|', "none": '\n'}
}

func (r *request) tableRows(want *shape) (*rows, error) {
	o := table.Options{
		Want: want.Shape, Clock: want.timed, Note: r.note,
		Sequence: r.query.Get("sequence"), Time: r.query.Get("time"), Encoding: r.query.Get("encoding"), Skip: r.count("skip"),
		Delimiter: choice(r, "delimiter", delimiters()),
		Decimal:   choice(r, "decimal", map[string]table.Decimal{"point": table.DecimalPoint, "comma": table.DecimalComma}),
		Header:    choice(r, "header", map[string]table.Header{"yes": table.WithHeader, "no": table.NoHeader}),
	}
	if r.query.Has("columns") {
		o.Columns = strings.Split(strings.Join(r.query["columns"], ","), ",")
	}
	if r.badOption != nil {
		return nil, r.badOption
	}
	reader, err := table.NewReader(bytes.NewReader(r.body), "the table", o)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	all, err := reader.ReadAtLeast(want.maxRows + 1)
	if err != nil {
		return nil, err
	}
	if all.Len > want.maxRows {
		return nil, tooLong(want.maxRows)
	}
	g := all.Group()
	result := &rows{
		values: table.Gather(g, all.Values), symbols: table.Gather(g, all.Symbols), words: reader.Symbols(),
		width: reader.Width(), columns: reader.Columns(), groups: g, clock: table.Gather(g, all.Clock), dated: reader.HasDates(),
		place: func(row, column int, err error) error { return reader.ErrorAt(all.Line(g.Row(row)), column, err) },
	}
	if reader.SequenceColumn() != "" {
		result.names = reader.Sequences()
	}
	return result, nil
}

func (r *rows) count() int { return len(r.symbols) + len(r.values)/r.width }

func (r *rows) row(i int) []float64 { return r.values[i*r.width:][:r.width] }

func (r *rows) data() (d *hmm.Data, err error) {
	if r.symbols != nil {
		d, err = hmm.Symbols(r.symbols, r.groups.Lengths...)
	} else {
		d, err = hmm.Numbers(r.values, r.width, r.groups.Lengths...)
	}
	return d, r.locate(err)
}

// eachSequence visits the first row of each, and the one after its last.
func (r *rows) eachSequence(visit func(sequence, from, to int) error) error {
	from := 0
	for sequence, length := range r.groups.Lengths {
		if err := visit(sequence, from, from+length); err != nil {
			return err
		}
		from += length
	}
	return nil
}

// name is that of a sequence, or empty.
func (r *rows) name(sequence int) string {
	if r.names == nil {
		return ""
	}
	return r.names[r.groups.Sequences[sequence]]
}

// locate gives an error of the library its place in the request.
func (r *rows) locate(err error) error {
	if e, ok := errors.AsType[*hmm.DataError](err); ok {
		return r.place(e.Row, e.Column, e.Err)
	}
	return err
}

func placeInJSON(row, column int, err error) error {
	if column < 0 {
		return fmt.Errorf("data[%d]: %w", row, err)
	}
	return fmt.Errorf("data[%d], column %d: %w", row, column+1, err)
}
