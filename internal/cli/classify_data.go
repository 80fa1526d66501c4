package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/classify/ts"
	"github.com/gohmm/hmm/internal/textfile"
	"github.com/gohmm/hmm/table"
)

// examples are sequences that may have labels, from a table or a .ts file.
type examples struct {
	*hmm.Data
	file   string
	table  *dataset // nil for a .ts file
	labels []int32  // of each row of a table, in the grouped order, or of each case of a .ts file
	names  []string // of the labels, sorted

	columns, symbols []string
	sequence         string // the column that tells them apart
}

// addLabel adds the flag that names the column of labels.
func (in *input) addLabel(usage string) {
	in.cmd.Flags().StringVar(&in.options.Label, "label", "label", usage)
}

// readExamples tells a .ts file from a table by its content.
func (in *input) readExamples(path string, want table.Shape) (e *examples, err error) {
	if isFolder(path) {
		err = in.read(path, want, func(r *table.Reader) (err error) {
			e, err = tableExamples(r, path)
			return err
		})
		return e, err
	}
	err = withFile(path, func(file *os.File, name string) error {
		var seen bytes.Buffer
		head := textHead(io.TeeReader(file, &seen), in.options.Encoding)
		source := io.MultiReader(&seen, file)
		if _, err := file.Seek(-int64(seen.Len()), io.SeekCurrent); err == nil {
			source = file // Parquet can then be read in place
		}
		if ts.Detect(head) {
			e, err = in.tsExamples(source, name)
			return err
		}
		return in.parse(source, name, want, func(r *table.Reader) (err error) {
			e, err = tableExamples(r, name)
			return err
		})
	})
	return e, err
}

func (in *input) tsExamples(source io.Reader, name string) (*examples, error) {
	if in.options.Columns != nil || in.options.Sequence != "" || in.lengths != "" {
		return nil, wrongCall("--columns, --sequence and --lengths are for tables, and " + name + " is a .ts file")
	}
	text, err := textfile.Open(source, in.options.Encoding)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	cases, err := ts.Read(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if cases.Labels == nil && in.options.Label != "" {
		return nil, fmt.Errorf("%s: its cases have no labels", name)
	}
	e, codes := &examples{Data: cases.Data, file: name}, map[string]int32{}
	for _, label := range cases.Labels {
		if _, seen := codes[label]; !seen {
			codes[label], e.names = int32(len(e.names)), append(e.names, label)
		}
		e.labels = append(e.labels, codes[label])
	}
	e.sortLabels()
	return e, nil
}

func tableExamples(r *table.Reader, name string) (*examples, error) {
	d, err := readDataset(r)
	if err != nil {
		return nil, err
	}
	e := &examples{Data: d.Data, file: name, table: d, labels: table.Gather(d.groups, d.rows.Label), names: r.Labels(), columns: r.Columns(), sequence: r.SequenceColumn()}
	if r.Kind() == table.Symbols {
		e.symbols = r.Symbols()
	}
	e.sortLabels()
	return e, nil
}

func (e *examples) sortLabels() {
	if len(e.names) == 0 {
		return
	}
	places := make([]int32, len(e.names))
	for i := range places {
		places[i] = int32(i)
	}
	// SortCodes may add numbers that never occur, and a class without examples cannot be learnt.
	all := table.SortCodes(places, e.names)
	used := slices.Sorted(slices.Values(places))
	e.names = nil
	for _, place := range used {
		e.names = append(e.names, all[place])
	}
	for i, place := range places {
		rank, _ := slices.BinarySearch(used, place)
		places[i] = int32(rank)
	}
	recode(e.labels, places)
}

func recode(codes, to []int32) {
	for i, code := range codes {
		if code != hmm.Missing {
			codes[i] = to[code]
		}
	}
}

// classes gives each sequence the label that its rows agree on.
func (e *examples) classes() ([]int32, error) {
	if e.table == nil {
		return e.labels, nil
	}
	classes := slices.Repeat([]int32{hmm.Missing}, e.Sequences())
	for i := range classes {
		for row, end := e.Bounds(i); row < end; row++ {
			label := e.labels[row]
			if label != hmm.Missing && classes[i] != hmm.Missing && label != classes[i] {
				return nil, e.table.locate(&hmm.DataError{Row: row, Column: -1, Err: fmt.Errorf(
					`the label changes from %q to %q; tell sequences apart with --sequence, or label rows with "hmm activity"`,
					e.names[classes[i]], e.names[label])})
			}
			classes[i] = max(classes[i], label)
		}
	}
	return classes, nil
}

// fault names the file in an error about all of it.
func (e *examples) fault(err error) error { return fmt.Errorf("%s: %w", e.file, err) }
