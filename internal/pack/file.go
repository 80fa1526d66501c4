package pack

import (
	"fmt"
	"runtime"
	"slices"
	"unsafe"
)

// File is an opened model. Get its sections, then check Err once.
type File struct {
	data    []byte
	entries []entry
	err     error
}

// Err is the first failure of Get or Strings.
func (f *File) Err() error { return f.err }

// Has tells whether there is such a section.
func (f *File) Has(name string) bool { return f.find(name) >= 0 }

func (f *File) find(name string) int {
	wanted := newName(name)
	return slices.IndexFunc(f.entries, func(e entry) bool { return e.Name == wanted })
}

func (f *File) fail(name, how string) {
	if f.err == nil {
		f.err = Damaged(fmt.Sprintf("section %q %s", name, how))
	}
}

// Get returns a section in place, so it must not be changed. After a failure it is nil.
func Get[T any](f *File, name string) []T {
	i := f.find(name)
	if i < 0 {
		f.fail(name, "is missing")
		return nil
	}
	e := f.entries[i]
	if width := uint64(widthOf[T]()); e.Width != width || e.Size%width != 0 {
		f.fail(name, "has elements of the wrong size")
		return nil
	}
	return view[T](f.data[e.Offset:][:e.Size])
}

// Strings returns what PutStrings stored. The text stays in place.
func (f *File) Strings(name string) []string {
	lengths, raw := Get[uint32](f, name+"#"), Get[byte](f, name)
	text := unsafe.String(unsafe.SliceData(raw), len(raw))
	values := make([]string, len(lengths))
	for i, n := range lengths {
		if uint64(n) > uint64(len(text)) {
			f.fail(name, "is too short")
			return nil
		}
		values[i], text = text[:n], text[n:]
	}
	return values
}

// view reads bytes as elements. The linker does not align embedded files, so a processor that
// minds gets a copy.
func view[T any](raw []byte) []T {
	const tolerant = runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64"
	n, first := len(raw)/widthOf[T](), unsafe.Pointer(unsafe.SliceData(raw))
	if n > 0 && (tolerant || uintptr(first)%alignment == 0) {
		return unsafe.Slice((*T)(first), n)
	}
	values := make([]T, n)
	copy(bytesOf(values), raw)
	return values
}
