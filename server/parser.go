package server

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

// parseRows reads the "data" of a body that is known to be JSON.
func parseRows(list gjson.Result, want *shape) (_ *rows, err error) {
	first := firstOf(list)
	if !list.IsArray() || !first.Exists() {
		return nil, malformed(`"data" must be a list with at least one row`)
	}
	p := newParser(want, list, first)
	most := min(want.maxRows, mostValues/p.width)
	if !p.isSymbols && !slices.ContainsFunc(want.codes, func(codes map[string]int32) bool { return codes != nil }) {
		if p.values = plainNumbers([]byte(list.Raw), p.width, first.IsArray(), most); p.values != nil {
			return &p.rows, nil
		}
	}
	count := 0
	list.ForEach(func(_, row gjson.Result) bool {
		if count == most {
			err = tooLong(most)
		} else if column, fault := p.add(row); fault != nil {
			err = placeInJSON(count, column, fault)
		}
		count++
		return err == nil
	})
	return &p.rows, err
}

// firstOf is the first item of a list or an object, or else the value itself.
func firstOf(list gjson.Result) (first gjson.Result) {
	list.ForEach(func(_, item gjson.Result) bool { first = item; return false })
	return first
}

// plainNumbers is a short cut for the usual list, whose rows are all numbers or all lists of them. It gives nil
// for any other, and for too many rows; the parser then reads it, or says what is wrong.
func plainNumbers(list []byte, width int, nested bool, mostRows int) []float64 {
	count := bytes.Count(list, []byte(",")) + 1
	if count > mostRows*width || width > 1 && !nested {
		return nil
	}
	values, column, rest := make([]float64, count), 0, list[1:len(list)-1]
	for i := range values {
		cell := rest
		if end := bytes.IndexByte(rest, ','); end >= 0 {
			cell, rest = rest[:end], rest[end+1:]
		}
		opened, closed, isNumber := true, true, false
		if nested && column == 0 {
			cell, opened = bytes.CutPrefix(bytes.TrimSpace(cell), []byte("["))
		}
		if column++; nested && column == width {
			cell, closed = bytes.CutSuffix(bytes.TrimSpace(cell), []byte("]"))
			column = 0
		}
		if values[i], isNumber = table.ParseNumber(bytes.TrimSpace(cell)); !isNumber || !opened || !closed {
			return nil
		}
	}
	return values
}

// A parser fills rows from JSON.
type parser struct {
	rows
	want      *shape
	isSymbols bool
	collected map[string]int32 // the codes of words
	keys      map[string]int32 // of columns, once a row has been an object
	cells     []gjson.Result
}

// newParser settles, from the data, whatever the shape leaves open.
func newParser(want *shape, list, first gjson.Result) *parser {
	p := &parser{want: want, isSymbols: want.Kind == table.Symbols}
	p.width, p.columns, p.place = max(want.Width, 1), want.Names, placeInJSON
	if want.Kind != table.AnyKind {
		return p
	}
	p.width = 0
	first.ForEach(func(key, _ gjson.Result) bool {
		if p.width++; first.IsObject() {
			p.columns = append(p.columns, key.Str)
		}
		return true
	})
	p.width = max(p.width, 1)
	list.ForEach(func(_, row gjson.Result) bool {
		only := firstOf(row)
		p.isSymbols = p.width == 1 && only.Type == gjson.String
		return only.Type == gjson.Null
	})
	return p
}

// add appends a row. An error comes with its column, or -1.
func (p *parser) add(row gjson.Result) (column int, err error) {
	if err := p.split(row); err != nil {
		return -1, err
	}
	for column, cell := range p.cells {
		if err := p.addCell(column, cell); err != nil {
			return column, err
		}
	}
	return -1, nil
}

func (p *parser) split(row gjson.Result) error {
	switch p.cells = p.cells[:0]; {
	case row.IsObject():
		return p.pick(row)
	case row.IsArray():
		row.ForEach(func(_, cell gjson.Result) bool {
			p.cells = append(p.cells, cell)
			return len(p.cells) <= p.width
		})
	default:
		p.cells = append(p.cells, row)
	}
	if len(p.cells) != p.width {
		return fmt.Errorf("the row %.40s does not have one value for each column; there are %d", row.Raw, p.width)
	}
	return nil
}

// pick takes the columns out of an object, and passes over its other keys.
func (p *parser) pick(row gjson.Result) error {
	if p.columns == nil {
		return errors.New("the model has no names for its columns, so a row must be a value or a list")
	}
	if p.keys == nil {
		p.keys = indexOf(p.columns)
	}
	p.cells = append(p.cells, make([]gjson.Result, p.width)...)
	row.ForEach(func(key, cell gjson.Result) bool {
		if column, wanted := p.keys[key.Str]; wanted {
			p.cells[column] = cell
		}
		return true
	})
	if column := slices.IndexFunc(p.cells, func(cell gjson.Result) bool { return !cell.Exists() }); column >= 0 {
		return fmt.Errorf("the key %q is absent; a missing value is null", p.columns[column])
	}
	return nil
}

func (p *parser) addCell(column int, cell gjson.Result) error {
	var declared map[string]int32
	if column < len(p.want.codes) {
		declared = p.want.codes[column]
	}
	x := cell.Num
	switch {
	case cell.Type == gjson.Null:
		x = math.NaN()
	case cell.Type == gjson.JSON:
		return fmt.Errorf(`%.40s is not one value; "lengths" separates sequences`, cell.Raw)
	case declared != nil || p.isSymbols:
		code, err := p.code(cell, declared)
		if x = float64(code); err != nil {
			return err
		}
	case cell.Type == gjson.True:
		x = 1
	case cell.Type == gjson.String:
		return fmt.Errorf("%.40s is text, where a number belongs; a missing value is null", cell.Raw)
	case math.IsInf(x, 0):
		return fmt.Errorf("%.40s is too large", cell.Raw)
	}
	switch {
	case !p.isSymbols:
		p.values = append(p.values, x)
	case math.IsNaN(x):
		p.symbols = append(p.symbols, hmm.Missing)
	default:
		p.symbols = append(p.symbols, int32(x))
	}
	return nil
}

func (p *parser) code(cell gjson.Result, declared map[string]int32) (int32, error) {
	word := cell.String()
	if cell.Type == gjson.Number && cell.Num == math.Trunc(cell.Num) && math.Abs(cell.Num) < 1e15 {
		word = strconv.Itoa(int(cell.Num)) // 3.0 is the symbol 3
	}
	if declared != nil {
		code, known := declared[word]
		if !known {
			return 0, fmt.Errorf("unknown symbol %.40q", word)
		}
		return code, nil
	}
	if p.collected == nil {
		p.collected = map[string]int32{}
	}
	code, known := p.collected[word]
	if !known {
		code = int32(len(p.words))
		p.collected[word], p.words = code, append(p.words, word)
	}
	return code, nil
}
