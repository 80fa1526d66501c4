package table

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
)

const npyMagic = "\x93NUMPY"

var errShortArray = errors.New("the array is shorter than its header says")

// array is the Source for a NumPy array of one or two dimensions.
type array struct {
	in         io.Reader
	names      []string
	rows, done int
	size       int // bytes in an element
	element    func([]byte) float64
	byColumn   []byte // the whole of an array in Fortran order, which cannot be streamed
}

func openArray(in *bufio.Reader) (Source, error) {
	header, err := readArrayHeader(in)
	if err != nil {
		return nil, fmt.Errorf("the .npy header is damaged: %s", err.Error())
	}
	shape := header.Descr.Shape
	if len(shape) == 1 {
		shape = append(shape, 1)
	}
	if len(shape) != 2 || shape[0] < 0 || int64(shape[0]) > 1<<40 || shape[1] < 1 || shape[1] > maxColumns {
		return nil, fmt.Errorf("the array has shape %v; it must be (steps) or (steps, columns), with --lengths for several sequences", header.Descr.Shape)
	}
	a := &array{in: in, rows: shape[0], names: make([]string, shape[1])}
	dtype := strings.Trim(header.Descr.Type, `'"`)
	if a.size, a.element = elementReader(dtype); a.element == nil {
		return nil, fmt.Errorf("the array has dtype %s; convert it with astype(float) or astype(int)", excerpt(dtype))
	}
	if header.Descr.Fortran {
		size := int64(a.rows) * int64(len(a.names)*a.size)
		if a.byColumn, err = io.ReadAll(io.LimitReader(in, size)); err != nil {
			return nil, err
		}
		if int64(len(a.byColumn)) < size {
			return nil, errShortArray
		}
	}
	return a, nil
}

func readArrayHeader(in *bufio.Reader) (header npy.Header, err error) {
	// From version 2 the header's length has four bytes, and npyio allocates whatever they say.
	if head, err := in.Peek(12); err == nil && head[6] > 1 && binary.LittleEndian.Uint32(head[8:]) > math.MaxUint16 {
		return header, errors.New("it is longer than 64 KiB")
	}
	// npyio indexes past the end of a malformed header.
	defer func() {
		if recover() != nil {
			err = npy.ErrInvalidNumPyFormat
		}
	}()
	r, err := npy.NewReader(in)
	if err != nil {
		return header, err
	}
	return r.Header, nil
}

// elementReader decodes a dtype such as <f8. npyio can only read an array whole.
func elementReader(dtype string) (size int, read func([]byte) float64) {
	if len(dtype) != 3 {
		return 0, nil
	}
	var order binary.ByteOrder = binary.LittleEndian
	if dtype[0] == '>' {
		order = binary.BigEndian
	}
	return int(dtype[2] - '0'), map[string]func([]byte) float64{
		"f8": func(b []byte) float64 { return math.Float64frombits(order.Uint64(b)) },
		"f4": func(b []byte) float64 { return float64(math.Float32frombits(order.Uint32(b))) },
		"i8": func(b []byte) float64 { return float64(int64(order.Uint64(b))) },
		"i4": func(b []byte) float64 { return float64(int32(order.Uint32(b))) },
		"i2": func(b []byte) float64 { return float64(int16(order.Uint16(b))) },
		"i1": func(b []byte) float64 { return float64(int8(b[0])) },
		"u8": func(b []byte) float64 { return float64(order.Uint64(b)) },
		"u4": func(b []byte) float64 { return float64(order.Uint32(b)) },
		"u2": func(b []byte) float64 { return float64(order.Uint16(b)) },
		"u1": func(b []byte) float64 { return float64(b[0]) },
		"b1": func(b []byte) float64 { return float64(b[0]) },
	}[dtype[1:]]
}

func (a *array) Names() []string { return a.names }

func (a *array) Next(wanted []bool) (Decode, error) {
	width := len(a.names)
	rows := min(a.rows-a.done, max(blockValues/width, 2*leastCounted))
	if rows == 0 {
		return nil, io.EOF
	}
	var data []byte
	rowStep, columnStep := width*a.size, a.size
	if a.byColumn != nil {
		data, rowStep, columnStep = a.byColumn[a.done*a.size:], a.size, a.rows*a.size
	} else {
		data = make([]byte, rows*rowStep)
		if _, err := io.ReadFull(a.in, data); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, errShortArray
		} else if err != nil {
			return nil, err
		}
	}
	a.done += rows
	return func(b *Block) error {
		for column := range b.Columns {
			if wanted != nil && !wanted[column] {
				continue
			}
			numbers := make([]float64, rows)
			for row := range numbers {
				numbers[row] = a.element(data[row*rowStep+column*columnStep:])
			}
			b.Columns[column].Numbers = numbers
		}
		b.Rows = rows
		return nil
	}, nil
}

// arrayHeader is of one length for every shape, so that it can be rewritten when the rows are counted.
func arrayHeader(dtype string, rows, columns int) []byte {
	const textBytes = 118 // with the ten before it, a multiple of 64, as the format asks
	shape := fmt.Sprintf("(%d, %d)", rows, columns)
	if columns == 1 {
		shape = fmt.Sprintf("(%d,)", rows)
	}
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': %s, }", dtype, shape)
	return fmt.Appendf(nil, "%s\x01\x00%c\x00%-*s\n", npyMagic, textBytes, textBytes-1, text)
}
