package seg_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"testing"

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
		binary.LittleEndian.PutUint32(file[8:], crc32.ChecksumIEEE(file[12:]))
		if m, err := seg.Load(bytes.NewReader(file)); err == nil {
			const text = "我们今天在学校学习中文。𠮷 a 1998年他们明天去北京看朋友"
			for _, token := range seg.New(m, allOptions).Tokens(text) {
				if token.Text != text[token.Start:token.End] {
					t.Errorf("%+v is not at its offsets", token)
				}
			}
		}
	})
}
