package domains

// Random is the generator that HMMER samples with: Marsaglia's 69069 congruence, seeded through
// Bob Jenkins's 96-bit mix. With the same draws, ambiguous regions split into the same domains.
type Random uint32

// NewRandom is the state before the first draw.
func NewRandom(seed uint32) Random {
	words := [3]uint32{seed, 87654321, 12345678}
	for round, shift := range [...]int{13, 8, 13, 12, 16, 5, 3, 10, 15} {
		previous := words[(round+2)%3]
		shifted := previous >> shift
		if round%3 == 1 {
			shifted = previous << shift
		}
		words[round%3] = (words[round%3] - words[(round+1)%3] - previous) ^ shifted
	}
	return Random(words[2])
}

// Next is the following draw.
func (r Random) Next() Random { return r*69069 + 1 }

// Fraction is the draw as a number from 0 up to 1.
func (r Random) Fraction() float64 { return float64(r) / (1 << 32) }

// share is the number of draws that fall to part, out of whole.
func share(part, whole float64) int64 {
	if whole == 0 {
		return 0
	}
	return int64(part / whole * (1 << 32))
}
