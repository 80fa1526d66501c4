package table

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"sync"
)

// Output is a format for results.
type Output uint8

// The formats that a Writer writes.
const (
	CSV Output = iota
	TSV
	JSON      // an array of objects, one on each line; a number that is not finite is null
	JSONLines // the same objects, with no array around them
	NPY       // int64 if every column holds codes, else float64; one column gives one dimension
)

// A Writer prints rows of results, with numbers at full precision.
// It holds nothing back between calls, so it also serves a live pipe.
type Writer struct {
	out     io.Writer
	format  Output
	workers int
	keys    [][]byte // what goes before each cell; nil until the first Write
	dtype   string
	rows    int
	buffers [][]byte
}

// NewWriter returns a writer that formats on up to so many goroutines.
// For NPY, out must also be an io.WriterAt.
func NewWriter(out io.Writer, format Output, workers int) *Writer {
	return &Writer{out: out, format: format, workers: max(1, workers)}
}

// Write prints so many rows, after a header if they are the first.
// Every call must give columns of the same names and kinds.
func (w *Writer) Write(rows int, columns ...Column) error {
	if w.format == NPY {
		columns = slices.DeleteFunc(slices.Clone(columns), func(c Column) bool { return c.carried })
	}
	if w.keys == nil {
		if _, err := w.out.Write(w.header(columns)); err != nil {
			return err
		}
	}
	pieceRows := max(1, blockValues/2/len(columns))
	pieces := (rows + pieceRows - 1) / pieceRows
	workers := min(w.workers, pieces)
	for len(w.buffers) < workers {
		w.buffers = append(w.buffers, nil)
	}
	// Each worker formats every so-manyth piece, and writes it when the turn comes round to it.
	turns := make([]chan struct{}, workers)
	for i := range turns {
		turns[i] = make(chan struct{}, 1)
	}
	var err error // guarded by the turn
	work := func(worker int) {
		for piece, failed := worker, false; piece < pieces; piece += workers {
			if !failed {
				w.buffers[worker] = w.appendRows(w.buffers[worker][:0], columns, piece*pieceRows, min(rows, (piece+1)*pieceRows))
			}
			if piece > 0 {
				<-turns[worker]
			}
			if err == nil {
				_, err = w.out.Write(w.buffers[worker])
			}
			failed = err != nil
			turns[(worker+1)%workers] <- struct{}{}
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	w.rows += rows
	return err
}

// Close ends the table. It does not close the output.
func (w *Writer) Close() (err error) {
	switch {
	case w.format == JSON && w.rows == 0:
		_, err = io.WriteString(w.out, "[]\n")
	case w.format == JSON:
		_, err = io.WriteString(w.out, "]\n")
	case w.format == NPY:
		file, ok := w.out.(io.WriterAt)
		if !ok {
			return errors.New("an array can only be written to a file")
		}
		_, err = file.WriteAt(arrayHeader(w.dtype, w.rows, len(w.keys)), 0)
	}
	return err
}

func (w *Writer) header(columns []Column) (header []byte) {
	w.keys, w.dtype = make([][]byte, len(columns)), "<i8"
	for i, c := range columns {
		name := c.Name
		// A carried column gives way to a result of the same name.
		for c.carried && slices.ContainsFunc(columns, func(other Column) bool { return !other.carried && other.Name == name }) {
			name = "input_" + name
		}
		switch w.format {
		case CSV, TSV:
			if i > 0 {
				w.keys[i] = []byte{",\t"[w.format]}
			}
			header = appendCell(append(header, w.keys[i]...), name)
		case JSON, JSONLines:
			w.keys[i] = append(appendJSON([]byte{"{,"[min(i, 1)]}, name), ':')
		case NPY:
			if c.kind == floatColumn {
				w.dtype = "<f8"
			}
		}
	}
	switch w.format {
	case CSV, TSV:
		return append(header, '\n')
	case NPY:
		return arrayHeader(w.dtype, 0, len(columns))
	}
	return nil
}

func (w *Writer) appendRows(dst []byte, columns []Column, start, end int) []byte {
	if w.format == NPY {
		return appendElements(dst, columns, start, end, w.dtype == "<f8")
	}
	isJSON := w.format == JSON || w.format == JSONLines
	for row := start; row < end; row++ {
		if w.format == JSON {
			// The comma comes first, so that each row is a whole line as soon as it is known.
			dst = append(dst, "[,"[min(w.rows+row, 1)])
		}
		for i := range columns {
			dst = columns[i].appendValue(append(dst, w.keys[i]...), row, isJSON)
		}
		if isJSON {
			dst = append(dst, '}')
		}
		dst = append(dst, '\n')
	}
	return dst
}

func (c *Column) appendValue(dst []byte, row int, isJSON bool) []byte {
	switch {
	case c.kind == floatColumn:
		if x := c.floats[row*c.stride]; x-x == 0 || !isJSON {
			return appendNumber(dst, x)
		}
	case c.kind == textColumn && isJSON:
		return appendJSON(dst, c.text.At(row))
	case c.kind == textColumn:
		return appendCell(dst, c.text.At(row))
	case c.codes[row] == Missing:
	case c.kind == codeColumn:
		return strconv.AppendInt(dst, int64(c.codes[row]), 10)
	case isJSON:
		return appendJSON(dst, c.words[c.codes[row]])
	default:
		return appendCell(dst, c.words[c.codes[row]])
	}
	if isJSON {
		return append(dst, "null"...)
	}
	return append(dst, "NA"...)
}

func appendElements(dst []byte, columns []Column, start, end int, asFloats bool) []byte {
	for row := start; row < end; row++ {
		for i := range columns {
			var bits uint64
			switch c := &columns[i]; {
			case c.kind == floatColumn:
				bits = math.Float64bits(c.floats[row*c.stride])
			case asFloats:
				bits = math.Float64bits(float64(c.codes[row]))
			default:
				bits = uint64(c.codes[row])
			}
			dst = binary.LittleEndian.AppendUint64(dst, bits)
		}
	}
	return dst
}

// needsQuotes has the semicolon too, which is the delimiter of some spreadsheets.
var needsQuotes = [256]bool{',': true, ';': true, '\t': true, '"': true, '\r': true, '\n': true}

func appendCell[T string | []byte](dst []byte, text T) []byte {
	quoted := len(text) == 0 || text[0] == ' ' || text[len(text)-1] == ' '
	for i := 0; i < len(text) && !quoted; i++ {
		quoted = needsQuotes[text[i]]
	}
	if quoted {
		dst = append(dst, '"')
	}
	if needsGuard(text) {
		dst = append(dst, '\'')
	}
	if !quoted {
		return append(dst, text...)
	}
	for i := range len(text) {
		if dst = append(dst, text[i]); text[i] == '"' {
			dst = append(dst, '"')
		}
	}
	return append(dst, '"')
}

func appendJSON[T string | []byte](dst []byte, text T) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == '"' || c == '\\' || c > '~' {
			escaped, _ := json.Marshal(string(text)) // a string always marshals
			return append(dst, escaped...)
		}
	}
	return append(append(append(dst, '"'), text...), '"')
}
