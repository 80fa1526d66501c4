package gene

import (
	"math"

	"github.com/gohmm/hmm/internal/nums"
)

// usualCodons guesses the use of codons from the share of G and C alone. It starts the training,
// and stands in for what a short genome cannot tell. Proteins are much alike in all species, so
// a genome's taste for G and C acts in full on the choice among synonyms, and by half on the
// choice of amino acids.
func usualCodons(code Code, gc float64) (usage [codons]float64) {
	low, high := -4.0, 4.0
	for range 16 {
		taste := (low + high) / 2
		var weight, synonyms [256]float64
		for c := range usage {
			usage[c] = math.Exp(taste * float64(strongBases(c)))
			weight[code.translate(codon(c))] += usage[c]
			synonyms[code.translate(codon(c))]++
		}
		for c := range usage {
			amino := code.translate(codon(c))
			usage[c] *= aminoShare(amino) / math.Sqrt(weight[amino]*synonyms[amino])
		}
		if nums.Normalise(usage[:]); gcShare(&usage) < gc {
			low = taste
		} else {
			high = taste
		}
	}
	return usage
}

func gcShare(triplets *[codons]float64) (share float64) {
	for c, p := range triplets {
		share += p * float64(strongBases(c)) / 3
	}
	return share
}

// aminoShare is an amino acid's percentage in the proteins of Swiss-Prot, roughly; 0 for a stop.
func aminoShare(amino byte) float64 {
	return [256]float64{
		'A': 8.3, 'C': 1.4, 'D': 5.5, 'E': 6.7, 'F': 3.9, 'G': 7.1, 'H': 2.3, 'I': 5.9, 'K': 5.8, 'L': 9.7,
		'M': 2.4, 'N': 4.1, 'P': 4.7, 'Q': 3.9, 'R': 5.5, 'S': 6.6, 'T': 5.4, 'V': 6.9, 'W': 1.1, 'Y': 2.9,
	}[amino]
}
