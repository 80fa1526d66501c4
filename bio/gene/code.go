package gene

import "fmt"

// A codon is three bases of two bits each, in the order ACGT, or unknown.
type codon = uint8

const (
	codons        = 64
	unknown codon = codons // has an ambiguous base, or lies off the end
	// stride makes room for every codon value, so that masking replaces a bounds check.
	stride = 128
)

const (
	atg codon = 0b00_11_10
	gtg codon = 0b10_11_10
	ttg codon = 0b11_11_10
	tga codon = 0b11_10_00
)

// baseOf returns a codon's base at a place from 0 to 2.
func baseOf(c, place int) int { return c >> (4 - 2*place) & 3 }

func reverseComplement(c int) int { return 63 - (baseOf(c, 2)<<4 | baseOf(c, 1)<<2 | baseOf(c, 0)) }

// strongBases counts a codon's G and C.
func strongBases(c int) (n int) {
	for place := range 3 {
		if b := baseOf(c, place); b == 1 || b == 2 {
			n++
		}
	}
	return n
}

func isStart(c codon) bool { return 1<<c&uint64(1<<atg|1<<gtg|1<<ttg) != 0 }

// Code is a genetic code, by its number at NCBI.
type Code int

// The genetic codes.
const (
	Bacterial  Code = 11 // most bacteria and archaea
	Mycoplasma Code = 4  // TGA is tryptophan, not a stop
)

func (code Code) check() error {
	if code != Bacterial && code != Mycoplasma {
		return fmt.Errorf("genetic code %d is not supported; the codes are 11 and 4", code)
	}
	return nil
}

// translate returns a codon's amino acid, '*' for a stop, or 'X' if it is unknown.
func (code Code) translate(c codon) byte {
	if c == tga && code == Mycoplasma {
		return 'W'
	}
	return "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLFX"[c]
}

func (code Code) isStop(c codon) bool { return code.translate(c) == '*' }
