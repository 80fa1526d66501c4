// Package unit reads text as a row of units, the pieces that are never cut: a character as a
// reader sees it, a number, a word in a spaced script, or a web or e-mail address.
package unit

import (
	"cmp"
	"maps"
	"slices"
	"unicode"

	"github.com/gohmm/hmm/internal/pack"
)

// Code is a unit as a model sees it: one of these constants, or a character of its alphabet.
type Code = uint16

// The codes that every alphabet has.
const (
	None        Code = iota // beyond the end of the text
	Space                   // any white space
	Word                    // two or more letters of a spaced script, perhaps with digits
	Address                 // of a web page or a mailbox
	ShortNumber             // one or two digits
	YearNumber              // four digits
	OtherNumber             // any other run of digits
	Decimal                 // digits with marks: 1,280.50 or 3.5%
	rareHan                 // the rest are characters that the alphabet lacks, by class
	rareNumeral
	rareLetter
	rareSyllable
	rareSymbol
	firstCharacter
)

// Class is a kind of unit. What a model knows about a class stands in for its rare members.
type Class uint8

// The classes.
const (
	Blank    Class = iota
	Han            // except numerals
	Numeral        // 一, 百, 〇
	Letters        // of spaced scripts
	Syllable       // of other unspaced scripts: kana, Thai
	Symbol
	Digits
	Classes // how many there are
)

const (
	basicPlane    = 0x10000
	maxCharacters = 60000
)

// Alphabet gives each character a code.
type Alphabet struct {
	// quick has the code of each plain character (see isPlain), and None for the others.
	quick   *[basicPlane]Code
	others  []entry // sorted
	classes []Class // by code
}

type entry struct {
	Rune rune
	Code uint32
}

// NewAlphabet numbers characters from the most frequent down, which keeps busy entries of a
// model's tables together. A character that is not counted takes the code of its alias, if any.
func NewAlphabet(counts map[rune]float64, aliases map[rune]rune) *Alphabet {
	folded := map[rune]float64{}
	for _, r := range slices.Sorted(maps.Keys(counts)) {
		if !unicode.IsSpace(r) {
			folded[fold(r)] += counts[r]
		}
	}
	order := slices.SortedFunc(maps.Keys(folded), func(a, b rune) int {
		return cmp.Or(cmp.Compare(folded[b], folded[a]), cmp.Compare(a, b))
	})
	a := &Alphabet{quick: new([basicPlane]Code), classes: []Class{
		Blank, Blank, Letters, Letters, Digits, Digits, Digits, Digits, Han, Numeral, Letters, Syllable, Symbol,
	}}
	codes := map[rune]Code{}
	for _, r := range order[:min(len(order), maxCharacters)] {
		codes[r] = Code(len(a.classes))
		a.classes = append(a.classes, a.classes[rareCode(r)])
	}
	known := maps.Clone(codes)
	for r, alias := range aliases {
		if known[r] == None && known[alias] != None {
			codes[r] = known[alias]
		}
	}
	for r := range rune(basicPlane) {
		if isPlain(r) {
			a.quick[r] = cmp.Or(codes[fold(r)], rareCode(r))
		}
	}
	for _, r := range slices.Sorted(maps.Keys(codes)) {
		if r >= basicPlane || a.quick[r] == None {
			a.others = append(a.others, entry{r, uint32(codes[r])})
		}
	}
	return a
}

// Size is one more than the highest code.
func (a *Alphabet) Size() int { return len(a.classes) }

// Class gives the class of a code.
func (a *Alphabet) Class(c Code) Class { return a.classes[c] }

// Variants pairs each Han character that the counts lack with the commonest counted character that
// has the same code in a, such as its simplified or its traditional form.
func (a *Alphabet) Variants(counts map[rune]float64) map[rune]rune {
	commonest := make([]rune, a.Size())
	for _, r := range slices.Sorted(maps.Keys(counts)) {
		if c := a.code(r); c >= firstCharacter && unicode.Is(unicode.Han, r) && counts[r] > counts[commonest[c]] {
			commonest[c] = r
		}
	}
	variants := map[rune]rune{}
	for r, c := range a.quick {
		if commonest[c] != 0 {
			variants[rune(r)] = commonest[c]
		}
	}
	return variants
}

func (a *Alphabet) code(r rune) Code {
	if r < basicPlane && a.quick[r] != None {
		return a.quick[r]
	}
	if i, ok := slices.BinarySearchFunc(a.others, fold(r), func(e entry, r rune) int { return cmp.Compare(e.Rune, r) }); ok {
		return Code(a.others[i].Code)
	}
	return rareCode(r)
}

// Put adds the alphabet to a model file, in sections whose names begin with prefix.
func (a *Alphabet) Put(w *pack.Writer, prefix string) {
	pack.Put(w, prefix+"quick", a.quick[:])
	pack.Put(w, prefix+"others", a.others)
	pack.Put(w, prefix+"classes", a.classes)
}

// GetAlphabet finds what Put stored. Unless the file is trusted, call Valid next.
func GetAlphabet(f *pack.File, prefix string) (*Alphabet, error) {
	quick := pack.Get[Code](f, prefix+"quick")
	if len(quick) != basicPlane {
		return nil, pack.Damaged("its alphabet has the wrong size")
	}
	return &Alphabet{(*[basicPlane]Code)(quick), pack.Get[entry](f, prefix+"others"), pack.Get[Class](f, prefix+"classes")}, f.Err()
}

// Valid tells whether every code and class is in range.
func (a *Alphabet) Valid() bool {
	size := a.Size()
	return size >= int(firstCharacter) && size <= int(firstCharacter)+maxCharacters &&
		slices.Max(a.classes) < Classes &&
		!slices.ContainsFunc(a.quick[:], func(c Code) bool { return c == Space || int(c) >= size }) &&
		!slices.ContainsFunc(a.others, func(e entry) bool { return e.Code < uint32(firstCharacter) || e.Code >= uint32(size) })
}
