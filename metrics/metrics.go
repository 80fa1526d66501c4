// Package metrics turns counts of right and wrong answers into the usual measures of quality.
// A measure with nothing to count is 0.
package metrics

// Matches counts the things that were found, such as words, names or genes, against a reference.
type Matches struct {
	Correct   int // in both
	Predicted int
	Reference int
}

// Add merges other into m.
func (m *Matches) Add(other Matches) {
	m.Correct += other.Correct
	m.Predicted += other.Predicted
	m.Reference += other.Reference
}

// Precision is the share of predictions that are correct.
func (m Matches) Precision() float64 { return share(m.Correct, m.Predicted) }

// Recall is the share of the reference that was found.
func (m Matches) Recall() float64 { return share(m.Correct, m.Reference) }

// F1 is the harmonic mean of precision and recall.
func (m Matches) F1() float64 { return share(2*m.Correct, m.Predicted+m.Reference) }

// Tally counts answers to questions that each have exactly one.
type Tally struct{ Correct, Total int }

// Count takes in one answer.
func (t *Tally) Count(correct bool) {
	t.Total++
	if correct {
		t.Correct++
	}
}

// Add merges other into t.
func (t *Tally) Add(other Tally) {
	t.Correct += other.Correct
	t.Total += other.Total
}

// Accuracy is the share of answers that are correct.
func (t Tally) Accuracy() float64 { return share(t.Correct, t.Total) }

func share(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
