package words

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// split returns the words of a transcript, without the punctuation around them.
func split(text string) (words []string) {
	for field := range strings.FieldsSeq(text) {
		if word := strings.Trim(field, `.,;:!?"()“”„«»…–—-¿¡。，、！？`); word != "" {
			words = append(words, word)
		}
	}
	return words
}

// fold makes spellings equal that differ in letter case, Unicode form or the kind of apostrophe.
func fold(word string) string {
	return strings.ReplaceAll(strings.ToLower(norm.NFKC.String(word)), "’", "'")
}

// Errors counts how what was recognised differs from what was said.
type Errors struct {
	Words                                int // that were said
	Substitutions, Deletions, Insertions int
}

// Compare finds the fewest edits that turn one transcript into the other. Letter case and
// punctuation do not count.
func Compare(said, recognised string) Errors {
	reference, found := split(fold(said)), split(fold(recognised))
	row := make([]Errors, len(found)+1)
	for j := range row {
		row[j].Insertions = j
	}
	for _, word := range reference {
		diagonal := row[0]
		row[0].Deletions++
		for j, other := range found {
			best, deleted, inserted := diagonal, row[j+1], row[j]
			if word != other {
				best.Substitutions++
			}
			if deleted.Deletions++; deleted.Total() < best.Total() {
				best = deleted
			}
			if inserted.Insertions++; inserted.Total() < best.Total() {
				best = inserted
			}
			diagonal, row[j+1] = row[j+1], best
		}
	}
	row[len(found)].Words = len(reference)
	return row[len(found)]
}

// Add merges other into e.
func (e *Errors) Add(other Errors) {
	e.Words += other.Words
	e.Substitutions += other.Substitutions
	e.Deletions += other.Deletions
	e.Insertions += other.Insertions
}

// Total is the number of edits.
func (e Errors) Total() int { return e.Substitutions + e.Deletions + e.Insertions }

// Rate is the word error rate: edits for each word that was said.
func (e Errors) Rate() float64 { return float64(e.Total()) / float64(max(e.Words, 1)) }
