package table

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
)

// blockValues is about how many values a block holds, in formats that can be cut anywhere.
const blockValues = 1 << 15

var errNoRows = errors.New("the table has no rows of data")

// A Reader streams a table. Its memory grows with the number of distinct sequences, symbols and
// labels, and not with the number of rows. It is for one goroutine.
type Reader struct {
	source  origin
	file    string
	options Options
	plan    *plan
	wanted  []bool
	totals  bool          // the first column is one in which "Total" stands out
	decimal atomic.Uint32 // the Decimal; workers may see it settle

	symbols, sequences, labels *dictionary
	alphabets                  []*dictionary // see newAlphabets
	orders                     []*timeOrder
	lengths                    []int
	sequenceEnd                int // the row at which the current length runs out
	count                      int // rows so far

	notedBlank, notedKey, notedOrder bool

	several *several // if there is Options.More

	head   *batch
	ahead  chan chan *batch // blocks being converted, in order
	closed chan struct{}
	blocks sync.Pool
	err    error
}

// NewReader reads the start of a table and settles its format and columns. The name of the file
// is only for messages. Errors about the table are of type [*Error].
func NewReader(in io.Reader, file string, o Options) (*Reader, error) {
	r := &Reader{
		file: file, options: o, lengths: o.Lengths, closed: make(chan struct{}),
		symbols: newDictionary(o.Want.Symbols), sequences: newDictionary(nil), labels: newDictionary(nil),
	}
	r.symbols.verbatim, r.sequences.verbatim = o.Want.Verbatim, o.Want.Verbatim
	if err := r.start(in); err != nil {
		return nil, r.locate(err)
	}
	r.alphabets = newAlphabets(r.plan, o.Want)
	if o.More != nil {
		r.several = &several{columns: r.Columns()}
	}
	return r, nil
}

func (r *Reader) start(in io.Reader) (err error) {
	o := &r.options
	if o.Sequence != "" && o.Lengths != nil {
		return errors.New("--sequence and --lengths cannot be combined")
	}
	if o.More != nil && o.Lengths != nil {
		return errors.New("--lengths goes with one file")
	}
	if r.source, err = open(in, o, r.note); err != nil {
		return err
	}
	if width := len(r.source.Names()); width == 0 {
		return errors.New("the table has no columns")
	} else if width > maxColumns {
		return fmt.Errorf("the table has more than %d columns; each step must be a row", maxColumns)
	}
	r.decimal.Store(uint32(cmp.Or(o.Decimal, r.source.decimal)))
	for r.head == nil || r.head.block.Rows == 0 {
		r.head = r.decode(r.source.Next(nil))
		if err := r.head.err; errors.Is(err, io.EOF) {
			return errNoRows
		} else if err != nil && r.head.block.Rows == 0 {
			return err
		}
	}
	head := r.head.block
	if r.plan, err = newPlan(r.source.Names(), head, o, r.note); err != nil {
		// A broken row is the likelier cause, and it cut the sample short.
		return cmp.Or(r.head.err, err)
	}
	p := r.plan
	r.wanted = p.wanted()
	if p.clock != none {
		r.orders = newTimeOrders(&head.Columns[p.clock], head.Rows)
	}
	r.totals = p.observed[0] != 0 && p.label != 0
	for row := range head.Rows - 1 {
		r.totals = r.totals && (row >= profileRows || !isTotals(head.Columns[0].at(row, nil)))
	}
	if p.kind == Numbers {
		r.settleDecimal(head)
	}
	return nil
}

// Kind is Numbers or Symbols.
func (r *Reader) Kind() Kind { return r.plan.kind }

// Width is the number of observed columns.
func (r *Reader) Width() int { return len(r.plan.observed) }

// Columns names the observed columns, so that [Shape.Names] finds them again.
// It is nil if the table has no header and no other columns.
func (r *Reader) Columns() []string {
	if r.several != nil {
		return r.several.columns
	}
	if p := r.plan; p.unnamed && len(p.observed) == len(p.names) && r.options.Columns == nil {
		return nil
	}
	return r.plan.observedNames()
}

// SequenceColumn names what separates the sequences. It is empty if the table is one sequence.
func (r *Reader) SequenceColumn() string {
	if r.lengths != nil {
		return "sequence"
	}
	if r.several != nil && r.plan.sequence == none {
		return "file"
	}
	return r.plan.name(r.plan.sequence)
}

// TimeColumn names the column in Rows.Time, if there is one.
func (r *Reader) TimeColumn() string { return r.plan.name(r.plan.time) }

