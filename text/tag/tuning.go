package tag

// tuning is what differs between tagging every word and finding a few entities among them.
// The values were chosen on development data.
type tuning struct {
	guessWorth  float64 // how many occurrences of a word a guess from its spelling counts for
	leastShare  float64 // of a word's occurrences, for a tag that it was not seen with to be tried
	beam        int32   // how far behind the best a path or a guessed tag is still tried, as a cost
	outsideCost int16   // added to the tag O, since otherwise precision outruns recall
	wordStates  int     // for frequent words; a very large corpus gets up to twice as many
	dropout     float64 // the share of features that the accurate model hides in training
}

func (m *Model) tuning() tuning {
	if m.Entities() {
		return tuning{guessWorth: 0.8, leastShare: 0.0005, beam: 8 * costUnit, outsideCost: costUnit / 4, wordStates: 400, dropout: 0.25}
	}
	return tuning{guessWorth: 0.4, leastShare: 0.002, beam: 5 * costUnit, wordStates: 1000, dropout: 0.12}
}
