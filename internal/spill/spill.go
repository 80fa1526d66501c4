// Package spill keeps arrays that are as long as the data in temporary files, once they would not
// fit in memory. They are mapped, so that the code which uses them is the same either way.
//
// Memory belongs to the whole process, and so does the policy. Until [Enable] is called, which only
// the program does, everything is on the heap.
package spill

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"
)

var (
	budget func() int64
	fail   func(error)
	held   atomic.Int64 // bytes that were given out from the heap
)

// Enable spills what does not fit in a budget of bytes, which is asked for only if the data is large.
// Like running out of memory, running out of disk can happen anywhere, so failed must not return.
func Enable(bytes func() int64, failed func(error)) {
	budget, fail = sync.OnceValue(bytes), failed
	held.Store(0)
}

// fits takes so many bytes from the heap's share, if they are left. The rest of the budget is for
// copies, garbage, the pages that are mapped in, and the trellis.
func fits(bytes int) bool {
	const always, share = 1 << 20, 8
	if total := held.Add(int64(bytes)); budget == nil || !canMap || total <= always || total <= budget()/share {
		return true
	}
	held.Add(-int64(bytes))
	return false
}

// Workers lowers a number of workers that need so many bytes each, until they fit in their share of the budget.
func Workers(wanted, bytes int) int {
	const always, share = 32 << 20, 3
	if budget == nil || int64(wanted)*int64(bytes) <= always {
		return wanted
	}
	return int(max(min(budget()/share/int64(bytes), int64(wanted)), 1))
}

func check(err error) {
	if err != nil {
		fail(fmt.Errorf("the data does not fit in memory, and the folder for temporary files failed: %w; set TMPDIR to another, or raise --memory", err))
	}
}

func bytesOf[T any](values []T) []byte {
	var one T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(one)))
}

// passing is the size up to which Make does not keep count. A stream makes such arrays without end, and drops them.
const passing = 2 << 20

// Make is make, for a T that holds no pointers.
func Make[T any](n int) []T {
	if size := n * int(unsafe.Sizeof(*new(T))); size <= passing || fits(size) {
		return make([]T, n)
	}
	return makeOnDisk[T](n)
}

// MakeDirty is Make for an array that will be overwritten in full. It starts with any contents, which
// spares one goroutine from clearing what all the others wait for: a sixth of the time of smoothing.
func MakeDirty[T any](n int) []T {
	const worthwhile = 64 << 10
	size := n * int(unsafe.Sizeof(*new(T)))
	if size < worthwhile {
		return Make[T](n)
	}
	if size > passing && !fits(size) {
		return makeOnDisk[T](n)
	}
	var room strings.Builder // the standard library's one way to get memory that is not cleared
	room.Grow(size)
	room.WriteByte(0)
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.StringData(room.String()))), n)
}

// makeOnDisk writes the zeros, to claim the room now. A full disk under a mapped page would be a crash.
func makeOnDisk[T any](n int) []T {
	var one T
	var p Pile[T]
	p.moveToDisk()
	for zeros := make([]T, 1<<20/unsafe.Sizeof(one)); p.length < n; {
		p.Append(zeros[:min(len(zeros), n-p.length)])
	}
	return p.Slice()
}

// Free gives back what Make returned, which must not be used again.
func Free[T any](values []T) {
	if raw := bytesOf(values); len(raw) > passing && !unmap(raw) {
		held.Add(-int64(len(raw)))
	}
}

// Pile gathers an array whose length is not known in advance. T holds no pointers.
type Pile[T any] struct {
	length int
	parts  [][]T
	file   *os.File
	writer *bufio.Writer
}

// Len is the number of values so far.
func (p *Pile[T]) Len() int { return p.length }

// Append adds values, which it may keep.
func (p *Pile[T]) Append(values []T) {
	const few = 1024 // are copied, since they could hold on to a large block
	if p.length += len(values); p.file == nil && !fits(len(bytesOf(values))) {
		p.moveToDisk()
	}
	switch last := len(p.parts) - 1; {
	case p.file != nil:
		_, err := p.writer.Write(bytesOf(values))
		check(err)
	case len(values) >= few:
		p.parts = append(p.parts, slices.Clip(values))
	case last >= 0 && len(p.parts[last]) < few:
		p.parts[last] = append(p.parts[last], values...)
	case len(values) > 0:
		p.parts = append(p.parts, slices.Clone(values))
	}
}

func (p *Pile[T]) moveToDisk() {
	var err error
	p.file, err = os.CreateTemp("", "hmm-")
	check(err)
	check(os.Remove(p.file.Name())) // it lasts while it is open or mapped, however the program ends
	p.writer = bufio.NewWriterSize(p.file, 64<<10)
	for _, part := range p.parts {
		_, err := p.writer.Write(bytesOf(part))
		check(err)
		held.Add(-int64(len(bytesOf(part))))
	}
	p.parts = nil
}

// Slice returns all the values, or nil if there are none, and leaves the Pile empty.
func (p *Pile[T]) Slice() []T {
	defer func() { *p = Pile[T]{} }()
	if p.file == nil || p.length == 0 {
		return slices.Concat(p.parts...)
	}
	var one T
	check(p.writer.Flush())
	mapped, err := mapFile(p.file, p.length*int(unsafe.Sizeof(one)))
	check(err)
	check(p.file.Close())
	return unsafe.Slice((*T)(unsafe.Pointer(&mapped[0])), p.length)
}
