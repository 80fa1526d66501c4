package gene

import "github.com/gohmm/hmm/internal/nums"

type startCounts struct {
	flanks [2 * flank][stride]float64
	sites  [len(siteKinds)][spacers][2][stride]float64
	noSite float64
}

func (n *startCounts) add(m *startModel, around *[6*flank + 1]codon, weight float64) {
	for i := range n.flanks {
		n.flanks[i][around[3*flank+flankOffset(i)]] += weight
	}
	weight /= float64(m.siteOdds(around))
	n.noSite += weight * float64(m.NoSite)
	for k, kind := range &siteKinds {
		for spacer := range kind.spacers {
			share, at := weight*float64(m.oddsOf(around, k, spacer)), siteAt(spacer)
			n.sites[k][spacer][0][around[at]] += share
			n.sites[k][spacer][1][around[at+3]] += share
		}
	}
}

type byBase [4]float64

// basesOf adds up the bases at one place of some triplets.
func basesOf(triplets []float64, place int) (bases byBase) {
	for c, n := range triplets[:codons] {
		bases[baseOf(c, place)] += n
	}
	return bases
}

// How many genes the priors of the flanks are worth: for a base, and for a triplet's own bias.
const (
	basePrior    = 100
	tripletPrior = 300
)

// flankTrust scales the evidence of the flanks, as codingTrust does that of codon usage.
const flankTrust = 0.75

func (n *startCounts) estimate(background, coding *[codons]float64) (m startModel) {
	bases := n.flankBases(background, coding)
	for i := range m.Flanks {
		usual := usualIn(i, background, coding)
		expected := [3]byBase{basesOf(usual[:], 0), basesOf(usual[:], 1), basesOf(usual[:], 2)}
		var here [codons]float64
		for c := range here {
			here[c] = usual[c] * chanceOf(c, bases[3*i:]) / chanceOf(c, expected[:])
		}
		nums.Normalise(here[:])
		if i >= flank-1 { // no site reaches this far, so whole triplets can be counted
			total := nums.Sum(n.flanks[i][:codons])
			for c := range here {
				here[c] *= (n.flanks[i][c] + tripletPrior) / (total*here[c] + tripletPrior)
			}
			nums.Normalise(here[:])
		}
		for c, p := range here {
			if p > 0 {
				m.Flanks[i][c] = flankTrust * log32(p/usual[c])
			}
		}
	}
	n.estimateSites(&m, bases[:])
	return m
}

// usualIn returns the frequencies that a triplet of the flanks is compared with.
func usualIn(i int, background, coding *[codons]float64) *[codons]float64 {
	if i < flank {
		return background
	}
	return coding
}

// chanceOf is the probability of a triplet whose bases are drawn one by one.
func chanceOf(c int, bases []byBase) float64 {
	return bases[0][baseOf(c, 0)] * bases[1][baseOf(c, 1)] * bases[2][baseOf(c, 2)]
}

// flankBases returns the probability of each base at each position of the flanks, outside sites.
func (n *startCounts) flankBases(background, coding *[codons]float64) (bases [6 * flank]byBase) {
	inSites := n.basesInSites()
	for at := range bases {
		seen, expected := basesOf(n.flanks[at/3][:], at%3), basesOf(usualIn(at/3, background, coding)[:], at%3)
		for b := range seen {
			bases[at][b] = max(seen[b]-inSites[at][b], 0) + basePrior*expected[b]
		}
		nums.Normalise(bases[at][:])
	}
	return bases
}

// basesInSites counts, for each position of the flanks, the bases that sites explain.
func (n *startCounts) basesInSites() (bases [6 * flank]byBase) {
	for k := range n.sites {
		for spacer := range spacers {
			for i := range siteLength {
				for b, count := range basesOf(n.sites[k][spacer][i/3][:], i%3) {
					bases[siteAt(spacer)+i][b] += count
				}
			}
		}
	}
	return bases
}

func (n *startCounts) estimateSites(m *startModel, leader []byBase) {
	total := nums.Sum(n.flanks[0][:]) + genePrior*float64(len(siteKinds)+1)
	m.NoSite = float32((n.noSite + genePrior) / total)
	for k, kind := range &siteKinds {
		motif := n.motif(k)
		for spacer := range kind.spacers {
			share := (nums.Sum(n.sites[k][spacer][0][:]) + genePrior/float64(kind.spacers)) / total
			for half, scale := range [...]float64{share, 1} {
				table, under := &m.Sites[k][spacer][half], leader[siteAt(spacer)+3*half:]
				table[unknown] = float32(scale)
				for c, p := range motif[half] {
					table[c] = float32(scale * p / chanceOf(c, under))
				}
			}
		}
	}
}

// motif returns the probability of each triplet in each half of a kind of site.
func (n *startCounts) motif(kind int) (halves [2][codons]float64) {
	const match, mismatch = 0.7, 0.1
	for half := range halves {
		for c := range codons {
			count := float64(genePrior)
			for place := range 3 {
				if int(bitsOf(siteKinds[kind].seed[3*half+place])) == baseOf(c, place) {
					count *= match
				} else {
					count *= mismatch
				}
			}
			for spacer := range spacers {
				count += n.sites[kind][spacer][half][c]
			}
			halves[half][c] = count
		}
		nums.Normalise(halves[half][:])
	}
	return halves
}
