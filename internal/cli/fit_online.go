package cli

import (
	"cmp"
	"context"
	"errors"
	"os/signal"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

const (
	openingRows = 10_000 // are fitted as usual, if there is no model to start from
	batchRows   = 500    // make one update
)

func (f *fitter) checkOnline() error {
	for _, name := range []string{"label", "end", "plain", "good-turing", "floor", "durations", "drivers"} {
		if f.online && f.cmd.Flags().Changed(name) {
			return errors.New("--" + name + " does not go with --online")
		}
	}
	return firstBroken(
		rule{f.recall > 0 && !f.online, "--recall goes with --online"},
		rule{f.online && f.init != "" && f.spec.Restarts > 0, "--online goes on from --init alone, with no --restarts"},
	)
}

// learnOnline goes through the table once. If it is interrupted it returns the model so far, if there is one.
func (f *fitter) learnOnline(paths []string, want table.Shape) (s *summary, err error) {
	ctx, stop := signal.NotifyContext(f.cmd.Context(), interrupts...)
	defer stop()
	f.in.until, f.in.options.Live = ctx, f.init != ""
	err = f.in.readSeveral(paths, want, func(r *table.Reader) error {
		rows, opening, err := f.open(ctx, r)
		if err != nil || opening != nil && rows.Len < openingRows && f.recall == 0 {
			s = opening // there is no more, and a second pass would only forget some of it
			return err
		}
		online, err := hmm.NewOnline(f.spec, int(f.recall))
		if err != nil {
			return err
		}
		b := batcher{ctx: context.WithoutCancel(ctx), online: online, reader: r, held: observations{width: r.Width()}, sequence: -1}
		if err = b.add(rows); err == nil {
			err = eachBlock(r, func(rows *table.Rows) error { return cmp.Or(b.add(rows), ctx.Err()) })
		}
		if err == nil || errors.Is(err, context.Canceled) {
			// The writer of a pipe gets the same Ctrl-C, and may end first.
			err = cmp.Or(b.flush(len(b.lengths)), ctx.Err())
			s = summarize(online.Result(), b.steps, int(b.sequence)+1)
		}
		return err
	})
	return s, err
}

// open reads the first rows, and fits them if there is no model to go on from.
func (f *fitter) open(ctx context.Context, r *table.Reader) (rows *table.Rows, opening *summary, err error) {
	if f.init != "" {
		if rows, err = r.Next(); err == nil {
			_, err = f.setUp(r, rows)
		}
	} else if rows, err = r.ReadAtLeast(openingRows); err == nil {
		if opening, err = f.search(ctx, r, rows); err == nil {
			f.spec.Init, f.spec.States, f.spec.Restarts = opening.best.Model, 0, 0
		}
	}
	return rows, opening, err
}

// batcher cuts a table into batches that depend on its rows alone, and not on how they arrive.
// A batch is whole sequences, or a piece of one long one.
type batcher struct {
	ctx    context.Context
	online *hmm.Online
	reader *table.Reader

	held           observations
	lengths, lines []int // of the sequences and the rows that are held
	continues      bool  // what is held follows the last batch
	sequence       int32 // the latest
	steps          int
}

func (b *batcher) add(rows *table.Rows) error {
	all := observations{rows.Symbols, rows.Values, b.held.width}
	for row := range rows.Len {
		if err := b.makeRoom(rows, row); err != nil {
			return err
		}
		next := all.slice(row, row+1)
		b.held.symbols, b.held.values = append(b.held.symbols, next.symbols...), append(b.held.values, next.values...)
		b.lines = append(b.lines, rows.Line(row))
		b.lengths[len(b.lengths)-1]++
		b.steps++
	}
	return nil
}

// makeRoom learns from what is held, if that is a batch, and makes the last of lengths the row's own.
func (b *batcher) makeRoom(rows *table.Rows, row int) (err error) {
	switch sequence := rows.SequenceOf(row); {
	case sequence < b.sequence:
		return locate(b.reader, rows, row, errors.New("its rows are mixed with those of others; --online takes one sequence after another"))
	case sequence > b.sequence:
		if b.continues || len(b.lines) >= batchRows {
			err = b.flush(len(b.lengths))
		}
		b.sequence, b.continues = sequence, false
	case b.lengths[len(b.lengths)-1] == batchRows:
		if err = b.flush(len(b.lengths) - 1); err == nil {
			err = b.flush(1)
		}
		b.continues = true
	default:
		return nil
	}
	b.lengths = append(b.lengths, 0)
	return err
}

// flush learns from the first so many of the sequences that are held.
func (b *batcher) flush(sequences int) error {
	rows := 0
	for _, length := range b.lengths[:sequences] {
		rows += length
	}
	if rows == 0 {
		return nil
	}
	d, err := b.held.slice(0, rows).data(b.lengths[:sequences]...)
	if err == nil && b.continues {
		err = b.online.Continue(b.ctx, d)
	} else if err == nil {
		err = b.online.Learn(b.ctx, d)
	}
	if e, ok := errors.AsType[*hmm.DataError](err); ok {
		return b.reader.ErrorAt(b.lines[e.Row], e.Column, e.Err)
	}
	b.held, b.lengths, b.lines = b.held.slice(rows, len(b.lines)), b.lengths[sequences:], b.lines[rows:]
	return err
}
