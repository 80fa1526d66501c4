package table

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/relvacode/iso8601"
)

// A spelling reads a time as a number that grows with it, or as NaN if it is spelled otherwise.
type spelling func(cell []byte) float64

var (
	dateLayouts = []string{
		"1/2/2006", "2/1/2006", "1/2/06", "2/1/06", "2.1.2006", "2.1.06", "1-2-2006", "2-1-2006",
		"2006-1-2", "2006/1/2", "2006.1.2", "2006年1月2日", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06",
		"Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "Mon, 2 Jan 2006", "Jan 2006", "January 2006", "Jan-06", "1/2006", "2006/01", "2006M01",
	}
	clockLayouts = []string{"15:04:05", "15:04", "3:04:05 PM", "3:04 PM", "15:04:05 MST", "15:04:05 -0700", "15:04:05 -0700 MST"}

	quarter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\d{4})[ :-]?[Qq]([1-4])$|^[Qq]([1-4])[ -](\d{4})$`)
	})
)

// spellingsOf returns the ways in which a cell is a date or a time of day.
// There are two for 01/02/2024.
func spellingsOf(cell []byte) []spelling {
	if len(cell) < 4 || len(cell) > 40 || !slices.ContainsFunc(cell, isDigit) {
		return nil
	}
	for _, read := range []spelling{readISO, readQuarter} {
		if !math.IsNaN(read(cell)) {
			return []spelling{read}
		}
	}
	layouts := dateLayouts
	if bytes.IndexByte(cell, ':') >= 0 {
		layouts = slices.Clone(clockLayouts)
		for _, clock := range clockLayouts {
			for _, date := range dateLayouts {
				layouts = append(layouts, date+" "+clock)
			}
		}
	}
	var found []spelling
	for _, layout := range layouts {
		if read := readLayout(layout); !math.IsNaN(read(cell)) {
			if found = append(found, read); len(found) == 2 {
				break
			}
		}
	}
	return found
}

// ParseTime reads a number as it is, and a date as seconds since 1970, in UTC unless it names a zone.
// It gives NaN for anything else, and for a date such as 01/02/2024 that can be read in two ways.
func ParseTime(text string) float64 {
	cell := []byte(text)
	if found := spellingsOf(cell); len(found) == 1 || len(found) == 2 && found[0](cell) == found[1](cell) {
		return found[0](cell)
	}
	return readCount(cell)
}

// EpochUnit recognises a time that counts seconds, or thousandths, millionths or billionths of one,
// since 1970, if it falls between 2001 and 2096. It gives that unit in seconds, or else 0.
func EpochUnit(time float64) float64 {
	for _, unit := range []float64{1, 1e-3, 1e-6, 1e-9} {
		if time*unit >= 1e9 && time*unit < 4e9 {
			return unit
		}
	}
	return 0
}

func isDate(cell []byte) bool { return spellingsOf(cell) != nil }

func seconds(t time.Time, err error) float64 {
	if err != nil {
		return math.NaN()
	}
	return float64(t.Unix()) + float64(t.Nanosecond())/1e9
}

func readLayout(layout string) spelling {
	return func(cell []byte) float64 { return seconds(time.Parse(layout, string(cell))) }
}

// readTimeOfDay gives the seconds since midnight.
func readTimeOfDay(cell []byte) float64 {
	for _, layout := range clockLayouts {
		if t, err := time.Parse(layout, string(cell)); err == nil {
			return t.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC)).Seconds()
		}
	}
	return math.NaN()
}

func readISO(cell []byte) float64 {
	if len(cell) < len("2006-01") || cell[4] != '-' {
		return math.NaN()
	}
	return seconds(iso8601.Parse(cell))
}

func readQuarter(cell []byte) float64 {
	if !bytes.ContainsAny(cell, "Qq") {
		return math.NaN()
	}
	return readCount(quarter().ReplaceAll(cell, []byte("$1$2$4$3")))
}

// readCount reads a time that is a number: a year, a step, seconds since 1970.
func readCount(cell []byte) float64 {
	for _, mark := range [...]Decimal{DecimalPoint, DecimalComma} {
		if x, ok := parsePlain(cell, mark); ok {
			return x
		}
	}
	return math.NaN()
}
