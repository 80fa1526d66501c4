//go:build unix && amd64 && !purego

package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// trial is one run of one path. Its slices lie against pages that fault when touched, and
// it records them so that two paths can be compared on everything they could have written.
type trial struct {
	*rand.Rand
	t        *testing.T
	size     int
	atEnd    bool // which end of each slice touches the guard page
	mappings [][]byte
	floats   [][]float64
	ints     [][]int32
}

func guarded[T int32 | float64](r *trial, values []T) []T {
	if len(values) == 0 {
		return nil
	}
	page, size := os.Getpagesize(), len(values)*int(unsafe.Sizeof(values[0]))
	usable := (size + page - 1) / page * page
	memory, err := unix.Mmap(-1, 0, usable+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err == nil {
		err = unix.Mprotect(memory[page:page+usable], unix.PROT_READ|unix.PROT_WRITE)
	}
	if err != nil {
		r.t.Fatal(err)
	}
	r.mappings = append(r.mappings, memory)
	start := page
	if r.atEnd {
		start += usable - size
	}
	placed := unsafe.Slice((*T)(unsafe.Pointer(&memory[start])), len(values))
	copy(placed, values)
	return placed
}

func (r *trial) numbers(n int, draw func() float64) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = draw()
	}
	r.floats = append(r.floats, guarded(r, x))
	return r.floats[len(r.floats)-1]
}

func (r *trial) integers(n int, draw func() int32) []int32 {
	x := make([]int32, n)
	for i := range x {
		x[i] = draw()
	}
	r.ints = append(r.ints, guarded(r, x))
	return r.ints[len(r.ints)-1]
}

func (r *trial) matrix(rows, cols int, draw func() float64) Matrix {
	stride := cols + r.IntN(3)
	return Matrix{r.numbers((rows-1)*stride+cols, draw), rows, cols, stride}
}

func (r *trial) release() {
	for _, memory := range r.mappings {
		if err := unix.Munmap(memory); err != nil {
			r.t.Error(err)
		}
	}
}

// sometimes replaces one draw in five by a special value.
func (r *trial) sometimes(special float64, draw func() float64) func() float64 {
	return func() float64 {
		if r.IntN(5) == 0 {
			return special
		}
		return draw()
	}
}

// againstTwin runs call on every path, with the same random input, for each size from 1 to 70.
func againstTwin(t *testing.T, call func(r *trial)) {
	paths := supported()
	if len(paths) == 1 {
		t.Skip("skipped: no vector path is on")
	}
	defer func(best path) { active = best }(active)
	run := func(p *path, size int, atEnd bool) *trial {
		active = *p
		r := &trial{Rand: rand.New(rand.NewPCG(1, uint64(size))), t: t, size: size, atEnd: atEnd}
		call(r)
		return r
	}
	for size := 1; size <= 70; size++ {
		want := run(&plainGo, size, false)
		for _, p := range paths[:len(paths)-1] {
			for _, atEnd := range []bool{false, true} {
				got := run(p, size, atEnd)
				if err := got.differs(want); err != nil {
					t.Fatalf("%s, size %d: %v", p.name, size, err)
				}
				got.release()
			}
		}
		want.release()
	}
}

func (r *trial) differs(want *trial) error {
	for s, slice := range r.floats {
		for i, x := range slice {
			// Fused multiply-adds and other orders of summation move the last few digits.
			y := want.floats[s][i]
			if x != y && !(math.Abs(x-y) <= 1e-12*math.Max(1, math.Abs(y)) && !math.IsInf(y, 0)) {
				return fmt.Errorf("slice %d, index %d: got %v, want %v", s, i, x, y)
			}
		}
	}
	for s, slice := range r.ints {
		for i, x := range slice {
			if y := want.ints[s][i]; x != y {
				return fmt.Errorf("integer slice %d, index %d: got %v, want %v", s, i, x, y)
			}
		}
	}
	return nil
}
