package gene

const (
	// flank is the number of triplets on each side of a start codon that the start model sees.
	flank = 15
	// A site is six bases that lie minSpacer or more before the start codon.
	siteLength = 6
	minSpacer  = 3
	spacers    = 28
)

// A siteKind is where training starts from in its search for a motif.
type siteKind struct {
	seed    string
	spacers int
}

// A gene may have a Shine-Dalgarno site, which pairs with one part or another of the ribosome's
// 3'-AUUCCUCC. Or it has no leader, and so a promoter close by: some 6 bases away in bacteria,
// and 25 in archaea.
var siteKinds = [...]siteKind{{"AGGAGG", 12}, {"TAAGGA", 12}, {"TATAAT", spacers}}

// startModel scores the surroundings of a start codon.
type startModel struct {
	// Flanks has the log odds of each triplet: before the start codon against DNA that codes for
	// nothing, and after it against the rest of a gene.
	Flanks [2 * flank][stride]float32
	// Sites has the odds of each half of each kind of site at each spacer, times its share.
	Sites  [len(siteKinds)][spacers][2][stride]float32
	NoSite float32
}

// flankOffset is how far a triplet of the flanks is from the start codon.
func flankOffset(i int) int {
	if i < flank {
		return 3 * (i - flank)
	}
	return 3 * (i - flank + 1)
}

// around returns the codons from the far end of one flank to the far end of the other.
func (s *strand) around(start int) *[6*flank + 1]codon {
	return (*[6*flank + 1]codon)(s.codons[margin+start-3*flank:])
}

// siteAt is the index in around of a site's first base.
func siteAt(spacer int) int { return 3*flank - minSpacer - siteLength - spacer }

func (m *startModel) score(around *[6*flank + 1]codon) (score float32) {
	for i := range flank {
		score += m.Flanks[i][around[3*i]%stride] + m.Flanks[flank+i][around[3*(flank+1+i)]%stride]
	}
	return score + log32(float64(m.siteOdds(around)))
}

func (m *startModel) siteOdds(around *[6*flank + 1]codon) float32 {
	odds := m.NoSite
	for k, kind := range &siteKinds {
		for spacer := range kind.spacers {
			odds += m.oddsOf(around, k, spacer)
		}
	}
	return odds
}

func (m *startModel) oddsOf(around *[6*flank + 1]codon, kind, spacer int) float32 {
	site, at := &m.Sites[kind][spacer], siteAt(spacer)
	return site[0][around[at]%stride] * site[1][around[at+3]%stride]
}
