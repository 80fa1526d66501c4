// Package pack is the container of binary application models: named sections of numbers that are
// used where they lie, without parsing.
//
// A file is a [header], an [entry] for each section, and the sections, each at a multiple of 8
// bytes. Everything is little-endian. The checksum catches damage; whoever reads a section must
// still check the lengths and indexes that it relies on.
package pack

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"unsafe"
)

// Magic begins every file. Like PNG's, it does not survive being treated as text.
const Magic = "\x89HMM\r\n\x1a\n"

const (
	alignment  = 8
	headerSize = int(unsafe.Sizeof(header{}))
	entrySize  = int(unsafe.Sizeof(entry{}))
	summedFrom = int(unsafe.Offsetof(header{}.Version))
)

// Format is one application's layout of sections.
type Format struct {
	Kind    string // the command that reads it: "tag" for "hmm tag"
	Version uint32 // from 1; only this one is read, so a reader of several tries each
}

type header struct {
	Magic    [8]byte
	Checksum uint32 // CRC-32 (IEEE) of all that follows it
	Version  uint32
	Kind     name
	Size     uint64 // of the file
	Sections uint64
}

type entry struct {
	Name                name
	Offset, Size, Width uint64 // in bytes; Width is that of one element
}

// name is padded with zeros.
type name [24]byte

func newName(text string) (n name) {
	if copy(n[:], text) < len(text) {
		panic("pack: the name " + text + " is too long")
	}
	return n
}

func (n name) String() string { return string(bytes.TrimRight(n[:], "\x00")) }

func checksum(file []byte) uint32 { return crc32.ChecksumIEEE(file[summedFrom:]) }

func checkByteOrder() error {
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		return errors.New("binary models need a little-endian processor")
	}
	return nil
}

// widthOf is the size of an element, which must be numbers alone, with no padding between them.
func widthOf[T any]() int {
	var element T
	width := int(unsafe.Sizeof(element))
	if binary.Size(element) != width {
		panic("pack: an element must be made of fixed-size numbers, without padding")
	}
	return width
}

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*widthOf[T]())
}
