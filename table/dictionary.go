package table

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// Missing is the code of a missing symbol or label.
const Missing int32 = -1

// encode numbers the distinct cells of a block's column in order of appearance.
func encode(cells *Cells, rows int) (codes []int32, words []string) {
	codes = make([]int32, rows)
	long := map[string]int32{}
	var short [256]int32 // one more than the code of a one-byte cell
	var scratch [2][32]byte
	var before []byte
	for row := range codes {
		cell := cells.at(row, scratch[row%2][:])
		switch {
		case len(cell) == 1:
			if short[cell[0]] == 0 {
				words = append(words, string(cell))
				short[cell[0]] = int32(len(words))
			}
			codes[row] = short[cell[0]] - 1
		case row > 0 && bytes.Equal(cell, before):
			codes[row] = codes[row-1]
		default:
			code, known := long[string(cell)]
			if !known {
				code = int32(len(words))
				words = append(words, string(cell))
				long[words[code]] = code
			}
			codes[row] = code
		}
		before = cell
	}
	return codes, words
}

// A dictionary numbers words across a whole table.
type dictionary struct {
	words    []string
	codes    map[string]int32
	closed   bool // its words were declared, and no others are allowed
	verbatim bool
}

func newDictionary(declared []string) *dictionary {
	d := &dictionary{codes: map[string]int32{}, closed: declared != nil}
	for _, word := range declared {
		d.add(word)
	}
	return d
}

func (d *dictionary) add(word string) int32 {
	code, known := d.codes[word]
	if !known {
		code = int32(len(d.words))
		d.words = append(d.words, word)
		d.codes[word] = code
	}
	return code
}

// symbol returns the code of a symbol or a label. A declared NA is a symbol like any other.
func (d *dictionary) symbol(word string) (int32, error) {
	if code, known := d.codes[word]; known {
		return code, nil
	}
	if trimmed := strings.TrimSpace(word); d.verbatim && !d.closed && trimmed != "" {
		return d.add(trimmed), nil
	}
	plain := norm.NFC.String(strings.TrimSpace(word))
	// pandas writes 3 as 3.0 in a column that has a missing value.
	if whole, cut := strings.CutSuffix(plain, ".0"); cut && whole != "" && strings.Trim(whole, "-0123456789") == "" {
		plain = whole
	}
	if code, known := d.codes[plain]; known {
		return code, nil
	}
	switch {
	case isMissingSymbol([]byte(plain)):
		return Missing, nil
	case d.closed:
		return 0, fmt.Errorf("unknown symbol %s; the model has %s", excerpt(word), listed(d.words))
	}
	return d.add(plain), nil
}

// lookalikes returns two words that may be one word typed in two ways, or nil.
func (d *dictionary) lookalikes() []string {
	if d == nil || d.closed || d.verbatim {
		return nil
	}
	seen := map[string]string{}
	for _, word := range d.words {
		key := strings.TrimSuffix(fold(word), ".")
		if other, found := seen[key]; found {
			return []string{other, word}
		}
		seen[key] = word
	}
	return nil
}

// sequence returns the code of a sequence's name.
func (d *dictionary) sequence(word string) (int32, error) {
	if word = strings.TrimSpace(word); !d.verbatim {
		word = norm.NFC.String(width.Fold.String(word))
	}
	if word == "" || word == "NaN" {
		return 0, errNoSequence
	}
	return d.add(word), nil
}

// recode turns a block's own codes into those that lookup gives. It returns the row of a fault.
func recode(codes []int32, words []string, lookup func(string) (int32, error)) (int, error) {
	// Codes rise in order of appearance, so each word is looked up at its first row.
	global := make([]int32, 0, len(words))
	for row, code := range codes {
		if int(code) == len(global) {
			found, err := lookup(words[code])
			if err != nil {
				return row, err
			}
			global = append(global, found)
		}
		codes[row] = global[code]
	}
	return 0, nil
}

// SortCodes returns words in order, by value if they are all numbers, and changes codes to match.
// Symbols 0, 1, 2 and so on become their own codes, even if a few of them never occur.
func SortCodes(codes []int32, words []string) []string {
	sorted := slices.Sorted(slices.Values(words))
	if areNumbers(sorted) {
		slices.SortStableFunc(sorted, func(a, b string) int { return cmp.Compare(readCount([]byte(a)), readCount([]byte(b))) })
		if last, err := strconv.Atoi(sorted[len(sorted)-1]); err == nil && sorted[0] == "0" && last < 2*len(sorted) {
			all := newDictionary(nil)
			for i := range last + 1 {
				all.add(strconv.Itoa(i))
			}
			if !slices.ContainsFunc(words, func(word string) bool { _, known := all.codes[word]; return !known }) {
				sorted = all.words
			}
		}
	}
	index := newDictionary(sorted)
	moved := make([]int32, len(words))
	for code, word := range words {
		moved[code] = index.codes[word]
	}
	for row, code := range codes {
		if code != Missing {
			codes[row] = moved[code]
		}
	}
	return sorted
}
