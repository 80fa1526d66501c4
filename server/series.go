package server

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/relvacode/iso8601"
	"github.com/tidwall/gjson"
)

// series is the JSON body that holds observations. How its data is read depends on the model.
type series struct {
	Data    json.RawMessage `json:"data" jsonschema:"the rows: each a number, a symbol, a list of them, or an object with the model's columns as keys; null is a missing value"`
	Lengths []int           `json:"lengths,omitempty" jsonschema:"the rows of each sequence; without it there is one sequence"`
	Times   json.RawMessage `json:"times,omitempty" jsonschema:"for an alarm: a number or an ISO 8601 date for each row"`
	Future  [][]*float64    `json:"future,omitempty" jsonschema:"for a forecast: the model's covariates and drivers at each step"`
}

// jsonRows reads the body as a series.
func (r *request) jsonRows(want *shape) (*rows, error) {
	const example = `{"data": [1.5, 2]}`
	text, err := r.object(example)
	if err != nil {
		return nil, err
	}
	// The decoder would take longer over the long lists than the model does, so it gets only the other keys.
	var data, times gjson.Result
	var others []byte
	gjson.ParseBytes(text).ForEach(func(key, value gjson.Result) bool {
		switch strings.ToLower(key.Str) { // the decoder ignores case too
		case "data":
			data = value
		case "times":
			times = value
		default:
			others = fmt.Appendf(others, ",%s:%s", key.Raw, value.Raw)
		}
		return true
	})
	var body series
	if others != nil {
		others[0] = '{'
		if body, err = decodeObject[series](append(others, '}'), example); err != nil {
			return nil, err
		}
	}
	rows, err := parseRows(data, want)
	if err != nil {
		return nil, err
	}
	return rows, cmp.Or(rows.setLengths(body.Lengths), rows.setTimes(times), rows.setFuture(body.Future, want.covariates))
}

func (r *rows) setLengths(lengths []int) error {
	left := r.count()
	if r.groups.Lengths = lengths; lengths == nil {
		r.groups.Lengths = []int{left}
	}
	wrong := slices.ContainsFunc(r.groups.Lengths, func(length int) bool {
		left -= length
		return length < 1 || left < 0
	})
	if wrong || left > 0 {
		return fmt.Errorf(`"lengths" must each be 1 or more, and add up to the %d rows`, r.count())
	}
	return nil
}

func (r *rows) setFuture(steps [][]*float64, covariates int) error {
	for step, values := range steps {
		if len(values) != covariates {
			return fmt.Errorf("future[%d] must have a value for each of the model's covariates and drivers; there are %d", step, covariates)
		}
		for _, x := range values {
			r.future = append(r.future, *cmp.Or(x, new(math.NaN())))
		}
	}
	return nil
}

func (r *rows) setTimes(list gjson.Result) (err error) {
	if list.Type == gjson.Null {
		return nil
	}
	r.clock = make([]float64, 0, r.count())
	list.ForEach(func(_, cell gjson.Result) bool {
		time, isDate := timeOf(cell)
		row := len(r.clock)
		if row == 0 {
			r.dated = isDate
		}
		if math.IsNaN(time) || math.IsInf(time, 0) || isDate != r.dated {
			err = fmt.Errorf(`times[%d]: %.40s is not a time; give all as numbers, or all as dates such as "2026-01-31T09:00:00Z"`, row, cell.Raw)
		}
		r.clock = append(r.clock, time)
		return err == nil && row < r.count()
	})
	if err == nil && (!list.IsArray() || len(r.clock) != r.count()) {
		return fmt.Errorf(`"times" must be a list with a time for each of the %d rows`, r.count())
	}
	return err
}

// timeOf gives a number as it is, a date as seconds since 1970, and NaN for anything else.
func timeOf(cell gjson.Result) (time float64, isDate bool) {
	if cell.Type == gjson.Number {
		return cell.Num, false
	}
	date, err := iso8601.ParseString(cell.Str)
	if err != nil || len(cell.Str) < len("2006-01") || cell.Str[4] != '-' { // the parser takes any digits for a year
		return math.NaN(), false
	}
	return float64(date.Unix()) + float64(date.Nanosecond())/1e9, true
}
