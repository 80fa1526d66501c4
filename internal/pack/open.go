package pack

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unsafe"
)

// ErrDamaged is the cause of every error about a file that is not as it was written.
var ErrDamaged = errors.New("the model file is damaged")

// Damaged makes such an error, for a section that makes no sense to its reader.
func Damaged(what string) error { return &DamageError{what} }

// DamageError says what is wrong, for a reader whose files are not models.
type DamageError struct{ What string }

func (e *DamageError) Error() string { return ErrDamaged.Error() + ": " + e.What }
func (e *DamageError) Unwrap() error { return ErrDamaged }

// VersionError says that a file has another format than the one that is read.
type VersionError struct{ Found, Read int64 }

func (e *VersionError) Error() string {
	remedy := "train it again"
	if e.Found > e.Read {
		remedy = "upgrade the program"
	}
	return fmt.Sprintf("the model has format %d, and this program reads format %d; %s", e.Found, e.Read, remedy)
}

// KindError says that a model belongs to another command.
type KindError struct{ Kind string }

func (e *KindError) Error() string { return fmt.Sprintf("this is a model for %q", "hmm "+e.Kind) }

// HeadSize is how many bytes Identify needs.
const HeadSize = headerSize

// Identify returns a *KindError if head is the start of a binary model or of a profile, and otherwise nil.
func Identify(head []byte) error {
	if bytes.HasPrefix(head, []byte("HMMER")) { // the one kind whose format is another program's
		return &KindError{Kind: "profile"}
	}
	if len(head) < headerSize || !bytes.HasPrefix(head, []byte(Magic)) {
		return nil
	}
	return &KindError{view[header](head[:headerSize])[0].Kind.String()}
}

// Read takes in a whole file and opens it. What is not a model is refused from its first bytes.
func (f Format) Read(r io.Reader) (*File, error) {
	const enoughToTell = 4096
	data := new(bytes.Buffer)
	if _, err := data.ReadFrom(io.LimitReader(r, enoughToTell)); err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(data.Bytes(), []byte(Magic)) {
		return nil, f.foreign(data.Bytes())
	}
	// Doubling would touch several times the memory. The header's size is believed in steps, as the bytes arrive.
	const trust = 64
	for room := enoughToTell; data.Len() == room; {
		declared := view[header](data.Bytes()[:headerSize])[0].Size
		if declared <= uint64(room) {
			break
		}
		room = int(min(declared, trust*uint64(room)))
		data = bytes.NewBuffer(append(make([]byte, 0, room+bytes.MinRead), data.Bytes()...))
		if _, err := data.ReadFrom(io.LimitReader(r, int64(room-data.Len()))); err != nil {
			return nil, err
		}
	}
	if _, err := data.ReadFrom(r); err != nil {
		return nil, err
	}
	return f.Open(data.Bytes())
}

// Open checks a file and keeps it. It must not change afterwards.
func (f Format) Open(data []byte) (*File, error) { return f.open(data, true) }

// Embedded opens a file that is part of the program. It skips the checksum, so that only the pages
// in use are ever loaded; a test should Open the same file.
func (f Format) Embedded(data string) (*File, error) {
	return f.open(unsafe.Slice(unsafe.StringData(data), len(data)), false)
}

func (f Format) open(data []byte, verify bool) (*File, error) {
	if err := checkByteOrder(); err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(data, []byte(Magic)) {
		return nil, f.foreign(data)
	}
	if len(data) < headerSize {
		return nil, Damaged("it is cut short")
	}
	head, size := view[header](data[:headerSize])[0], uint64(len(data))
	switch {
	case size != head.Size:
		return nil, Damaged(fmt.Sprintf("it has %d bytes instead of %d", size, head.Size))
	case verify && checksum(data) != head.Checksum:
		return nil, Damaged("its checksum is wrong")
	case head.Kind.String() != f.Kind:
		return nil, Identify(data)
	case head.Version != f.Version:
		return nil, &VersionError{int64(head.Version), int64(f.Version)}
	case head.Sections > size/uint64(entrySize) || headerSize+int(head.Sections)*entrySize > len(data):
		return nil, Damaged("its list of sections is too long")
	}
	file := &File{data: data, entries: view[entry](data[headerSize:][:int(head.Sections)*entrySize])}
	for _, e := range file.entries {
		if e.Offset > size || e.Size > size-e.Offset {
			return nil, Damaged(fmt.Sprintf("section %q lies outside it", e.Name))
		}
	}
	return file, nil
}

// foreign says what a file without the magic number seems to be.
func (f Format) foreign(head []byte) error {
	switch text := bytes.TrimLeft(head, "\ufeff \t\r\n"); {
	case len(head) == 0:
		return errors.New("the file is empty")
	case bytes.Contains(head[:min(len(head), len(Magic))], []byte("HMM\n")), bytes.HasPrefix(head, []byte(Magic[:4])):
		return Damaged("it is cut short, or was copied as text")
	case bytes.HasPrefix(text, []byte("{")):
		if kind := jsonKind(text); kind != "" && kind != f.Kind {
			return &KindError{kind}
		}
		return fmt.Errorf(`this is JSON, not a model for "hmm %s"; a model from "hmm fit" goes with "hmm decode"`, f.Kind)
	}
	return fmt.Errorf(`this is not a model for "hmm %s"`, f.Kind)
}

// KindOf gives the kind that the start of a binary model or a JSON one names, if any.
func KindOf(model []byte) string {
	if binary, ok := errors.AsType[*KindError](Identify(model)); ok {
		return binary.Kind
	}
	return jsonKind(bytes.TrimPrefix(model, []byte("\ufeff")))
}

// jsonKind finds the key "kind" of an object that may be cut short.
func jsonKind(text []byte) (kind string) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	_, err := decoder.Token()
	for err == nil && kind == "" {
		var key json.Token
		if key, err = decoder.Token(); key == "kind" {
			err = decoder.Decode(&kind)
		} else if err == nil {
			err = decoder.Decode(new(json.RawMessage))
		}
	}
	return kind
}
