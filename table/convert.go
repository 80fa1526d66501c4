package table

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
)

var (
	errNoSequence = errors.New("the cell has no value, so the row belongs to no sequence")
	errTotals     = errors.New("this looks like a row of totals and not an observation; remove it")
)

// A batch is a block on its way to becoming Rows. Whatever needs no other block is done by a
// worker, in convert; the rest is done in order, in finish.
type batch struct {
	block *Block
	rows  *Rows
	err   error // what ends the table after the block

	decimal                    Decimal // as it was known to convert
	symbols, sequences, labels []string
	coded                      []coded
	times                      [][]float64 // under each spelling
	fault                      fault
}

// A fault is the first bad cell of a block.
type fault struct {
	row, column int
	err         error
}

func (b *batch) fail(row, column int, err error) {
	if err != nil && (b.fault.err == nil || row < b.fault.row) {
		b.fault = fault{row, column, err}
	}
}

func (r *Reader) convert(b *batch) {
	p, block := r.plan, b.block
	// A row with no time or id either is a gap in the layout, not a step with nothing observed.
	if len(block.blank) > 0 && len(p.observed) < len(p.names) {
		block.drop(block.blank)
		block.blank = nil
	}
	if rulers := p.rulers(block); rulers != nil {
		block.drop(rulers)
	}
	n := block.Rows
	b.rows, b.fault, b.decimal, b.times = &Rows{Len: n}, fault{}, Decimal(r.decimal.Load()), nil
	if b.coded = nil; n == 0 {
		return
	}
	if p.kind == Symbols {
		b.rows.Symbols, b.symbols = encode(&block.Columns[p.observed[0]], n)
	} else {
		b.rows.Values = make([]float64, n*len(p.observed))
		for k, column := range p.observed {
			if r.isCoded(k) {
				codes, words := encode(&block.Columns[column], n)
				b.coded = append(b.coded, coded{k, codes, words})
				continue
			}
			row, err := readNumbers(b.rows.Values[k:], len(p.observed), &block.Columns[column], n, b.decimal)
			b.fail(row, column, err)
		}
	}
	if p.sequence != none {
		b.rows.Sequence, b.sequences = encode(&block.Columns[p.sequence], n)
	}
	if p.label != none {
		b.rows.Label, b.labels = encode(&block.Columns[p.label], n)
	}
	if p.time != none {
		b.rows.Time = textOf(&block.Columns[p.time], n)
	}
	for _, order := range r.orders {
		b.times = append(b.times, order.times(&block.Columns[p.clock], n))
	}
	if p.timeOfDay != none {
		addTimesOfDay(b.times, &block.Columns[p.timeOfDay], n)
	}
	if r.totals && isTotals(block.Columns[0].at(n-1, nil)) {
		b.fail(n-1, 0, errTotals)
	}
}

// rulers finds the rows that only set sequences apart for the eye, such as "-,," and "---,---,---".
func (p *plan) rulers(b *Block) (rows []int) {
	if p.sequence == none {
		return nil
	}
	names := &b.Columns[p.sequence]
	for row, s := range names.spans {
		if s.start == s.end || names.text[s.start] != '-' {
			continue
		}
		holdsMore := func(column int) bool {
			return column != none && (b.Columns[column].Numbers != nil || len(bytes.Trim(b.Columns[column].at(row, nil), "-")) > 0)
		}
		if !slices.ContainsFunc([]int{p.sequence, p.time, p.clock, p.label}, holdsMore) && !slices.ContainsFunc(p.observed, holdsMore) {
			rows = append(rows, row)
		}
	}
	return rows
}

func isTotals(cell []byte) bool {
	return slices.Contains([]string{"total", "totals", "total:", "grand total", "sum", "summe", "合计", "总计"}, fold(string(cell)))
}

// readNumbers fills every stride-th value of dst. It returns the row of a fault.
func readNumbers(dst []float64, stride int, cells *Cells, rows int, mark Decimal) (int, error) {
	if cells.Numbers != nil {
		for row, x := range cells.Numbers[:rows] {
			if math.IsInf(x, 0) {
				return row, whyNotNumber(cells.at(row, nil), mark)
			}
			dst[row*stride] = x
		}
		return 0, nil
	}
	for row, s := range cells.spans[:rows] {
		cell := cells.text[s.start:s.end]
		x, ok := parsePlain(cell, mark)
		if !ok {
			if isMissingNumber(cell) {
				x = math.NaN()
			} else if x, ok = parseNumber(cell, mark); !ok {
				return row, whyNotNumber(cell, mark)
			}
		}
		dst[row*stride] = x
	}
	return 0, nil
}

// finish returns the rows before a block's first fault, and the fault.
func (r *Reader) finish(b *batch) (*Rows, error) {
	if b.fault.err != nil && b.decimal == GuessDecimal && r.settleDecimal(b.block) {
		r.convert(b)
	}
	p, rows := r.plan, b.rows
	if rows.lines = b.block.lines; len(rows.lines) == 0 {
		rows.lines.add(0, r.count+1)
	}
	r.finishCoded(b)
	row, err := recode(rows.Symbols, b.symbols, r.symbols.symbol)
	b.fail(row, p.observed[0], err)
	row, err = recode(rows.Sequence, b.sequences, r.sequences.sequence)
	b.fail(row, p.sequence, err)
	row, err = recode(rows.Label, b.labels, r.labels.symbol)
	b.fail(row, p.label, err)
	if r.lengths != nil {
		row, err = r.applyLengths(rows)
		b.fail(row, none, err)
	}
	if f := b.fault; f.err != nil {
		if r.count+f.row == 0 && r.source.unit == "line" && b.block.isWords(0, p.observed) {
			f.err = fmt.Errorf("%w; if this row holds names or units, remove it, or see --skip and --header", f.err)
		}
		b.err = &Error{Line: rows.Line(f.row), Column: p.name(f.column), Err: f.err}
		rows = rows.Slice(0, f.row)
	}
	for i, times := range b.times {
		r.orders[i].check(times[:rows.Len], rows)
	}
	if r.options.Clock && len(b.times) > 0 {
		rows.Clock = slices.Clone(b.times[bestOrder(r.orders)][:rows.Len])
	}
	r.count += rows.Len
	r.noteOddities(b.block, rows)
	return rows, b.err
}

func (r *Reader) noteOddities(b *Block, rows *Rows) {
	if len(b.blank) > 0 && !r.notedBlank {
		r.notedBlank = true
		r.note(fmt.Sprintf("took the blank line %d, and any later one, for a missing value", rows.Line(b.blank[0])))
	}
	if b.blankTail > 0 && len(r.plan.observed) == len(r.plan.names) {
		r.note(fmt.Sprintf("left out the empty rows at the end, from line %d; write NA for a missing value there", b.blankTail))
	}
	if b.strayKey != "" && !r.notedKey && r.options.Columns == nil && r.options.Want.Names == nil {
		r.notedKey = true
		r.note(fmt.Sprintf("left out the key %s, which the first rows do not have", excerpt(b.strayKey)))
	}
}

// settleDecimal fixes the decimal mark, if it is still open, from the first block that has one.
func (r *Reader) settleDecimal(b *Block) bool {
	if Decimal(r.decimal.Load()) == GuessDecimal {
		columns := slices.Clone(r.plan.observed)
		for i, profile := range r.plan.profiles {
			if profile.role == roleNumbers && !slices.Contains(r.plan.observed, i) {
				columns = append(columns, i)
			}
		}
		r.decimal.Store(uint32(guessDecimal(b, columns, r.source.semicolons)))
	}
	return Decimal(r.decimal.Load()) != GuessDecimal
}
