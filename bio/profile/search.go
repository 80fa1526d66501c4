package profile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Queries are taken a batch at a time, and the targets are read again for each batch. A batch is
// large enough to make that reading cheap. A task is one profile and one block of sequences.
const (
	batchNodes = 1 << 14
	batchBytes = 1 << 23
	blockBytes = 1 << 16
)

// Search compares each profile with a database of sequences, as hmmsearch does.
// It calls each with the result of one profile after another.
func Search(ctx context.Context, profiles Source[*Profile], database Source[Sequence], o Options, each func(*Result) error) error {
	s := newSession(o)
	for batch, err := range batches(s.queries(profiles), (*query).Len, batchSize(batchNodes, database)) {
		if err != nil {
			return err
		}
		results := make([]*Result, len(batch))
		for i, q := range batch {
			results[i] = &Result{Query: q.label(), options: s.options}
		}
		count, length := 0, 0
		tasks := func(yield func(task, error) bool) {
			for block, err := range batches(targets(database, batch[0].Alphabet), target.size, blockBytes) {
				if err != nil {
					yield(task{}, err)
					return
				}
				for _, t := range block {
					count, length = count+1, length+t.Length
				}
				for i, q := range batch {
					if !yield(task{query: q, targets: block, results: results[i : i+1], seen: count}, nil) {
						return
					}
				}
			}
		}
		if err := s.run(ctx, tasks); err != nil {
			return err
		}
		if err := deliver(results, count, length, each); err != nil {
			return err
		}
	}
	return nil
}

// Scan compares each sequence with a database of profiles, as hmmscan does.
// It calls each with the result of one sequence after another.
func Scan(ctx context.Context, database Source[*Profile], sequences Source[Sequence], o Options, each func(*Result) error) error {
	s := newSession(o)
	// The first profile says how to read the sequences. Its pass over the database goes on with the first batch.
	queries, stop := iter.Pull2(s.queries(database))
	defer func() { stop() }()
	q, err, ok := queries()
	if !ok || err != nil {
		return err
	}
	for batch, err := range batches(targets(sequences, q.Alphabet), target.size, batchSize(batchBytes, database)) {
		if err != nil {
			return err
		}
		results := make([]*Result, len(batch))
		for i, t := range batch {
			results[i] = &Result{Query: t.Label, scanned: true, options: s.options}
		}
		if !ok {
			queries, stop = iter.Pull2(s.queries(database))
			q, err, ok = queries()
		}
		count, length := 0, 0
		tasks := func(yield func(task, error) bool) {
			const block = 256
			for ; ok && err == nil; q, err, ok = queries() {
				count, length = count+1, length+q.Len()
				for from := 0; from < len(batch); from += block {
					to := min(from+block, len(batch))
					if !yield(task{query: q, targets: batch[from:to], results: results[from:to], seen: count}, nil) {
						return
					}
				}
			}
			if err != nil {
				yield(task{}, err)
			}
		}
		if err := s.run(ctx, tasks); err != nil {
			return err
		}
		if err := deliver(results, count, length, each); err != nil {
			return err
		}
	}
	return nil
}

// batchSize makes one batch of all the queries if the database cannot be read twice.
func batchSize[T any](usual int, database Source[T]) int {
	if database.once {
		return math.MaxInt
	}
	return usual
}

func deliver(results []*Result, count, length int, each func(*Result) error) error {
	for _, r := range results {
		r.Targets, r.TargetLength = count, length
		r.finish()
		if err := each(r); err != nil {
			return err
		}
	}
	return nil
}

// session is the state of one search or scan.
type session struct {
	options *Options
	workers []pipeline
	results sync.Mutex
}

func newSession(o Options) *session {
	s := &session{options: o.withDefaults()}
	s.workers = slices.Repeat([]pipeline{{Options: s.options}}, max(1, o.Workers))
	return s
}

// queries checks that profiles are fit to search with.
func (s *session) queries(profiles Source[*Profile]) iter.Seq2[*query, error] {
	var first Alphabet
	count := 0
	return convert(profiles, func(p *Profile) (q *query, err error) {
		if count++; count == 1 {
			first = p.Alphabet
		}
		switch err := p.check(); {
		case err != nil:
			return nil, err
		case p.Calibration == nil:
			return nil, fmt.Errorf("profile %s has no STATS lines, which E-values need", p.Name)
		case p.Alphabet.Size() != first.Size():
			return nil, fmt.Errorf("profile %s is %s, but the first is %s", p.Name, p.Alphabet, first)
		}
		q = newQuery(p)
		q.index, q.pass = count, s.options.passMarks(p.Calibration)
		q.thresholds, err = s.options.thresholds(p)
		return q, err
	})
}

// task is some comparisons, for one worker.
type task struct {
	query   *query
	targets []target
	results []*Result // the query's in a search, and one for each sequence in a scan
	seen    int       // of the database so far, which bounds E-values from below
}

func (s *session) run(ctx context.Context, tasks iter.Seq2[task, error]) error {
	return share(ctx, tasks, len(s.workers), func(worker int, job task) error {
		w := &s.workers[worker]
		for i := range job.targets {
			var passed Passed
			t := &job.targets[i]
			h, err := w.compare(job.query, t, &passed)
			if err != nil {
				return err
			}
			if passed.MSV == 0 {
				continue
			}
			r := job.results[min(i, len(job.results)-1)]
			s.results.Lock()
			r.Passed.add(passed)
			if h != nil && h.thresholds.report.admits(h.Score, cmp.Or(w.Z, float64(job.seen))) {
				h.index = t.index + job.query.index // one of the two is the same for all of a result
				r.Hits = append(r.Hits, h)
			}
			s.results.Unlock()
		}
		return nil
	})
}

// share deals out items to workers. Whichever is free reads the next, so reading needs no core of its own.
func share[T any](ctx context.Context, items iter.Seq2[T, error], workers int, do func(worker int, item T) error) error {
	next, stop := iter.Pull2(items)
	defer stop()
	var reading sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	for worker := range workers {
		group.Go(func() error {
			for ctx.Err() == nil {
				reading.Lock()
				item, err, ok := next()
				reading.Unlock()
				if !ok || err != nil {
					return err
				}
				if err := do(worker, item); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

// check guards against a profile made by hand. Those that are read or built always pass.
func (p *Profile) check() error {
	if p.Alphabet > RNA || p.Len() < 1 || p.Len() > MaxLen {
		return fmt.Errorf("profile %s needs an alphabet and 1 to %d match states", p.Name, MaxLen)
	}
	size := p.Alphabet.Size()
	if slices.ContainsFunc(p.Nodes[1:], func(n Node) bool { return len(n.Match) != size }) || p.Composition != nil && len(p.Composition) != size {
		return errors.New("profile " + p.Name + " needs a probability for each residue in every Match, and in Composition")
	}
	return nil
}
