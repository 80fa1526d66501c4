package table

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Decimal is the mark between a number's whole part and its fraction.
// The other of the two marks may then separate thousands.
type Decimal byte

// The decimal marks.
const (
	GuessDecimal Decimal = 0
	DecimalPoint Decimal = '.'
	DecimalComma Decimal = ','
)

func (d Decimal) other() Decimal { return DecimalPoint + DecimalComma - d }

func (d Decimal) name() string {
	if d == DecimalComma {
		return "comma"
	}
	return "point"
}

// parseNumber also reads thousands marks, a currency sign, full-width digits and the typographic minus.
// With GuessDecimal it reads only numbers that have neither a point nor a comma.
func parseNumber(cell []byte, mark Decimal) (float64, bool) {
	if x, ok := parsePlain(cell, mark); ok {
		return x, true
	}
	if len(cell) == 0 || len(cell) > 400 || cell[0] > '9' && cell[0] < utf8.RuneSelf {
		return 0, false
	}
	text := withoutCurrency(strings.Replace(width.Narrow.String(strings.TrimSpace(string(cell))), "−", "-", 1))
	groupMarks := " \u00a0\u202f\u2009'’"
	if mark != GuessDecimal {
		groupMarks += string(rune(mark.other()))
	}
	whole, _, _ := strings.Cut(text, string(rune(mark)))
	if i := strings.IndexAny(whole, groupMarks); i >= 0 {
		groupMark, _ := utf8.DecodeRuneInString(whole[i:])
		groups := strings.Split(whole, string(groupMark))
		if !areThousands(groups) {
			return 0, false
		}
		text = strings.Join(groups, "") + text[len(whole):]
	}
	return parsePlain([]byte(text), mark)
}

// withoutCurrency takes the sign off $5, -$5 and 5 €.
func withoutCurrency(text string) string {
	i := strings.IndexFunc(text, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
	if i < 0 {
		return text
	}
	_, size := utf8.DecodeRuneInString(text[i:])
	if before, after := text[:i], text[i+size:]; before == "" || before == "-" || after == "" {
		return strings.TrimSpace(before) + strings.TrimSpace(after)
	}
	return text
}

// areThousands accepts 1,234,567 and the Indian 12,34,567.
func areThousands(groups []string) bool {
	first, last := strings.TrimLeft(groups[0], "+-"), groups[len(groups)-1]
	if len(first) < 1 || len(first) > 3 || first[0] == '0' || len(last) != 3 || strings.ContainsAny(last, "eE") {
		return false
	}
	for _, group := range groups[1 : len(groups)-1] {
		if len(group) != len(groups[1]) || len(group) != 3 && (len(group) != 2 || len(groups) > 4 || len(first) > 2) {
			return false
		}
	}
	return true
}

func isNumber(cell []byte) bool {
	if _, ok := parseNumber(cell, DecimalPoint); ok {
		return true
	}
	_, ok := parseNumber(cell, DecimalComma)
	return ok || isInfinite(cell)
}

func isInfinite(cell []byte) bool {
	x, _ := strconv.ParseFloat(string(cell), 64)
	return math.IsInf(x, 0)
}

func isMissingSymbol(cell []byte) bool {
	switch string(cell) {
	case "", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "null", "NULL":
		return true
	}
	return false
}

// isMissingNumber also accepts spellings that could be real symbols.
func isMissingNumber(cell []byte) bool {
	if isMissingSymbol(cell) {
		return true
	}
	switch strings.ToLower(string(bytes.TrimSpace(cell))) {
	case "", "na", "n/a", "nan", "-nan", "null", "none", ".", "?":
		return true
	}
	return false
}

// whyNotNumber explains a cell that parseNumber refused.
func whyNotNumber(cell []byte, mark Decimal) error {
	switch {
	case isInfinite(cell):
		return fmt.Errorf("%s is not a finite number; leave the cell empty if the value is missing", excerpt(cell))
	case !isNumber(cell):
		return fmt.Errorf("%s is not a number", excerpt(cell))
	case mark == GuessDecimal:
		return fmt.Errorf("the mark in %s may be decimal or separate thousands; pass --decimal point or --decimal comma", excerpt(cell))
	}
	return fmt.Errorf("%s is not a number with a decimal %s, as the others are; see --decimal", excerpt(cell), mark.name())
}

// guessDecimal looks for a number that can be read in only one way. If all could be read in both,
// such as 1.234, the point stands unless something speaks against it.
func guessDecimal(b *Block, columns []int, semicolons bool) Decimal {
	var points, commas, padded, bare bool
	for _, column := range columns {
		cells := &b.Columns[column]
		for row := range min(b.Rows, len(cells.spans)) {
			cell := cells.at(row, nil)
			x, asPoint := parseNumber(cell, DecimalPoint)
			y, asComma := parseNumber(cell, DecimalComma)
			switch {
			case asPoint && !asComma:
				return DecimalPoint
			case asComma && !asPoint:
				return DecimalComma
			case !asPoint:
			case x == y:
				bare = bare || column == columns[0]
			case bytes.IndexByte(cell, ',') >= 0:
				commas = true
			default:
				points = true
				padded = padded || cell[len(cell)-1] == '0'
			}
		}
	}
	// No program writes both 963 and 1.120 with a decimal point.
	if points && !commas && !semicolons && (!padded || !bare) {
		return DecimalPoint
	}
	return GuessDecimal
}
