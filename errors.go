package hmm

import (
	"errors"
	"fmt"
)

// ErrImpossible is the cause of a [DataError] at the first observation that no path explains.
var ErrImpossible = errors.New("the model gives this observation probability 0 after the ones before it")

var errNoData = errors.New("there is no data: make it with Numbers or Symbols")

// DataError is a fault at one observation. Its fields count from 0; its message, from 1.
type DataError struct {
	Sequence, Step int
	Row            int // over all sequences
	Column         int // -1 if no one column is at fault
	Err            error
}

func (e *DataError) Error() string {
	place := fmt.Sprintf("sequence %d, observation %d", e.Sequence+1, e.Step+1)
	if e.Column >= 0 {
		place += fmt.Sprintf(", column %d", e.Column+1)
	}
	return place + ": " + e.Err.Error()
}

// Unwrap returns the cause.
func (e *DataError) Unwrap() error { return e.Err }

func (d *Data) errorAt(row, column int, cause error) error {
	sequence := d.sequenceOf(row)
	from, _ := d.Bounds(sequence)
	return &DataError{Sequence: sequence, Step: row - from, Row: row, Column: column, Err: cause}
}

// ErrorAt returns a *[DataError] about one row. Column is -1 if no one column is at fault.
func (d *Data) ErrorAt(row, column int, cause error) error { return d.errorAt(row, column, cause) }
