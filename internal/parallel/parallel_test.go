package parallel

import (
	"slices"
	"testing"
)

func TestEachJobRunsOnce(t *testing.T) {
	for _, workers := range []int{0, 1, 3, 9} {
		done := make([][]int, max(workers, 1))
		For(5, workers, func(worker, job int) { done[worker] = append(done[worker], job) })
		all := slices.Concat(done...)
		if slices.Sort(all); !slices.Equal(all, []int{0, 1, 2, 3, 4}) {
			t.Errorf("%d workers did %v", workers, done)
		}
	}
}
