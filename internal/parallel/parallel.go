// Package parallel shares numbered jobs among goroutines.
package parallel

import (
	"sync"
	"sync/atomic"
)

// For does jobs 0 to n-1 on up to so many goroutines, of which the caller's is one.
// Workers are numbered from 0, so that each can keep scratch memory.
func For(n, workers int, do func(worker, job int)) {
	var next atomic.Int64
	work := func(worker int) {
		for job := int(next.Add(1)) - 1; job < n; job = int(next.Add(1)) - 1 {
			do(worker, job)
		}
	}
	var group sync.WaitGroup
	for worker := 1; worker < min(workers, n); worker++ {
		group.Go(func() { work(worker) })
	}
	work(0)
	group.Wait()
}
