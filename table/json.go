package table

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

// jsonLines is the Source for a JSON value on each line: an object, an array or a bare value.
// The keys in the first chunk are the columns.
type jsonLines struct {
	lines   *lineReader
	names   []string
	columns map[string]int // by folded key, and by each spelling in the first chunk
}

// findJSON reports whether some lines are JSON, and how many bytes of remarks come first.
func findJSON(head []byte) (remarks int, found bool) {
	for line := range bytes.Lines(head) {
		if !isRemark(string(bytes.TrimSpace(line))) {
			return remarks, looksLikeJSON(head[remarks:])
		}
		remarks += len(line)
	}
	return 0, false
}

func isRemark(line string) bool {
	return line == "" || line[0] == '#' || strings.HasPrefix(line, "//") || strings.HasPrefix(line, fence)
}

func looksLikeJSON(head []byte) bool {
	head = bytes.TrimSpace(head)
	rest := bytes.TrimSpace(head[1:])
	switch head[0] {
	case '{':
		return len(rest) == 0 || rest[0] == '"' || rest[0] == '}'
	case '[':
		return len(rest) == 0 || strings.IndexByte(`{["-]`, rest[0]) >= 0 || isDigit(rest[0])
	}
	return false
}

func openJSON(lines *lineReader) (origin, error) {
	unit := "line"
	if isDocument, err := isJSONArray(lines); err != nil {
		return origin{}, err
	} else if isDocument {
		elements := json.NewDecoder(io.MultiReader(bytes.NewReader(lines.buf), lines.in))
		if _, err := elements.Token(); err != nil {
			return origin{}, err
		}
		unit, lines = "element", &lineReader{in: &elementLines{elements: elements}, live: lines.live, line: 1}
		if err := lines.fill(); err != nil {
			return origin{}, err
		}
	}
	j := &jsonLines{lines: lines, columns: map[string]int{}}
	for text := range strings.Lines(string(lines.head())) {
		row, valid := parseJSON(text)
		if !valid && len(j.names) > 0 {
			continue // decode reports it
		}
		eachField(row, func(key string, _ gjson.Result) {
			if _, known := j.columns[key]; known {
				return
			}
			if _, known := j.columns[fold(key)]; !known {
				j.columns[fold(key)] = len(j.names)
				j.names = append(j.names, key)
			}
			j.columns[key] = j.columns[fold(key)]
		})
	}
	for i, name := range j.names {
		if name == numberedName(i) {
			j.names[i] = ""
		}
	}
	return origin{Source: j, unit: unit, decimal: DecimalPoint}, nil
}

// isJSONArray tells one array that holds all the rows from an array on each line.
func isJSONArray(lines *lineReader) (bool, error) {
	for {
		first, rest, _ := bytes.Cut(bytes.TrimSpace(lines.head()), newline)
		switch _, valid := parseJSON(string(first)); {
		case first[0] != '[':
			return false, nil
		case !valid:
			return true, nil
		case len(rest) > 0 || lines.ended:
			return len(rest) == 0, nil
		}
		if err := lines.fill(); err != nil {
			return false, err
		}
	}
}

func eachField(row gjson.Result, visit func(key string, value gjson.Result)) {
	i := 0
	row.ForEach(func(key, value gjson.Result) bool {
		if key.Type == gjson.String {
			visit(key.Str, value)
		} else {
			visit(numberedName(i), value)
		}
		i++
		return true
	})
}

func (j *jsonLines) Names() []string { return j.names }

func (j *jsonLines) Next(wanted []bool) (Decode, error) {
	chunk, line, err := j.lines.next(func(text []byte) int { return len(text) })
	if err != nil {
		return nil, err
	}
	return func(b *Block) error { return j.decode(b, chunk, line, wanted) }, nil
}

func (j *jsonLines) decode(b *Block, chunk []byte, line int, wanted []bool) error {
	if err := checkText(chunk, line); err != nil {
		return err
	}
	cells := make([]string, len(j.names))
	line--
	for text := range strings.Lines(string(chunk)) {
		line++
		if text = strings.TrimSpace(text); isRemark(text) {
			continue
		}
		row, valid := parseJSON(text)
		if !valid {
			return errorAt(line, "this is not one whole JSON value: %s", excerpt(text))
		}
		clear(cells)
		eachField(row, func(key string, value gjson.Result) {
			i, known := j.columns[key]
			if !known {
				i, known = j.columns[fold(key)]
			}
			switch {
			case !known:
				b.strayKey = key
			case value.Type == gjson.String:
				cells[i] = value.Str
			case value.Type != gjson.Null:
				cells[i] = value.Raw
			}
		})
		for i, cell := range cells {
			if wanted == nil || wanted[i] {
				b.Columns[i].AppendText([]byte(cell))
			}
		}
		b.lines.add(b.Rows, line)
		b.Rows++
	}
	return nil
}

var bareNaN = strings.NewReplacer(":NaN", ":null", ": NaN", ":null", ",NaN", ",null", ", NaN", ",null", "[NaN", "[null")

// parseJSON also accepts the NaN that Python writes.
func parseJSON(text string) (row gjson.Result, valid bool) {
	if valid = isValidJSON(text); !valid {
		text = bareNaN.Replace(text)
		valid = isValidJSON(text)
	}
	return gjson.Parse(text), valid
}

// isValidJSON leaves what may be deeply nested to encoding/json, which is slower but has a limit.
// Package gjson would recurse until the stack overflows.
func isValidJSON(text string) bool {
	const mostDepth = 10_000 // that limit
	if len(text) > mostDepth && strings.Count(text, "[")+strings.Count(text, "{") > mostDepth {
		return json.Valid([]byte(text))
	}
	return gjson.Valid(text)
}

// elementLines rewrites the rest of a JSON array with an element on each line.
type elementLines struct {
	elements *json.Decoder
	count    int
	pending  bytes.Buffer
	ended    bool
}

func (e *elementLines) Read(p []byte) (int, error) {
	if e.pending.Len() == 0 && !e.ended {
		if err := e.advance(); err != nil {
			return 0, fmt.Errorf("the JSON array is broken after %s: %s", count(e.count, "element"), err.Error())
		}
	}
	return e.pending.Read(p)
}

func (e *elementLines) advance() error {
	if e.ended = !e.elements.More(); e.ended {
		if _, err := e.elements.Token(); err != nil {
			return err
		}
		if _, err := e.elements.Token(); !errors.Is(err, io.EOF) {
			return errors.New("more text follows its end")
		}
		return nil
	}
	var element json.RawMessage
	if err := e.elements.Decode(&element); err != nil {
		return err
	}
	e.count++
	if err := json.Compact(&e.pending, element); err != nil {
		return err
	}
	return e.pending.WriteByte('\n')
}
