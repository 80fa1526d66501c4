package metrics

// Confusion counts how often each true class, a row, was given each answer, a column.
// Both have the classes in the same order.
type Confusion [][]int

// NewConfusion returns a Confusion with nothing counted.
func NewConfusion(classes int) Confusion {
	c := make(Confusion, classes)
	for i := range c {
		c[i] = make([]int, classes)
	}
	return c
}

// Tally counts all the answers.
func (c Confusion) Tally() (t Tally) {
	for class := range c {
		m := c.Matches(class)
		t.Add(Tally{m.Correct, m.Reference})
	}
	return t
}

// Matches counts the answers that concern one class.
func (c Confusion) Matches(class int) Matches {
	m := Matches{Correct: c[class][class]}
	for other := range c {
		m.Predicted += c[other][class]
		m.Reference += c[class][other]
	}
	return m
}

// MacroF1 is the mean F1 of the classes that truly occur, so that rare ones count as much as common ones.
func (c Confusion) MacroF1() float64 {
	sum, classes := 0.0, 0
	for class := range c {
		if m := c.Matches(class); m.Reference > 0 {
			sum, classes = sum+m.F1(), classes+1
		}
	}
	return sum / float64(max(classes, 1))
}
