package testenv

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"

	"github.com/gohmm/hmm/internal/pack"
)

// Resealed copies a binary model and mends its checksum, so that a change to it meets the checks
// behind that. Any other file is copied as it is.
func Resealed(file []byte) []byte {
	if file = bytes.Clone(file); len(file) >= pack.HeadSize && bytes.HasPrefix(file, []byte(pack.Magic)) {
		sum := file[len(pack.Magic):]
		binary.LittleEndian.PutUint32(sum, crc32.ChecksumIEEE(sum[4:]))
	}
	return file
}
