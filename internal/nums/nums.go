// Package nums has the small operations on slices that many packages need.
package nums

import "slices"

// Sum adds from first to last. Gonum's floats.Sum groups its terms by their address, so that equal
// values can round differently from one run to the next.
func Sum[F float32 | float64](values []F) (total F) {
	for _, x := range values {
		total += x
	}
	return total
}

// Normalise divides weights by their sum.
func Normalise[F float32 | float64](weights []F) {
	total := Sum(weights)
	for i := range weights {
		weights[i] /= total
	}
}

// Zeros is a table whose rows lie in one buffer.
func Zeros(rows, columns int) [][]float64 {
	return slices.Collect(slices.Chunk(make([]float64, rows*columns), columns))
}

// UpTo lists the numbers from 0 to n - 1.
func UpTo(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}

// Resize returns a slice of length n, in the memory of s if that is enough. Its contents are arbitrary.
func Resize[S ~[]E, E any](s S, n int) S { return slices.Grow(s[:0], n)[:n] }
