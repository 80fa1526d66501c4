package profile

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// session is the state of one search or scan.
type session struct {
	options *Options
	workers []pipeline
	results sync.Mutex
	checked bool // the alphabet
}

func newSession(o Options) *session {
	s := &session{options: o.withDefaults()}
	s.workers = slices.Repeat([]pipeline{{Options: s.options}}, max(1, o.Workers))
	return s
}

// queries yields profiles that are fit to search with, up to the first that is not.
func (s *session) queries(profiles Source[*Profile]) iter.Seq2[*query, error] {
	return func(yield func(*query, error) bool) {
		var first, q *query
		index := 0
		for p, err := range profiles.items {
			if err == nil {
				q, err = s.prepare(p, first, index)
				first, err = cmp.Or(first, q), profiles.blame(err)
			}
			if index++; !yield(q, err) || err != nil {
				return
			}
		}
	}
}

func (s *session) prepare(p *Profile, first *query, index int) (*query, error) {
	switch err := p.check(); {
	case err != nil:
		return nil, err
	case p.Calibration == nil:
		return nil, fmt.Errorf("profile %s has no STATS lines, which E-values need", p.Name)
	case first != nil && p.Alphabet.Size() != first.Alphabet.Size():
		return nil, fmt.Errorf("profile %s is %s, but %s is %s", p.Name, p.Alphabet, first.Name, first.Alphabet)
	}
	limits, err := s.options.thresholds(p)
	q := newQuery(p)
	q.index, q.pass, q.thresholds = index, s.options.passMarks(p.Calibration), limits
	return q, err
}

// checkAlphabet looks at the first block only. DNA is spelled with letters of proteins, and would just find nothing.
func (s *session) checkAlphabet(b *block, q *query, file string) {
	const enough = 100
	if !s.checked && s.options.Warn != nil && q.Alphabet == Protein && len(b.codes) >= enough {
		letters := Protein.letters()
		if !slices.ContainsFunc(b.codes, func(code byte) bool { return strings.IndexByte("ACGTUN", letters[code]) < 0 }) {
			s.options.Warn(fmt.Sprintf("%s looks like DNA, but profile %s is for proteins", file, q.Name))
		}
	}
	s.checked = true
}

// task is some comparisons, for one worker.
type task struct {
	query   *query
	targets []target
	results []*Result // the query's in a search, and one for each sequence in a scan
	seen    int       // of the database so far, which bounds E-values from below
	done    func()
}

// run does the tasks, which fill in the results and measure the database, and then hands the results over.
func (s *session) run(ctx context.Context, results []*Result, database *extent, each func(*Result) error, tasks iter.Seq2[task, error]) error {
	if err := share(ctx, tasks, len(s.workers), s.do); err != nil {
		return err
	}
	for _, r := range results {
		r.Targets, r.TargetLength = database.count, database.length
		r.finish()
		if err := each(r); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) do(worker int, job task) error {
	defer job.done()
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
