package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/gohmm/hmm/internal/textfile"
	"github.com/gohmm/hmm/table"
	"github.com/gohmm/hmm/table/parquet"
)

// input holds the flags that say how to read DATA.
type input struct {
	cmd     *cobra.Command
	options table.Options // a command may bind --label to it, or set Live
	lengths string
	until   context.Context // if set, its end is the end of a pipe
}

// addInput gives a command the flags for reading a table.
func addInput(cmd *cobra.Command) *input {
	in := &input{cmd: cmd}
	o, flags := &in.options, cmd.Flags()
	flags.StringSliceVar(&o.Columns, "columns", nil, "the observations: columns `A,B` by name or by number from 1")
	flags.StringVar(&o.Sequence, "sequence", "", "the `COLUMN` that tells sequences apart")
	flags.StringVar(&in.lengths, "lengths", "", "a `FILE` with the length of each sequence, as for a .npy array")
	flags.StringVar(&o.Time, "time", "", "a time `COLUMN`: checked for order, and copied to rows of results")
	flags.Var((*positive)(&o.Skip), "skip", "pass over the first `N` lines")
	addEncoding(cmd, &o.Encoding)
	addChoice(cmd, "delimiter", "`NAME` of what separates cells: comma, semicolon, tab, space, bar or none (default: guessed)",
		map[string]byte{"comma": ',', ",": ',', "semicolon": ';', ";": ';', "tab": '\t', "space": ' ', "bar": '|', "|": '|', "none": '\n'}, &o.Delimiter)
	addChoice(cmd, "decimal", "the decimal `MARK`: point or comma (default: guessed)",
		map[string]table.Decimal{"point": table.DecimalPoint, ".": table.DecimalPoint, "comma": table.DecimalComma, ",": table.DecimalComma}, &o.Decimal)
	addChoice(cmd, "header", "whether the first row has names: `yes|no` (default: guessed)",
		map[string]table.Header{"yes": table.WithHeader, "no": table.NoHeader}, &o.Header)
	cmd.MarkFlagsMutuallyExclusive("sequence", "lengths")
	return in
}

// addEncoding gives a command the flag --encoding.
func addEncoding(cmd *cobra.Command, encoding *string) {
	cmd.Flags().Func("encoding", "the text's encoding, by a `NAME` such as gbk (default: UTF-8, or by byte order mark)", func(name string) error {
		*encoding = name
		if _, err := htmlindex.Get(name); err != nil {
			return errors.New("try a name such as gbk, shift_jis or windows-1252")
		}
		return nil
	})
}

// read opens a table, or a folder of them, and hands its reader to use.
func (in *input) read(path string, want table.Shape, use func(*table.Reader) error) error {
	if isFolder(path) {
		return in.readSeveral([]string{path}, want, use)
	}
	return withFile(path, func(file *os.File, name string) error {
		var source io.Reader = file
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			in.options.Live = false // all its rows are there already
		} else if in.until != nil {
			source = interruptible(in.until, file)
		}
		return in.parse(source, name, want, use)
	})
}

// parse is read for a table that is open already.
func (in *input) parse(source io.Reader, name string, want table.Shape, use func(*table.Reader) error) error {
	o := in.options
	o.Want, o.Workers, o.Note, o.Formats = want, workers(in.cmd), warn, []table.Format{parquet.Format}
	if in.lengths != "" {
		if err := in.checkKept(in.lengths); err != nil {
			return err
		}
		err := withFile(in.lengths, func(file *os.File, name string) (err error) {
			o.Lengths, err = table.ReadLengths(file, name)
			return err
		})
		if err != nil {
			return err
		}
	}
	r, err := table.NewReader(source, name, o)
	if err != nil {
		return err
	}
	defer r.Close()
	return use(r)
}

// checkKept keeps any -o off some inputs that are no arguments.
func (in *input) checkKept(paths ...string) error {
	if out := in.cmd.Flag("output"); out != nil {
		return checkNotInput(out.Value.String(), paths...)
	}
	return nil
}

// textHead gives enough of a file's text to tell its format. The real reading reports any fault.
func textHead(file io.Reader, encoding string) (head []byte) {
	if text, err := textfile.Open(file, encoding); err == nil {
		head, _ = io.ReadAll(io.LimitReader(text, 1<<16))
	}
	return head
}

// interruptible reads a pipe, which nothing can wake, until ctx ends.
func interruptible(ctx context.Context, pipe io.Reader) io.Reader {
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(w, pipe)
		w.CloseWithError(err)
	}()
	return r
}

// withFile opens a path, or standard input for "-", and gives it with its name for messages.
func withFile(path string, use func(file *os.File, name string) error) error {
	if path == "-" {
		progress.end() // the screen is for whoever feeds it, a program or a person
		return use(os.Stdin, "standard input")
	}
	if isFolder(path) {
		return fmt.Errorf("%s: this is a folder, and a file is needed", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }() // it was only read
	defer progress.file.Store(progress.file.Swap(file))
	return use(file, path)
}

// eachBlock streams the rest of a table.
func eachBlock(r *table.Reader, visit func(*table.Rows) error) error {
	for {
		rows, err := r.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(rows)
		}
		if err != nil {
			return err
		}
	}
}
