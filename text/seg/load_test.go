package seg_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/gohmm/hmm/internal/testenv"
	"github.com/gohmm/hmm/internal/textfile"
	"github.com/gohmm/hmm/text/seg"
)

// FuzzLoad changes a stored model under a valid checksum. It is then refused, or it cuts somehow.
func FuzzLoad(f *testing.F) {
	var original bytes.Buffer
	must(original.ReadFrom(must(textfile.Open(bytes.NewReader(must(os.ReadFile("testdata/accurate-1.seg.gz"))), ""))))
	for at := 48; at < original.Len(); at += original.Len() / 20 {
		f.Add(uint32(at), []byte{0xff, 0x7f, 0xff, 0xff})
	}
	f.Fuzz(func(t *testing.T, at uint32, change []byte) {
		file := bytes.Clone(original.Bytes())
		copy(file[int(at)%len(file):], change)
		if m, err := seg.Load(bytes.NewReader(testenv.Resealed(file))); err == nil {
			const text = "我们今天在学校学习中文。𠮷 a 1998年他们明天去北京看朋友"
			for _, token := range seg.New(m, allOptions).Tokens(text) {
				if token.Text != text[token.Start:token.End] {
					t.Errorf("%+v is not at its offsets", token)
				}
			}
		}
	})
}
