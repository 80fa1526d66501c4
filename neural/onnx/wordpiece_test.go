package onnx

import (
	"slices"
	"strings"
	"testing"
)

func FuzzWordPieces(f *testing.F) {
	f.Add("[UNK]\n[CLS]\n[SEP]\nun\n##able\n\n##\n中", "Unáble, 中\u200d\xff")
	f.Fuzz(func(t *testing.T, file, word string) {
		vocabulary := strings.Split(file, "\n")
		pieces, err := newWordPieces(vocabulary)
		if err != nil {
			return
		}
		if ids := pieces.split(word); len(ids) == 0 || slices.Min(ids) < 0 || slices.Max(ids) >= len(vocabulary) {
			t.Errorf("%q gives %v", word, ids)
		}
	})
}
