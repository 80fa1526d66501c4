package hmm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/valid"
)

func isCount(x float64) bool { return x >= 0 && x == math.Trunc(x) }

func checkValue(x float64, domain emit.Domain, alphabet int) error {
	switch {
	case math.IsNaN(x):
		return nil
	case math.Abs(x) > valid.Largest:
		return fmt.Errorf("%v is too large: observations lie between -1e150 and 1e150", x)
	case domain == emit.Count && !isCount(x):
		return fmt.Errorf("%v is not a count: the model takes whole numbers from 0", x)
	case domain == emit.Binary && x != 0 && x != 1:
		return fmt.Errorf("%v is neither 0 nor 1, which is what the model takes", x)
	case domain == emit.Positive && x < 1/valid.Largest:
		return fmt.Errorf("%v is too small: the model takes numbers above 0 (from 1e-150)", x)
	case domain == emit.NonNegative && x < 0:
		return fmt.Errorf("%v is negative: the model takes numbers from 0", x)
	case domain == emit.Symbol && (!isCount(x) || x >= float64(cmp.Or(alphabet, math.MaxInt32))):
		return fmt.Errorf("%v is not a symbol: the model has %d in this column, from 0", x, alphabet)
	}
	return nil
}

func checkShape(in emit.Input, symbols bool, columns int) error {
	if len(in.Columns) == 0 {
		return errors.New("the emission has no columns")
	}
	switch wantsSymbols := in.Columns[0] == emit.Symbol && in.Alphabets == nil; {
	case wantsSymbols && !symbols:
		return errors.New("the model takes symbols, but the data is numbers")
	case symbols && !wantsSymbols:
		return errors.New("the model takes numbers, but the data is symbols")
	case columns != len(in.Columns):
		return fmt.Errorf("the model takes %d columns, but the data has %d", len(in.Columns), columns)
	}
	return nil
}

func unknownSymbol(symbol int32, alphabet int) error {
	return fmt.Errorf("symbol %d is unknown: the model has %d symbols, from 0", symbol, alphabet)
}

// suits tells why a family cannot take the data, if it cannot.
func (d *Data) suits(in emit.Input) error {
	if d == nil || d.ends == nil {
		return errNoData
	}
	if err := checkShape(in, d.symbols != nil, d.columns); err != nil {
		return err
	}
	if in.Symbols > 0 && d.alphabet > in.Symbols {
		row := slices.IndexFunc(d.symbols, func(s int32) bool { return int(s) >= in.Symbols })
		return d.errorAt(row, 0, unknownSymbol(d.symbols[row], in.Symbols))
	}
	for c, domain := range in.Columns {
		if d.symbols != nil || domain == emit.Real || domain == emit.Count && d.counts[c] {
			continue
		}
		if err := d.checkColumn(c, domain, in.Alphabet(c)); err != nil {
			return err
		}
	}
	return nil
}

// A checkedColumn is a column, and a domain that it has been found to lie in.
type checkedColumn struct {
	first                  *float64 // a copy of a Data may hold other values
	rows, column, alphabet int
	domain                 emit.Domain
}

// checkColumn remembers success, since training asks again at each update.
func (d *Data) checkColumn(c int, domain emit.Domain, alphabet int) error {
	key := checkedColumn{&d.values[0], d.Rows(), c, alphabet, domain}
	if _, known := d.checked.Load(key); known {
		return nil
	}
	for row := range d.Rows() {
		if err := checkValue(d.values[row*d.columns+c], domain, alphabet); err != nil {
			return d.errorAt(row, c, err)
		}
	}
	d.checked.Store(key, true)
	return nil
}
