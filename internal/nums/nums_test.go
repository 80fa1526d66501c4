package nums

import "testing"

// Training gives the same bytes in every run only if a sum depends on the values alone.
func TestSumDoesNotDependOnTheAddress(t *testing.T) {
	memory := make([]float64, 16)
	for offset := range 8 {
		values := memory[offset:][:copy(memory[offset:], []float64{1, 0x1p-53, 0x1p-53, 0x1p-53})]
		if got := Sum(values); got != 1 {
			t.Errorf("at offset %d, the sum is 1 + %g", offset, got-1)
		}
	}
}
