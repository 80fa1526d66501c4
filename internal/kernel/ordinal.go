package kernel

import "math"

// Ordinal maps numbers to integers in the same order. The compiler picks between integers
// without a branch, which in an arg max is often mispredicted.
func Ordinal(x float64) int64 { return flipNegative(int64(math.Float64bits(x))) }

// FromOrdinal undoes Ordinal.
func FromOrdinal(key int64) float64 { return math.Float64frombits(uint64(flipNegative(key))) }

func flipNegative(bits int64) int64 { return bits ^ int64(uint64(bits>>63)>>1) }
