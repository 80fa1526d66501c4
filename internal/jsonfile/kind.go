package jsonfile

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"github.com/gohmm/hmm/internal/pack"
)

// Header begins the JSON model of an application. Embed it in the struct of the file.
type Header struct {
	Kind   string `json:"kind"` // the command that reads it
	Format int    `json:"format"`
}

// Load reads a model that must have the given header. That of another command gives a *pack.KindError.
func Load[T any](r io.Reader, want Header) (file T, err error) {
	in := bufio.NewReader(r)
	head, _ := in.Peek(pack.HeadSize) // Read reports any fault in reading
	if err := pack.Identify(head); err != nil {
		return file, err
	}
	text, err := Read(in)
	if err != nil {
		return file, err
	}
	var got Header
	switch err := json.Unmarshal(text, &got); {
	case got.Kind == "":
		return file, fmt.Errorf(`this is not a model for "hmm %s"; a model from "hmm fit" goes with "hmm decode"`, want.Kind)
	case got.Kind != want.Kind:
		return file, &pack.KindError{Kind: got.Kind}
	case err == nil && got.Format != want.Format:
		return file, &pack.VersionError{Found: int64(got.Format), Read: int64(want.Format)}
	}
	return Decode[T](text)
}

// Save writes a model, laid out by [Format].
func Save[T any](w io.Writer, file T) error {
	compact, err := Encode(file)
	if err == nil {
		_, err = w.Write(Format(compact))
	}
	return err
}