// ClockColumn names the column in Rows.Clock: the time column, given or guessed.
func (r *Reader) ClockColumn() string { return r.plan.name(r.plan.clock) }

// HasDates tells whether the time column, given or guessed, holds dates or times of day.
func (r *Reader) HasDates() bool { return len(r.orders) > 0 && r.orders[0].dated }

// Symbols is the declared alphabet, or else the symbols so far in order of appearance.
func (r *Reader) Symbols() []string { return r.symbols.words }

// Sequences names the sequences so far, in order of appearance.
func (r *Reader) Sequences() []string {
	if r.several != nil {
		return r.several.sequences
	}
	return r.sequences.words
}

// Labels is the labels so far, in order of appearance.
func (r *Reader) Labels() []string { return r.labels.words }

// ErrorAt places a fault that the caller found. The line is from [Rows.Line], or 0;
// the column counts the observed ones from 0, or is -1.
func (r *Reader) ErrorAt(line, column int, err error) error {
	e := &Error{Line: line, Err: err}
	if column >= 0 {
		e.Column = r.plan.names[r.plan.observed[column]]
	}
	e.File, e.Unit = r.file, cmp.Or(r.source.unit, "line")
	if r.several != nil {
		r.several.place(e)
	}
	return e
}

func (r *Reader) locate(err error) error {
	e, placed := errors.AsType[*Error](err)
	if !placed {
		e = &Error{Err: err}
	}
	e.File, e.Unit = r.file, cmp.Or(r.source.unit, "line")
	return e
}

func (r *Reader) note(text string) {
	if r.options.Note != nil {
		r.options.Note(r.file + ": " + text)
	}
}

// Next returns the next rows, which the caller may keep, or io.EOF.
// All the rows before a bad one are returned before its error.
func (r *Reader) Next() (*Rows, error) {
	for r.err == nil {
		b := r.nextBatch()
		rows, err := r.finish(b)
		r.blocks.Put(b.block)
		if err != nil || r.options.Live && r.count > headRecords {
			r.noteOrder()
		}
		if r.several != nil && rows.Len > 0 {
			r.renumber(rows)
		}
		if r.several != nil && errors.Is(err, io.EOF) {
			err = r.nextFile()
		}
		if err != nil {
			r.end(err)
		}
		if rows.Len > 0 {
			return rows, nil
		}
	}
	return nil, r.err
}

func (r *Reader) noteOrder() {
	if text := disorder(r.orders, r.source.unit, r.plan.name(r.plan.clock), r.SequenceColumn() != ""); text != "" && !r.notedOrder {
		r.notedOrder = true
		r.note(text)
	}
}

func (r *Reader) end(err error) {
	r.Close()
	if errors.Is(err, io.EOF) {
		if err = r.checkLengthsUsed(); r.count == 0 {
			err = errNoRows
		}
		for _, d := range append([]*dictionary{r.symbols, r.labels}, r.alphabets...) {
			if pair := d.lookalikes(); pair != nil {
				r.note(fmt.Sprintf("took %s and %s for different values; spell them alike if they are one", excerpt(pair[0]), excerpt(pair[1])))
			}
		}
	}
	if r.err = io.EOF; err != nil {
		r.err = r.locate(err)
	}
}

// Close stops reading ahead. It is needed only if the table is not read to its end,
// and it does not close the input.
func (r *Reader) Close() {
	if r.err == nil {
		r.err = errors.New("table: the reader is closed")
		close(r.closed)
	}
}

func (r *Reader) nextBatch() *batch {
	if r.head == nil && r.ahead != nil {
		return <-<-r.ahead
	}
	b := r.head
	if b == nil {
		b = r.decode(r.source.Next(r.wanted))
	} else if r.options.Workers > 1 && !r.options.Live && b.err == nil {
		r.ahead = make(chan chan *batch, r.options.Workers)
		go r.readAhead()
	}
	r.head = nil
	r.convert(b)
	return b
}

func (r *Reader) decode(work Decode, err error) *batch {
	block, ok := r.blocks.Get().(*Block)
	if !ok {
		block = new(Block)
	}
	block.reset(len(r.source.Names()))
	if err == nil {
		err = work(block)
	}
	return &batch{block: block, err: err}
}

// readAhead starts work on each block as it is read. The channel's size limits how many at once.
func (r *Reader) readAhead() {
	for {
		work, err := r.source.Next(r.wanted)
		result := make(chan *batch, 1)
		select {
		case r.ahead <- result:
		case <-r.closed:
			return
		}
		go func() {
			b := r.decode(work, err)
			r.convert(b)
			result <- b
		}()
		if err != nil {
			return
		}
	}
}
