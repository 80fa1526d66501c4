package profile

import "strings"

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

// NoCode is what [Alphabet.Codes] holds for a character that is not a residue.
const NoCode = 0xff

// String is the alphabet's name in a profile file.
func (a Alphabet) String() string { return [...]string{"amino", "DNA", "RNA"}[a] }

// Letters has the letter of each code.
func (a Alphabet) Letters() string {
	return [...]string{"ACDEFGHIKLMNPQRSTVWYBJZOUX*", "ACGTRYMKSWHBVDN*", "ACGURYMKSWHBVDN*"}[a]
}

// Size is the number of canonical residues.
func (a Alphabet) Size() int {
	if a == Protein {
		return 20
	}
	return 4
}

// Codes maps each character, in either case, to its code or to [NoCode].
func (a Alphabet) Codes() *[256]byte {
	var codes [256]byte
	for c := range codes {
		codes[c] = NoCode
	}
	set := func(letter, code byte) {
		codes[letter] = code
		if 'A' <= letter && letter <= 'Z' {
			codes[letter+'a'-'A'] = code
		}
	}
	for code, letter := range []byte(a.Letters()) {
		set(letter, byte(code))
	}
	if a != Protein {
		set('T', 3)
		set('U', 3)
		set('I', codes['A'])
		set('X', codes['N'])
	}
	return &codes
}

// Meanings lists the canonical residues that a code may stand for. There is none for '*'.
func (a Alphabet) Meanings(code byte) []byte {
	if int(code) < a.Size() {
		return []byte{code}
	}
	letters := Protein.Letters()
	ambiguous := []string{"ND", "IL", "QE", "K", "C", letters[:20], ""}
	if a != Protein {
		letters = DNA.Letters()
		ambiguous = []string{"AG", "CT", "AC", "GT", "CG", "AT", "ACT", "CGT", "ACG", "AGT", "ACGT", ""}
	}
	meanings := []byte(ambiguous[int(code)-a.Size()])
	for i, letter := range meanings {
		meanings[i] = byte(strings.IndexByte(letters, letter))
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
