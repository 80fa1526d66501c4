package spark

import (
	"errors"
	"fmt"
	"io"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/pack"
)

// Partition is the sequences of one task, in the binary form that Spark caches between iterations.
type Partition struct {
	Data  *hmm.Data
	Names []string // of its sequences
}

var partitionFormat = pack.Format{Kind: "spark task", Version: 1}

// Save writes the partition, with a checksum.
func (p Partition) Save(w io.Writer) error {
	lengths := make([]int64, p.Data.Sequences())
	for i := range lengths {
		from, to := p.Data.Bounds(i)
		lengths[i] = int64(to - from)
	}
	file := partitionFormat.NewWriter()
	file.PutStrings("names", p.Names)
	pack.Put(file, "lengths", lengths)
	pack.Put(file, "columns", []int64{int64(p.Data.Columns())})
	pack.Put(file, "symbols", p.Data.Symbols())
	pack.Put(file, "values", p.Data.Values())
	_, err := file.WriteTo(w)
	return err
}

// LoadPartition reads what Save wrote.
func LoadPartition(r io.Reader) (p Partition, err error) {
	file, err := partitionFormat.Read(r)
	if err != nil {
		return p, err
	}
	var lengths []int
	for _, length := range pack.Get[int64](file, "lengths") {
		lengths = append(lengths, int(length))
	}
	columns, symbols, values := pack.Get[int64](file, "columns"), pack.Get[int32](file, "symbols"), pack.Get[float64](file, "values")
	switch p.Names = file.Strings("names"); {
	case file.Err() != nil || len(columns) != 1 || len(lengths) != len(p.Names) || len(lengths) == 0:
		err = errors.New("a cached partition is damaged")
	case len(symbols) > 0:
		p.Data, err = hmm.Symbols(symbols, lengths...)
	default:
		p.Data, err = hmm.Numbers(values, int(columns[0]), lengths...)
	}
	return p, err
}

// Locate gives an error about the data the name of its sequence, in place of a number.
func (p Partition) Locate(err error) error {
	if e, ok := errors.AsType[*hmm.DataError](err); ok {
		return fmt.Errorf("in sequence %q, at step %d: %w", p.Names[e.Sequence], e.Step+1, e.Err)
	}
	return err
}
