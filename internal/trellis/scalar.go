package trellis

import "slices"

// A single step of a small chain takes less time than setting up a kernel, so a Stream makes it
// in plain Go, under the same guard as a scaled sweep.

// scalarStates is the most states for which that pays.
const scalarStates = 24

// scalarMatrix holds each four columns of the matrix, row by row.
func (c *Chain) scalarMatrix() []float64 {
	c.flattened.Do(func() {
		n := c.states
		rows := max(n, 4)
		place := func(from, to int) int { return to/4*4*rows + from*4 + to%4 }
		c.scalar = slices.Repeat([]float64{1}, rows*((n+3)&^3)) // padding must not look like an underflow
		for i := range n * n {
			c.scalar[place(i/n, i%n)] = 0
		}
		for _, e := range c.edges {
			c.scalar[place(int(e.From), int(e.To))] = e.Weight
		}
	})
	return c.scalar
}

// QuickStep is Step for a row whose probabilities are at hand, on a chain whose rows add up
// to 1. It returns nil, and changes nothing, when the row needs Step.
func (s *Stream) QuickStep(probabilities []float64) []float64 {
	if !s.isPlain {
		return nil
	}
	if len(probabilities) > 4 {
		return s.stepMany(probabilities)
	}
	predicted, a := (*[4]float64)(s.plain), (*[16]float64)(s.matrix)
	var b0, b1, b2, b3 float64
	switch len(probabilities) {
	case 4:
		b3 = probabilities[3] * predicted[3]
		fallthrough
	case 3:
		b2 = probabilities[2] * predicted[2]
		fallthrough
	case 2:
		b1 = probabilities[1] * predicted[1]
	}
	b0 = probabilities[0] * predicted[0]
	p0, p1 := (b0*a[0]+b1*a[4])+(b2*a[8]+b3*a[12]), (b0*a[1]+b1*a[5])+(b2*a[9]+b3*a[13])
	p2, p3 := (b0*a[2]+b1*a[6])+(b2*a[10]+b3*a[14]), (b0*a[3]+b1*a[7])+(b2*a[11]+b3*a[15])
	if tooSmall(p0, p1, p2, p3) {
		return nil
	}
	sum := (b0 + b1) + (b2 + b3)
	share, belief := 1/sum, (*[4]float64)(s.belief[:4])
	predicted[0], predicted[1], predicted[2], predicted[3] = p0*share, p1*share, p2*share, p3*share
	belief[0], belief[1], belief[2], belief[3] = b0*share, b1*share, b2*share, b3*share
	if s.factor *= sum; s.factor < safePrediction {
		s.bank()
	}
	return s.belief
}

func (s *Stream) stepMany(probabilities []float64) []float64 {
	belief, predicted, sum := s.belief[:len(probabilities)], s.plain[:len(probabilities)], 0.0
	for i, p := range probabilities {
		belief[i] = p * predicted[i]
		sum += belief[i]
	}
	share, matrix, next := 1/sum, s.matrix, s.spare
	for j := 0; j < len(next); j += 4 {
		var p0, p1, p2, p3 float64
		for _, b := range belief {
			row := (*[4]float64)(matrix)
			p0, p1, p2, p3, matrix = p0+b*row[0], p1+b*row[1], p2+b*row[2], p3+b*row[3], matrix[4:]
		}
		if tooSmall(p0, p1, p2, p3) {
			return nil
		}
		four := (*[4]float64)(next[j:])
		four[0], four[1], four[2], four[3] = p0*share, p1*share, p2*share, p3*share
	}
	for i := range belief {
		belief[i] *= share
	}
	s.plain, s.spare = next, s.plain
	if s.factor *= sum; s.factor < safePrediction {
		s.bank()
	}
	return belief
}

func tooSmall(a, b, c, d float64) bool {
	return a < safePrediction || b < safePrediction || c < safePrediction || d < safePrediction
}

// bank takes the logarithm of the running product before it can underflow.
func (s *Stream) bank() { s.logProb, s.factor = s.LogProb(), 1 }
