package profile

import "math"

// nullScore is the log probability of a sequence's length, under a geometric distribution
// with that mean. Residues need no term, because all scores are odds against the background.
func nullScore(length int) float64 {
	n := float64(length)
	return n*math.Log(n/(n+1)) - math.Log(n+1)
}

// compositionModel is the null model of the bias filter (Eddy 2011): a sequence switches between
// the background and stretches with the profile's own composition.
type compositionModel struct {
	odds []float64 // of each code in such a stretch
	stay float64
}

func newCompositionModel(p *Profile) *compositionModel {
	stretch := float64(p.Len()) / 8
	c := &compositionModel{odds: make([]float64, len(p.Alphabet.letters())), stay: stretch / (stretch + 1)}
	background, composition := p.Alphabet.Background(), p.Composition
	if composition == nil {
		composition = make([]float64, len(background))
		for _, node := range p.Nodes[1:] {
			for x, probability := range node.Match {
				composition[x] += probability / float64(p.Len())
			}
		}
	}
	for code, meanings := range p.Alphabet.meanings() {
		own, usual := 0.0, 0.0
		for _, x := range meanings {
			own, usual = own+composition[x], usual+background[x]
		}
		if c.odds[code] = 1; usual > 0 {
			c.odds[code] = own / usual
		}
	}
	return c
}

// score is the log odds to add to the null score.
func (c *compositionModel) score(codes []byte) float64 {
	const startBiased, block = 0.001, 128 // a block cannot leave the range of float64
	enter := 1 / float64(len(codes)+1)
	remain, stay, leave := 1-enter, c.stay, 1-c.stay
	usual, biased, score := 1-startBiased, startBiased*c.odds[codes[0]], 0.0
	for rest := codes[1:]; ; {
		n := min(block, len(rest))
		for _, code := range rest[:n] {
			odds := c.odds[code]
			usual, biased = usual*remain+biased*leave, usual*(enter*odds)+biased*(stay*odds)
		}
		total := usual + biased
		usual, biased, score = usual/total, biased/total, score+math.Log(total)
		if rest = rest[n:]; len(rest) == 0 {
			return score
		}
	}
}

// null2Penalty is what a model of a match's own composition takes off its score, in nats.
// That model has a prior of 1/256, as in HMMER.
func null2Penalty(logOdds float64) float64 {
	x := logOdds - math.Log(256)
	return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x)))
}

// gumbelScore is the score that a part p of unrelated sequences reach.
func (d Distribution) gumbelScore(p float64) float64 {
	return d.Location - math.Log(-math.Log1p(-min(p, 1)))/d.Lambda
}

// logTail is the logarithm of a Forward score's P-value.
func (d Distribution) logTail(bits float64) float64 { return min(0, -d.Lambda*(bits-d.Location)) }
