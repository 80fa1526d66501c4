package parquet

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// The decoder allocates whatever size a file declares, and recurses as deep as the file nests.
// Running out of memory or stack cannot be recovered from, so both are checked first.
const (
	mostDepth     = 32
	mostWidth     = 1 << 10   // of a value of fixed length
	freePageBytes = 256 << 20 // a larger page must not shrink more than mostRatio times
	mostRatio     = 1000
)

var compact = new(thrift.CompactProtocol)

// checkFooter leaves a missing footer for the decoder to report.
func checkFooter(r io.ReaderAt, size int64) error {
	var tail [8]byte
	if _, err := io.ReadFull(io.NewSectionReader(r, size-8, 8), tail[:]); err != nil {
		return io.ErrUnexpectedEOF
	}
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	if string(tail[4:]) != magic || length > size-8 {
		return nil
	}
	if err := skip(compact.NewReader(bufio.NewReader(io.NewSectionReader(r, size-8-length, length))), thrift.STRUCT, 0); err != nil {
		return fmt.Errorf("its footer: %s", err.Error())
	}
	return nil
}

// checkPages reads the header of each page of a column in one row group.
func checkPages(r *pq.File, chunk *format.ColumnMetaData) error {
	at := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		at = chunk.DictionaryPageOffset
	}
	for end := at + chunk.TotalCompressedSize; at < end; {
		page, length, err := readPageHeader(io.NewSectionReader(r, at, end-at))
		if err != nil {
			return err
		}
		data := io.NewSectionReader(r, at+length, int64(page.CompressedPageSize))
		if at += length + int64(page.CompressedPageSize); page.CompressedPageSize < 0 || at > r.Size() {
			return errors.New("a page runs past the end")
		}
		if size := declaredSize(&page, chunk.Codec, data); size > max(freePageBytes, mostRatio*uint64(data.Size())) {
			return fmt.Errorf("a page of %d bytes would grow to %d MiB", data.Size(), size>>20)
		}
	}
	return nil
}

// declaredSize is the largest buffer that a page asks for.
func declaredSize(page *format.PageHeader, codec format.CompressionCodec, data io.ReaderAt) uint64 {
	const indexBytes = 4
	v2 := &page.DataPageHeaderV2.V
	values := max(page.DataPageHeader.V.NumValues, v2.NumValues, page.DictionaryPageHeader.V.NumValues, 0)
	size := max(uint64(max(page.UncompressedPageSize, 0)), indexBytes*uint64(values))
	if codec == format.Snappy && (!v2.IsCompressed.Valid || v2.IsCompressed.V) { // it begins with a size of its own
		var head [binary.MaxVarintLen64]byte
		n, _ := data.ReadAt(head[:], int64(v2.RepetitionLevelsByteLength)+int64(v2.DefinitionLevelsByteLength)) // it may be shorter
		own, _ := binary.Uvarint(head[:n])
		size = max(size, own)
	}
	return size
}

func readPageHeader(r io.Reader) (page format.PageHeader, length int64, err error) {
	var seen bytes.Buffer
	in := bufio.NewReaderSize(io.TeeReader(r, &seen), 512)
	if err := skip(compact.NewReader(in), thrift.STRUCT, 0); err != nil {
		return page, 0, err
	}
	header := seen.Bytes()[:seen.Len()-in.Buffered()]
	err = thrift.Unmarshal(compact, header, &page)
	return page, int64(len(header)), err
}

// skip passes over a value. It thereby shows that each list and string is as long as it says.
func skip(r thrift.Reader, kind thrift.Type, depth int) (err error) {
	if depth > mostDepth {
		return fmt.Errorf("it is nested more than %d deep", mostDepth)
	}
	switch kind {
	case thrift.TRUE, thrift.FALSE, thrift.I8:
		_, err = r.ReadInt8()
	case thrift.I16, thrift.I32, thrift.I64:
		_, err = r.ReadInt64()
	case thrift.DOUBLE:
		_, err = r.ReadFloat64()
	case thrift.BINARY:
		var length int
		for length, err = r.ReadLength(); err == nil && length > 0; length-- {
			_, err = r.ReadInt8()
		}
	case thrift.LIST:
		var list thrift.List
		for list, err = r.ReadList(); err == nil && list.Size > 0; list.Size-- {
			err = skip(r, list.Type, depth+1)
		}
	case thrift.STRUCT:
		err = skipFields(r, depth+1)
	default:
		err = fmt.Errorf("it has a value of type %d, which Parquet does not use", kind)
	}
	return err
}

func skipFields(r thrift.Reader, depth int) error {
	for {
		field, err := r.ReadField()
		if err != nil || field.Type == thrift.STOP {
			return err
		}
		if field.Type != thrift.TRUE && field.Type != thrift.FALSE { // as a field, these are their own value
			if err := skip(r, field.Type, depth); err != nil {
				return err
			}
		}
	}
}
