package profile

import (
	"context"
	"iter"
	"math"
)

// Queries are taken a batch at a time, and the targets are read again for each batch. A batch is
// large enough to make that reading cheap. A task is one profile and one block of sequences.
const (
	batchNodes     = 1 << 14
	batchBytes     = 1 << 23
	blockBytes     = 1 << 16
	blockSequences = 256
)

// Search compares each profile with a database of sequences, as hmmsearch does.
// It calls each with the result of one profile after another.
func Search(ctx context.Context, profiles Source[*Profile], database Source[Sequence], o Options, each func(*Result) error) error {
	s := newSession(o)
	var batch []*query
	nodes := 0
	for q, err := range s.queries(profiles) {
		if err != nil {
			return err
		}
		if batch, nodes = append(batch, q), nodes+q.Len(); nodes >= batchSize(batchNodes, database) {
			if err := s.search(ctx, batch, database, each); err != nil {
				return err
			}
			batch, nodes = nil, 0
		}
	}
	if batch == nil {
		return nil
	}
	return s.search(ctx, batch, database, each)
}

func (s *session) search(ctx context.Context, batch []*query, database Source[Sequence], each func(*Result) error) error {
	results := make([]*Result, len(batch))
	for i, q := range batch {
		results[i] = &Result{Query: q.label(), options: s.options}
	}
	var seen extent
	return s.run(ctx, results, &seen, each, func(yield func(task, error) bool) {
		for b, err := range blocks(database, batch[0].Alphabet, blockBytes) {
			if err != nil {
				yield(task{}, err)
				return
			}
			s.checkAlphabet(b, batch[0], database.name)
			for i := range b.targets {
				seen.add(b.targets[i].Length)
			}
			b.users.Store(int32(len(batch)))
			for i, q := range batch {
				if !yield(task{q, b.targets, results[i : i+1], seen.count, b.release}, nil) {
					return
				}
			}
		}
	})
}

// Scan compares each sequence with a database of profiles, as hmmscan does.
// It calls each with the result of one sequence after another.
func Scan(ctx context.Context, database Source[*Profile], sequences Source[Sequence], o Options, each func(*Result) error) error {
	s := newSession(o)
	// The first profile says how to read the sequences, and the first batch goes on from there.
	next, stop := iter.Pull2(s.queries(database))
	defer stop()
	first, err, ok := next()
	if !ok || err != nil {
		return err
	}
	queries := func(yield func(*query, error) bool) {
		for q := first; ok && yield(q, err); {
			q, err, ok = next()
		}
	}
	for batch, err := range blocks(sequences, first.Alphabet, batchSize(batchBytes, database)) {
		if err != nil {
			return err
		}
		s.checkAlphabet(batch, first, sequences.name)
		if err := s.scan(ctx, batch.targets, queries, each); err != nil {
			return err
		}
		queries = s.queries(database)
	}
	return nil
}

func (s *session) scan(ctx context.Context, batch []target, database iter.Seq2[*query, error], each func(*Result) error) error {
	results := make([]*Result, len(batch))
	for i, t := range batch {
		results[i] = &Result{Query: t.Label, scanned: true, options: s.options}
	}
	var seen extent
	return s.run(ctx, results, &seen, each, func(yield func(task, error) bool) {
		for q, err := range database {
			if err != nil {
				yield(task{}, err)
				return
			}
			seen.add(q.Len())
			for from := 0; from < len(batch); from += blockSequences {
				to := min(from+blockSequences, len(batch))
				if !yield(task{q, batch[from:to], results[from:to], seen.count, func() {}}, nil) {
					return
				}
			}
		}
	})
}

// extent measures a database.
type extent struct{ count, length int }

func (e *extent) add(length int) { e.count, e.length = e.count+1, e.length+length }

// batchSize makes one batch of all the queries if the database cannot be read twice.
func batchSize[T any](usual int, database Source[T]) int {
	if database.once {
		return math.MaxInt
	}
	return usual
}
