package table

import "math"

// newAlphabets gives a dictionary to each observed column that holds symbols among numbers.
// It is nil if there is none.
func newAlphabets(p *plan, want Shape) (alphabets []*dictionary) {
	for k, column := range p.observed {
		var declared []string
		if k < len(want.Alphabets) {
			declared = want.Alphabets[k]
		}
		if p.kind != Numbers || declared == nil && (!p.mixed || !p.profiles[column].text) {
			continue
		}
		if alphabets == nil {
			alphabets = make([]*dictionary, len(p.observed))
		}
		alphabets[k] = newDictionary(declared)
		alphabets[k].closed = len(declared) > 0
	}
	return alphabets
}

// Alphabet is like Symbols, for an observed column whose numbers stand for symbols.
// For any other column it is nil.
func (r *Reader) Alphabet(column int) []string {
	if !r.isCoded(column) {
		return nil
	}
	return append([]string{}, r.alphabets[column].words...)
}

func (r *Reader) isCoded(column int) bool { return r.alphabets != nil && r.alphabets[column] != nil }

// A coded is a block's column of symbols among numbers, with the block's own codes.
type coded struct {
	column int // among the observed
	codes  []int32
	words  []string
}

// finishCoded puts the symbols among the values.
func (r *Reader) finishCoded(b *batch) {
	for _, c := range b.coded {
		row, err := recode(c.codes, c.words, r.alphabets[c.column].symbol)
		b.fail(row, r.plan.observed[c.column], err)
		for row, code := range c.codes {
			x := float64(code)
			if code == Missing {
				x = math.NaN()
			}
			b.rows.Values[row*r.Width()+c.column] = x
		}
	}
}

// SortSymbols puts the alphabets that were collected from some rows in the order of [SortCodes],
// and changes the rows to match. Later rows may hold no other symbols.
func (r *Reader) SortSymbols(rows *Rows) {
	if r.Kind() == Symbols && !r.symbols.closed {
		r.symbols = newDictionary(SortCodes(rows.Symbols, r.symbols.words))
	}
	for column, alphabet := range r.alphabets {
		if alphabet == nil || alphabet.closed {
			continue
		}
		moved := make([]int32, len(alphabet.words))
		for code := range moved {
			moved[code] = int32(code)
		}
		r.alphabets[column] = newDictionary(SortCodes(moved, alphabet.words))
		for i := column; i < len(rows.Values); i += r.Width() {
			if x := rows.Values[i]; !math.IsNaN(x) {
				rows.Values[i] = float64(moved[int(x)])
			}
		}
	}
}
