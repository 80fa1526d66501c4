package profile

import (
	"bytes"
	"sync"
)

// Alphabet is the kind of sequence that a profile describes.
//
// Residues are coded as small numbers: first the Size canonical ones, then the ambiguity codes,
// and last '*', which no match state emits.
type Alphabet uint8

// The alphabets. DNA and RNA differ only in how they print T and U.
const (
	Protein Alphabet = iota
	DNA
	RNA
)

// noCode is what a table of codes holds for a character that is not a residue.
const noCode = 0xff

// String is the alphabet's name in a profile file.
func (a Alphabet) String() string { return [...]string{"amino", "DNA", "RNA"}[a] }

// letters has the letter of each code.
func (a Alphabet) letters() string {
	return [...]string{"ACDEFGHIKLMNPQRSTVWYBJZOUX*", "ACGTRYMKSWHBVDN*", "ACGURYMKSWHBVDN*"}[a]
}

// Size is the number of canonical residues.
func (a Alphabet) Size() int {
	if a == Protein {
		return 20
	}
	return 4
}

// codes maps each character, in either case, to its code or to noCode.
func (a Alphabet) codes() *[256]byte { return codeTables()[a] }

var codeTables = sync.OnceValue(func() (tables [RNA + 1]*[256]byte) {
	for a := range RNA + 1 {
		codes := (*[256]byte)(bytes.Repeat([]byte{noCode}, 256))
		set := func(letter, code byte) { codes[letter], codes[lower(letter)] = code, code }
		for code, letter := range []byte(a.letters()) {
			set(letter, byte(code))
		}
		if a != Protein {
			set('T', 3)
			set('U', 3)
			set('I', codes['A'])
			set('X', codes['N'])
		}
		tables[a] = codes
	}
	return tables
})

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// meanings lists, for each code, the canonical residues that it may stand for. There is none for '*'.
func (a Alphabet) meanings() [][]byte {
	lists := "A C D E F G H I K L M N P Q R S T V W Y ND IL QE K C ACDEFGHIKLMNPQRSTVWY "
	if a != Protein {
		lists = "A C G T AG CT AC GT CG AT ACT CGT ACG AGT ACGT "
	}
	meanings, codes := bytes.Split([]byte(lists), []byte(" ")), a.codes()
	for _, letters := range meanings {
		for i, letter := range letters {
			letters[i] = codes[letter]
		}
	}
	return meanings
}

// Background is the frequency of each canonical residue in unrelated sequences.
// For proteins these are the Swiss-Prot 50.8 frequencies that HMMER uses, so that scores agree.
func (a Alphabet) Background() []float64 {
	if a != Protein {
		return []float64{0.25, 0.25, 0.25, 0.25}
	}
	return []float64{
		0.0787945, 0.0151600, 0.0535222, 0.0668298, 0.0397062, 0.0695071, 0.0229198, 0.0590092, 0.0594422, 0.0963728,
		0.0237718, 0.0414386, 0.0482904, 0.0395639, 0.0540978, 0.0683364, 0.0540687, 0.0673417, 0.0114135, 0.0304133,
	}
}
