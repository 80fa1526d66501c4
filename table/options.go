// Package table reads files of observations as people really save them, and writes results.
//
// A [Reader] settles the format, the header and the columns from the first rows, then streams
// flat blocks of [Rows]; [Reader.ReadAll] gathers them by sequence. A [Writer] prints columns as
// CSV, JSON or a NumPy array.
//
// Where a file is ambiguous, the error names the flag of the hmm command that settles it.
// Each such flag is the field of [Options] with the same name.
package table

import (
	"fmt"
	"io"
	"strings"
)

// Kind says whether observations are numbers or symbols.
type Kind uint8

// The kinds of observation.
const (
	AnyKind Kind = iota // numbers, unless the column holds text
	Numbers
	Symbols
)

// Header says whether a text table starts with the names of its columns.
type Header uint8

// The choices for [Options.Header].
const (
	GuessHeader Header = iota
	WithHeader
	NoHeader
)

// Shape describes the observations that the caller needs, typically those of a model.
// The zero value takes whatever the file holds.
type Shape struct {
	Kind    Kind
	Width   int      // numbers in each observation; 0 for any count
	Names   []string // the columns to look for, unless Options.Columns picks others
	Symbols []string // the alphabet; nil to collect it from the data
	// Sequence names a column that tells sequences apart if the header has it, and Options name no other.
	Sequence string
	// Alphabets makes some columns of Numbers hold symbols, as indexes. It has an entry per column:
	// nil for plain numbers, and empty to collect the alphabet from the data.
	Alphabets [][]string
	// Mixed does the same for the columns of text, if Options.Columns picks several and Kind is open.
	Mixed bool
	// Verbatim keeps symbols and the names of sequences as they are spelled, but for spaces around them,
	// as file names and free text need. Only an empty symbol is then missing.
	Verbatim bool
}

// Options says what to read from a table. The zero value guesses everything.
// A column is given by its name, in any letter case, or by its number from 1.
type Options struct {
	Columns    []string // the observations
	Covariates []string // columns to put after the observations, however those are found
	Sequence   string   // the column that tells sequences apart
	Time       string   // a column to carry into Rows.Time
	Label      string   // a column of known states or classes
	Lengths    []int    // rows in each sequence, for a table with no sequence column
	Clock      bool     // fill in Rows.Clock, if there is a time column
	Want       Shape
	// SequenceOptional lets a table lack the column that Sequence names.
	SequenceOptional bool

	Encoding  string // a WHATWG label such as "gbk"; a byte order mark overrides it
	Delimiter byte   // ' ' stands for any run of spaces and tabs, '\n' for a single column
	Decimal   Decimal
	Header    Header
	Skip      int // lines to pass over before the table

	// More, if set, opens the next of several files, or returns io.EOF. They are read as one table: all
	// need the observed columns of the first, and no sequence spans two of them.
	More func() (in io.Reader, file string, err error)

	// Live hands over each row as soon as it arrives, and settles the format from as few rows
	// as it can. It is meant for pipes.
	Live    bool
	Workers int               // goroutines that parse; 0 means the caller's alone
	Formats []Format          // further formats, such as parquet.Format
	Note    func(text string) // hears of each guess that the user should check
}

// An Error says where a table is wrong, and why.
type Error struct {
	File   string
	Unit   string // what Line counts: "line", or "row" in a format without lines
	Line   int    // from 1; 0 if the fault is not in one row
	Column string // empty if the fault is not in one column
	Err    error
}

func (e *Error) Error() string {
	var b strings.Builder
	b.WriteString(e.File)
	if e.Line > 0 {
		fmt.Fprintf(&b, ", %s %d", e.Unit, e.Line)
	}
	if e.Column != "" {
		fmt.Fprintf(&b, ", column %q", e.Column)
	}
	return b.String() + ": " + e.Err.Error()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// errorAt reports a fault on a line. The Reader fills in the file.
func errorAt(line int, format string, args ...any) *Error {
	return &Error{Line: line, Err: fmt.Errorf(format, args...)}
}

// excerpt quotes a cell for a message.
func excerpt[T string | []byte](cell T) string {
	const most = 60
	if len(cell) > most {
		return fmt.Sprintf("%q...", strings.ToValidUTF8(string(cell[:most]), ""))
	}
	return fmt.Sprintf("%q", cell)
}

// listed quotes the first few of some names for a message.
func listed(names []string) string {
	const most = 12
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, excerpt(name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}
