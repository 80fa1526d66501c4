package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/parallel"
	"github.com/gohmm/hmm/table"
)

func init() { register("score", scoreCommand) }

func scoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "score MODEL DATA",
		Short: "Give the log-likelihood of each sequence",
		Long: `Print steps and loglik, the length and the natural log-likelihood of each sequence.

A sequence that the model cannot produce scores -Inf. Memory does not grow with the length.`,
		Example: `  hmm score nile.json examples/nile.csv
  hmm score model.json visits.csv.gz --sequence user --json`,
	}
	applyModel(cmd, score)
	addMemory(cmd, streamingMemory)
	return cmd
}

func score(j job) error {
	s := scoring{job: j, followed: mostFollowed}
	if j.model.End() != nil { // a filter cannot know where a sequence ends
		s.followed = 0
	}
	if err := eachBlock(j.reader, s.add); err != nil {
		return err
	}
	results, err := s.finish()
	if err != nil {
		return err
	}
	sequences, impossible := make([]int32, len(results)/2), 0
	for i := range sequences {
		if sequences[i] = int32(i); math.IsInf(results[2*i+1], -1) {
			impossible++
		}
	}
	if impossible > 0 {
		warn(j.reader.ErrorAt(0, -1, fmt.Errorf(`the model cannot produce %d of %d sequences; "hmm decode" names the line`, impossible, len(sequences))).Error())
	}
	return j.writer.Write(len(sequences), append(j.reader.CarriedSequence(sequences), table.Floats(results, "steps", "loglik")...)...)
}

// mostFollowed is how many sequences get a filter. Any sequence may come back, so none is ever closed.
const mostFollowed = 1024

// scoring follows the first sequences as they arrive. It sets the rows of any others aside, on disk
// if they are many, to score them side by side at the end.
type scoring struct {
	job
	followed int32
	filters  []*hmm.Filter
	aside    table.Pile
}

func (s *scoring) add(rows *table.Rows) error {
	now, later := rows.Split(s.followed)
	if later.Len > 0 {
		s.aside.Add(later)
	}
	if now.Len == 0 {
		return nil
	}
	d, err := newDataset(s.reader, now)
	if err != nil {
		return err
	}
	for int32(len(s.filters)) <= slices.Max(d.groups.Sequences) {
		s.filters = append(s.filters, s.model.NewFilter())
	}
	errs := make([]error, d.Sequences())
	parallel.For(len(errs), s.workers, func(_, i int) {
		start, end := d.Bounds(i)
		piece, err := d.observations.slice(start, end).data()
		if err == nil {
			err = s.filters[d.groups.Sequences[i]].Advance(piece, hmm.Workers(max(s.workers/len(errs), 1)))
		}
		if e, ok := errors.AsType[*hmm.DataError](err); ok {
			e.Row += start
		}
		errs[i] = err
	})
	return d.locate(cmp.Or(errs...))
}

// finish gives the length and the log-likelihood of each sequence.
func (s *scoring) finish() (results []float64, err error) {
	for _, f := range s.filters {
		results = append(results, float64(f.Steps()), f.LogLik())
	}
	rest := s.aside.Rows()
	if rest.Len == 0 {
		return results, nil
	}
	d, err := newDataset(s.reader, rest)
	if err != nil {
		return nil, err
	}
	logLiks, err := s.model.Scores(d.Data, hmm.Workers(s.workers))
	for i, logLik := range logLiks {
		results = append(results, float64(d.groups.Lengths[i]), logLik)
	}
	return results, d.locate(err)
}
