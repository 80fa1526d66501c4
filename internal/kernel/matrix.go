package kernel

// Matrix is a block of rows. The kernels need Cols to be a multiple of Width.
type Matrix struct {
	Values             []float64
	Rows, Cols, Stride int
}

// Row returns row i.
func (m Matrix) Row(i int) []float64 { return m.Values[i*m.Stride:][:m.Cols] }

// Stride is the stride that Resize gives so many columns. An odd number of cache lines per row
// keeps the rows in different cache sets.
func Stride(cols int) int { return cols | Width }

// Resize gives m a new shape, reusing its memory where it can. The contents are undefined.
func (m *Matrix) Resize(rows, cols int) {
	stride := Stride(cols)
	if rows*stride > len(m.Values) {
		m.Values = make([]float64, rows*stride)
	}
	m.Rows, m.Cols, m.Stride = rows, cols, stride
}

// check panics unless m is a whole, non-empty matrix with the given number of columns.
func (m Matrix) check(cols int) {
	if m.Rows <= 0 || m.Cols <= 0 || m.Cols != cols || cols%Width != 0 || m.Stride < 0 {
		panic("kernel: bad matrix shape")
	}
	need(len(m.Values), (m.Rows-1)*m.Stride+m.Cols)
}

func vectorAt(x []float64, i int) *vector { return (*vector)(x[i : i+Width]) }
