package kernel

// AddRows adds every row of m, which may have any number of columns, to dst.
func AddRows(dst []float64, m Matrix) {
	whole := m
	if whole.Cols &^= Width - 1; whole.Cols > 0 {
		whole.check(whole.Cols)
		need(len(dst), whole.Cols)
		active.addRows(dst, whole)
	}
	if rest := m.Cols - whole.Cols; rest > 0 {
		addRowsGo(dst[whole.Cols:], Matrix{m.Values[whole.Cols:], m.Rows, rest, m.Stride})
	}
}

// Add adds x to dst.
func Add(dst, x []float64) { AddRows(dst, Matrix{x, 1, len(x), 0}) }

// Moments adds to sums the total of weights and then, for each row of x, the weighted sums
// of x - centre and of its square.
func Moments(sums []float64, x Matrix, centre, weights []float64) {
	x.check(len(weights))
	need(len(centre), x.Rows)
	need(len(sums), 1+2*x.Rows)
	active.moments(sums, x, centre, weights)
}

// Centre sets plain to x - centre, and weighted to that times the weight of each column.
func Centre(plain, weighted, x Matrix, centre, weights []float64) {
	x.check(len(weights))
	plain.check(x.Cols)
	weighted.check(x.Cols)
	need(min(len(centre), plain.Rows, weighted.Rows), x.Rows)
	active.centre(plain, weighted, x, centre, weights)
}

// Strided is a set of rows whose vectors need not be adjacent: vector k of row i is at
// i×RowStride + k×VectorStride.
type Strided struct {
	Values                        []float64
	Rows, RowStride, VectorStride int
}

// Strided views m as a Strided.
func (m Matrix) Strided() Strided { return Strided{m.Values, m.Rows, m.Stride, Width} }

const dotSide = 4

// dotTile is a square of dot products. Its rows are given as offsets into a and b.
type dotTile struct {
	a, b         []float64
	aRows, bRows [dotSide]int
	aStep, bStep int
	vectors      int
	products     [dotSide * dotSide]float64
}

// Dotter forms dot products. It holds their scratch; the zero value is ready.
type Dotter struct{ tile dotTile }

// Add adds to dst[i×b.Rows+j] the dot product of row i of a and row j of b, each of the given
// number of vectors. With lower, only the products with j ≤ i are certain to be added.
func (d *Dotter) Add(dst []float64, a, b Strided, vectors int, lower bool) {
	d.add(&active, dst, a, b, vectors, lower)
}

func (d *Dotter) add(p *path, dst []float64, a, b Strided, vectors int, lower bool) {
	need(vectors, 1)
	need(len(a.Values), (a.Rows-1)*a.RowStride+(vectors-1)*a.VectorStride+Width)
	need(len(b.Values), (b.Rows-1)*b.RowStride+(vectors-1)*b.VectorStride+Width)
	t := &d.tile
	t.a, t.b, t.aStep, t.bStep, t.vectors = a.Values, b.Values, a.VectorStride, b.VectorStride, vectors
	for i := 0; i < a.Rows; i += dotSide {
		for j := 0; j < b.Rows && (!lower || j <= i); j += dotSide {
			for k := range dotSide { // a tile that overhangs repeats the last row
				t.aRows[k], t.bRows[k] = min(i+k, a.Rows-1)*a.RowStride, min(j+k, b.Rows-1)*b.RowStride
			}
			p.dots(t)
			for r := range min(dotSide, a.Rows-i) {
				out := dst[(i+r)*b.Rows+j:][:min(dotSide, b.Rows-j)]
				for c := range out {
					out[c] += t.products[r*dotSide+c]
				}
			}
		}
	}
}

func addRowsGo(dst []float64, m Matrix) {
	dst = dst[:m.Cols]
	for i := range m.Rows {
		for j, x := range m.Row(i) {
			dst[j] += x
		}
	}
}

func momentsGo(sums []float64, x Matrix, centre, weights []float64) {
	for _, w := range weights {
		sums[0] += w
	}
	for d := range x.Rows {
		var first, second float64
		for j, v := range x.Row(d)[:len(weights)] {
			diff := v - centre[d]
			first += weights[j] * diff
			second += weights[j] * diff * diff
		}
		sums[1+2*d] += first
		sums[2+2*d] += second
	}
}

func centreGo(plain, weighted, x Matrix, centre, weights []float64) {
	for d := range x.Rows {
		p, w := plain.Row(d), weighted.Row(d)
		for j, v := range x.Row(d) {
			p[j] = v - centre[d]
			w[j] = p[j] * weights[j]
		}
	}
}

func dotsGo(t *dotTile) {
	for r, aRow := range t.aRows {
		if r > 0 && aRow == t.aRows[r-1] {
			copy(t.products[r*dotSide:][:dotSide], t.products[(r-1)*dotSide:])
			continue
		}
		var s0, s1, s2, s3 float64
		for k := range t.vectors {
			b := t.b[k*t.bStep:]
			b0, b1, b2, b3 := vectorAt(b, t.bRows[0]), vectorAt(b, t.bRows[1]), vectorAt(b, t.bRows[2]), vectorAt(b, t.bRows[3])
			for l, a := range vectorAt(t.a, aRow+k*t.aStep) {
				s0, s1, s2, s3 = s0+a*b0[l], s1+a*b1[l], s2+a*b2[l], s3+a*b3[l]
			}
		}
		*(*[dotSide]float64)(t.products[r*dotSide:]) = [dotSide]float64{s0, s1, s2, s3}
	}
}
