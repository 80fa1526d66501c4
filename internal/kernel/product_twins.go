package kernel

import (
	"math"
	"slices"
)

// The functions here give output vector v of a frame times the matrix. The sparse ones take
// a source that begins with the spare vector.

// spreadMax makes x, a maximum taken vector by vector, the maximum over all states.
func (m *Transitions) spreadMax(x *vector) {
	if m.layout == Row {
		fill(x[:], slices.Max(x[:]))
	}
}

// operands returns a scalar and a vector for each source state. The layouts differ only in
// which of the two is the matrix.
func (m *Transitions) operands(source []float64, v int) (scalars, vectors []float64) {
	n := m.states
	if m.layout == Row {
		return source[:n], m.weights[v*n*Width:][:n*Width]
	}
	return m.weights[v*n:][:n], source[:n*Width]
}

func (m *Transitions) denseSum(dst *vector, source []float64, v int) {
	scalars, vectors := m.operands(source, v)
	weightedSum(dst, scalars, vectors)
}

func weightedSum(dst *vector, scalars, vectors []float64) {
	var s0, s1, s2, s3, s4, s5, s6, s7 float64 // an array would not stay in registers
	for i, a := range scalars {
		x := vectorAt(vectors, i*Width)
		s0, s1, s2, s3 = s0+a*x[0], s1+a*x[1], s2+a*x[2], s3+a*x[3]
		s4, s5, s6, s7 = s4+a*x[4], s5+a*x[5], s6+a*x[6], s7+a*x[7]
	}
	dst[0], dst[1], dst[2], dst[3], dst[4], dst[5], dst[6], dst[7] = s0, s1, s2, s3, s4, s5, s6, s7
}

func (m *Transitions) denseMax(best *vector, from *[Width]int32, source []float64, v int) {
	scalars, vectors := m.operands(source, v)
	for l := 0; l < Width; l += 2 {
		top0, top1, at0, at1 := int64(math.MinInt64), int64(math.MinInt64), 0, 0
		for i, a := range scalars {
			x := (*[2]float64)(vectors[i*Width+l:])
			if key := Ordinal(a + x[0]); key > top0 {
				top0, at0 = key, i
			}
			if key := Ordinal(a + x[1]); key > top1 {
				top1, at1 = key, i
			}
		}
		best[l], best[l+1], from[l], from[l+1] = FromOrdinal(top0), FromOrdinal(top1), int32(at0), int32(at1)
	}
}

func (m *Transitions) termRange(v int) (first, end int) {
	if v > 0 {
		first = int(m.ends[v-1])
	}
	return first, int(m.ends[v])
}

// term returns the two halves of term k. Lane l of each is at index l&mask.
func (m *Transitions) term(k int) (first, second []float64, mask int) {
	if m.layout == Row {
		return m.weights[2*k*Width:], m.weights[(2*k+1)*Width:], Width - 1
	}
	return m.weights[2*k:], m.weights[2*k+1:], 0
}

func (m *Transitions) largestExponent(top *vector, source []float64, v int) {
	fill(top[:], math.Inf(-1))
	for k, end := m.termRange(v); k < end; k++ {
		_, exp, mask := m.term(k)
		x := vectorAt(source, Width+int(m.offsets[k]))
		for l := range Width {
			top[l] = larger(top[l], x[l]+exp[l&mask])
		}
	}
}

// sparseSum sets the mantissas of dst, whose exponents largestExponent has set. Each term,
// times share, is also added to counts if there are any.
func (m *Transitions) sparseSum(dst wideVector, source Wide, v int, counts []float64, share *vector) {
	*dst.mant = vector{}
	for k, end := m.termRange(v); k < end; k++ {
		mant, exp, mask := m.term(k)
		x := source.vectorAt(Width + int(m.offsets[k]))
		for l := range Width {
			term := x.mant[l] * mant[l&mask] * Pow2(x.exp[l]+exp[l&mask]-dst.exp[l])
			dst.mant[l] += term
			if len(counts) > 0 {
				counts[k*Width+l] += term * share[l]
			}
		}
	}
}

func (m *Transitions) sparseMax(best *vector, from *[Width]int32, source []float64, v int) {
	fill(best[:], math.Inf(-1))
	*from = [Width]int32{}
	for k, end := m.termRange(v); k < end; k++ {
		weight, state, mask := m.term(k)
		x := vectorAt(source, Width+int(m.offsets[k]))
		for l := range Width {
			if score := x[l] + weight[l&mask]; score > best[l] {
				best[l], from[l] = score, int32(state[l&mask])
			}
		}
	}
}

type wideVector struct{ mant, exp *vector }

func (w Wide) vectorAt(i int) wideVector { return wideVector{vectorAt(w.Mant, i), vectorAt(w.Exp, i)} }

func (w wideVector) setProduct(a, b wideVector) {
	for l := range Width {
		mant, exp := splitNormal(a.mant[l] * b.mant[l])
		w.mant[l], w.exp[l] = mant, a.exp[l]+b.exp[l]+exp
	}
}
