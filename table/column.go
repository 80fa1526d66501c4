package table

// A Column is one named column of results.
type Column struct {
	Name string

	kind    columnKind
	floats  []float64
	stride  int
	codes   []int32
	words   []string
	text    Text
	carried bool
}

type columnKind uint8

const (
	floatColumn columnKind = iota
	codeColumn
	wordColumn
	textColumn
)

// Floats makes a column for each name, from values that come row by row.
func Floats(values []float64, names ...string) []Column {
	columns := make([]Column, len(names))
	for i, name := range names {
		columns[i] = Column{Name: name, floats: values[min(i, len(values)):], stride: len(names)}
	}
	return columns
}

// Codes makes a column of the words that some codes stand for, or of the codes themselves if
// words is nil. An array always holds the codes.
func Codes(name string, codes []int32, words []string) Column {
	if words == nil {
		return Column{Name: name, kind: codeColumn, codes: codes}
	}
	return Column{Name: name, kind: wordColumn, codes: codes, words: words}
}

// Carried returns the sequence and time columns of some rows, if the table has them, to go
// before the results. An array leaves them out.
func (r *Reader) Carried(rows *Rows) []Column {
	columns := r.CarriedSequence(rows.Sequence)
	if name := r.TimeColumn(); name != "" {
		columns = append(columns, Column{Name: name, kind: textColumn, text: rows.Time, carried: true})
	}
	return columns
}

// CarriedSequence is like Carried, for results that have a row for each of the given sequences.
func (r *Reader) CarriedSequence(sequences []int32) []Column {
	if r.SequenceColumn() == "" {
		return nil
	}
	return []Column{{Name: r.SequenceColumn(), kind: wordColumn, codes: sequences, words: r.Sequences(), carried: true}}
}
