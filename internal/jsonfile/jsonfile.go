// Package jsonfile reads and writes JSON that people edit by hand: errors give the line or the
// key, nothing is silently dropped, and a row of numbers is a line.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits, far above what a model needs: 4,000 states with every transition take under 400 MB.
const (
	maxBytes = 1 << 30
	maxDepth = 32
)

// Read returns the text of one JSON object, in UTF-8. Beyond the syntax, it refuses what
// encoding/json would misread: a key that is repeated, and null in place of a number.
func Read(r io.Reader) ([]byte, error) {
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(r, maxBytes+1), unicode.BOMOverride(transform.Nop)))
	switch trimmed := bytes.TrimSpace(text); {
	case err != nil:
		return nil, err
	case len(text) > maxBytes:
		return nil, errors.New("the file is larger than the limit of 1 GiB")
	case len(trimmed) == 0:
		return nil, errors.New("the file is empty")
	case trimmed[0] != '{':
		return nil, errors.New("line 1: a model file is a JSON object, and begins with {")
	}
	lineAt := func(offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	if !json.Valid(text) {
		err := json.Unmarshal(text, &struct{}{})
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", lineAt(max(int(syntax.Offset)-1, 0)), err)
		}
		return nil, err
	}
	if offset, err := inspect(text); err != nil {
		return nil, fmt.Errorf("line %d: %w", lineAt(offset), err)
	}
	return text, nil
}

// inspect walks valid JSON. Decoder.Token would take ten times as long over a large matrix.
func inspect(text []byte) (offset int, err error) {
	var open []map[string]bool // the keys of each object that is open, and nil for each array
	var last string            // the latest string
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			end := stringEnd(text, i)
			last, i = string(text[i:end+1]), end
		case '{':
			open = append(open, map[string]bool{})
		case '[':
			open = append(open, nil)
		case '}', ']':
			open = open[:len(open)-1]
		case ':':
			keys, key := open[len(open)-1], strings.ToLower(last) // encoding/json ignores case
			if keys[key] {
				return i, fmt.Errorf("the key %s is given twice", last)
			}
			keys[key] = true
		case 'n':
			if open[len(open)-1] == nil {
				return i, errors.New("a list holds null")
			}
		}
		if len(open) > maxDepth {
			return i, fmt.Errorf("nested more than %d deep", maxDepth)
		}
	}
	return 0, nil
}

// stringEnd finds the quote that closes the one at start.
func stringEnd(text []byte, start int) int {
	i := start + 1
	for ; text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i
}

// Decode fills a struct from the text that Read returned, and refuses unknown keys.
func Decode[T any](text []byte) (T, error) {
	var value T
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&value)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return value, fmt.Errorf("%s: found %s where %s belongs", wrong.Field, wrong.Value, describe(wrong.Type))
	}
	if err != nil {
		return value, errors.New(strings.Replace(err.Error(), "json: unknown field", "unknown key", 1))
	}
	return value, nil
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Slice, reflect.Array:
		return "a list"
	case reflect.String:
		return "text in quotes"
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Float64:
		return "a finite number"
	case reflect.Bool:
		return "true or false"
	default:
		return "a whole number"
	}
}

// Format lays out compact JSON. A list or object with no list or object inside takes one line.
func Format(compact []byte) []byte {
	var out []byte
	depth, flat := 0, false
	newLine := func() { out = append(append(out, '\n'), strings.Repeat("  ", depth)...) }
	for i := 0; i < len(compact); i++ {
		switch c := compact[i]; c {
		case '"':
			end := stringEnd(compact, i)
			out, i = append(out, compact[i:end+1]...), end
		case '{', '[':
			out, depth = append(out, c), depth+1
			if flat = isFlat(compact, i); !flat {
				newLine()
			}
		case '}', ']':
			if depth--; !flat {
				newLine()
			}
			out, flat = append(out, c), false
		case ',', ':':
			if out = append(out, c); flat || c == ':' {
				out = append(out, ' ')
			} else {
				newLine()
			}
		default:
			out = append(out, c)
		}
	}
	return append(out, '\n')
}

func isFlat(text []byte, start int) bool {
	for i := start + 1; ; i++ {
		switch text[i] {
		case '"':
			i = stringEnd(text, i)
		case '{', '[':
			return false
		case '}', ']':
			return true
		}
	}
}

// Encode gives compact JSON, in which symbols such as < stay readable.
func Encode[T any](value T) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes()), err
}
