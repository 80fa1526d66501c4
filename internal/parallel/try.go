package parallel

import (
	"cmp"
	"runtime"
)

// Workers is n, or one per core if n is 0.
func Workers(n int) int {
	if n < 1 {
		return runtime.GOMAXPROCS(0)
	}
	return n
}

// Try is [For] with jobs that can fail, and a count of workers as for [Workers]. It returns the
// error of the first job by number, so that the message does not depend on the workers.
func Try(n, workers int, do func(job int) error) error {
	errs := make([]error, n)
	For(n, Workers(workers), func(_, job int) { errs[job] = do(job) })
	return cmp.Or(errs...)
}
