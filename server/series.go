package server

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

// series is the JSON body that holds observations. Its lists stay text until the shape is known.
type series struct {
	Data    json.RawMessage `json:"data" jsonschema:"the rows: each a number, a symbol, a list of them, or an object with the model's columns as keys; null is a missing value"`
	Lengths []int           `json:"lengths,omitempty" jsonschema:"the rows of each sequence; without it there is one sequence"`
	Times   json.RawMessage `json:"times,omitempty" jsonschema:"for an alarm: a number or an ISO 8601 date for each row"`
	Future  [][]*float64    `json:"future,omitempty" jsonschema:"for a forecast: the model's covariates and drivers at each step"`
}

func (r *request) series() (series, error) {
	const example = `{"data": [1.5, 2]}`
	text, err := r.object(example)
	if err != nil {
		return series{}, err
	}
	// Most bodies have data alone. The decoder would take longer over them than the model does.
	var data []byte
	gjson.ParseBytes(text).ForEach(func(key, value gjson.Result) bool {
		if data = nil; key.Str == "data" {
			data = text[value.Index:][:len(value.Raw)]
		}
		return data != nil
	})
	if data != nil {
		return series{Data: data}, nil
	}
	return decodeObject[series](text, example)
}

func (s *series) rows(want *shape) (_ *rows, err error) {
	list := gjson.ParseBytes(s.Data)
	first := list.Get("0")
	if !list.IsArray() || !first.Exists() {
		return nil, malformed(`"data" must be a list with at least one row`)
	}
	p := newParser(want, list, first)
	if !p.isSymbols {
		p.values = make([]float64, 0, min(strings.Count(list.Raw, ",")+1, 1<<16))
	}
	count := 0
	list.ForEach(func(_, row gjson.Result) bool {
		if count == want.maxRows || len(p.values) > 2*mostResults {
			err = want.tooLong()
		} else if column, fault := p.add(row); fault != nil {
			err = placeInJSON(count, column, fault)
		}
		count++
		return err == nil
	})
	if err != nil {
		return nil, err
	}
	if p.groups.Lengths = s.Lengths; s.Lengths == nil {
		p.groups.Lengths = []int{count}
	}
	if !addsUp(p.groups.Lengths, count) {
		return nil, fmt.Errorf(`"lengths" must each be 1 or more, and add up to the %d rows`, count)
	}
	for _, x := range slices.Concat(s.Future...) {
		p.future = append(p.future, *cmp.Or(x, new(math.NaN())))
	}
	return &p.rows, p.readTimes(gjson.ParseBytes(s.Times))
}

func addsUp(lengths []int, total int) bool {
	for _, length := range lengths {
		if total -= length; length < 1 || total < 0 {
			return false
		}
	}
	return total == 0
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
	p := &parser{want: want, isSymbols: want.Kind == table.Symbols, collected: map[string]int32{}}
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
		only := gjson.Result{}
		row.ForEach(func(_, cell gjson.Result) bool { only = cell; return false })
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
	code, known := p.collected[word]
	if !known {
		code = int32(len(p.words))
		p.collected[word], p.words = code, append(p.words, word)
	}
	return code, nil
}

func (p *parser) readTimes(list gjson.Result) (err error) {
	if list.Type == gjson.Null {
		return nil
	}
	list.ForEach(func(_, cell gjson.Result) bool {
		_, notNumber := strconv.ParseFloat(cell.String(), 64)
		time, row := table.ParseTime(cell.String()), len(p.clock)
		if row == 0 {
			p.dated = notNumber != nil
		}
		if math.IsNaN(time) || math.IsInf(time, 0) || p.dated != (notNumber != nil) {
			err = fmt.Errorf(`times[%d]: %.40s is not a time; give all as numbers, or all as dates such as "2026-01-31T09:00:00Z"`, row, cell.Raw)
		}
		p.clock = append(p.clock, time)
		return err == nil && row < p.count()
	})
	if err == nil && (!list.IsArray() || len(p.clock) != p.count()) {
		return fmt.Errorf(`"times" must be a list with a time for each of the %d rows`, p.count())
	}
	return err
}
