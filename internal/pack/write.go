package pack

import (
	"io"
	"strings"
)

// Writer gathers the sections of a file.
type Writer struct {
	format   Format
	entries  []entry
	sections [][]byte
}

// NewWriter starts a file.
func (f Format) NewWriter() *Writer { return &Writer{format: f} }

// Put adds a section, which must not change until it is written. Its name has at most 24 bytes.
// T is a fixed-size number, or an array or struct of them without padding.
func Put[T any](w *Writer, name string, values []T) {
	raw := bytesOf(values)
	w.entries = append(w.entries, entry{Name: newName(name), Size: uint64(len(raw)), Width: uint64(widthOf[T]())})
	w.sections = append(w.sections, raw)
}

// PutStrings adds a list of strings, under a name of at most 23 bytes.
func (w *Writer) PutStrings(name string, values []string) {
	lengths := make([]uint32, len(values))
	for i, value := range values {
		lengths[i] = uint32(len(value))
	}
	Put(w, name+"#", lengths)
	Put(w, name, []byte(strings.Join(values, "")))
}

// WriteTo writes the file. The same sections give the same bytes.
func (w *Writer) WriteTo(to io.Writer) (int64, error) {
	if err := checkByteOrder(); err != nil {
		return 0, err
	}
	size := uint64(headerSize + entrySize*len(w.entries))
	for i := range w.entries {
		w.entries[i].Offset = size
		size += (w.entries[i].Size + alignment - 1) / alignment * alignment
	}
	head := []header{{
		Magic: [8]byte([]byte(Magic)), Version: w.format.Version, Kind: newName(w.format.Kind),
		Size: size, Sections: uint64(len(w.entries)),
	}}
	file := make([]byte, size)
	copy(file, bytesOf(head))
	copy(file[headerSize:], bytesOf(w.entries))
	for i, section := range w.sections {
		copy(file[w.entries[i].Offset:], section)
	}
	head[0].Checksum = checksum(file)
	copy(file, bytesOf(head))
	n, err := to.Write(file)
	return int64(n), err
}
