package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

func init() { register(scoreCommand) }

func scoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "score MODEL DATA",
		Short: "Give the log-likelihood of each sequence",
		Long: `Print steps and loglik, the length and the natural log-likelihood of each sequence.

A sequence that the model cannot produce scores -Inf. Memory does not grow with the length,
unless the model has end states.`,
		Example: `  hmm score nile.json examples/nile.csv
  hmm score model.json visits.csv.gz --sequence user --json`,
	}
	applyModel(cmd, score)
	return cmd
}

func score(j job) error {
	scoreAll := scoreStreaming
	if j.model.End() != nil { // a filter cannot know where a sequence ends
		scoreAll = scoreWhole
	}
	lengths, logLiks, err := scoreAll(j)
	if err != nil {
		return err
	}
	sequences, results := make([]int32, len(lengths)), make([]float64, 0, 2*len(lengths))
	impossible := 0
	for i, logLik := range logLiks {
		sequences[i], results = int32(i), append(results, float64(lengths[i]), logLik)
		if math.IsInf(logLik, -1) {
			impossible++
		}
	}
	if impossible > 0 {
		warn(j.reader.ErrorAt(0, -1, fmt.Errorf(`the model cannot produce %d of %d sequences; "hmm decode" names the line`, impossible, len(sequences))).Error())
	}
	return j.writer.Write(len(sequences), append(j.reader.CarriedSequence(sequences), table.Floats(results, "steps", "loglik")...)...)
}

func scoreWhole(j job) (lengths []int, logLiks []float64, err error) {
	d, err := readDataset(j.reader)
	if err != nil {
		return nil, nil, err
	}
	logLiks, err = j.model.Scores(d.Data, hmm.Workers(j.workers))
	return d.groups.Lengths, logLiks, d.locate(err)
}

func scoreStreaming(j job) (lengths []int, logLiks []float64, err error) {
	s := scoring{job: j}
	err = eachBlock(j.reader, s.add)
	lengths, logLiks = make([]int, len(s.tracks)), make([]float64, len(s.tracks))
	for i, t := range s.tracks {
		if lengths[i], logLiks[i] = t.parked.rows(), t.logLik; t.filter != nil {
			lengths[i], logLiks[i] = t.filter.Steps(), t.filter.LogLik()
		}
	}
	return lengths, logLiks, err
}

type scoring struct {
	job
	tracks []track
}

// A share is the rows that one sequence has in a block.
type share struct {
	*track
	observations
	start int // in the grouped order
}

// add takes in a block. If it is full of short sequences, the new ones are scored side by side.
func (s *scoring) add(rows *table.Rows) error {
	known := len(s.tracks)
	s.tracks = grow(s.tracks, s.reader)
	d, err := newDataset(s.reader, rows)
	if err != nil {
		return err
	}
	var scores []float64
	if rows.Len*s.reader.Width() <= (len(s.tracks)-known)*parkedValues {
		if scores, err = s.model.Scores(d.Data, hmm.Workers(s.workers)); err != nil {
			return d.locate(err)
		}
	}
	var shares []share
	for i, sequence := range d.groups.Sequences {
		start, end := d.Bounds(i)
		t, run := &s.tracks[sequence], d.observations.slice(start, end)
		if scores != nil && t.park(run) {
			t.logLik = scores[i]
		} else {
			shares = append(shares, share{t, run, start})
		}
	}
	teams, errs := min(s.workers, len(shares)), make([]error, len(shares))
	var running sync.WaitGroup
	for team := range teams {
		running.Go(func() {
			for i := team; i < len(shares); i += teams {
				errs[i] = d.locate(s.advance(shares[i], s.workers/teams))
			}
		})
	}
	running.Wait()
	return cmp.Or(errs...)
}

func (s *scoring) advance(next share, workers int) error {
	pieces := []observations{next.parked, next.observations}
	if next.filter == nil {
		*next.track = track{filter: s.model.NewFilter()}
	}
	for _, piece := range pieces {
		if piece.rows() == 0 {
			continue
		}
		data, err := piece.data()
		if err == nil {
			err = next.filter.Advance(data, hmm.Workers(workers))
		}
		if e, ok := errors.AsType[*hmm.DataError](err); ok {
			e.Row += next.start // parked rows were checked with their own block
		}
		if err != nil {
			return err
		}
	}
	return nil
}
