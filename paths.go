package hmm

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gohmm/hmm/internal/paths"
	"github.com/gohmm/hmm/internal/trellis"
)

// maxPathCells limits what BestPaths and SamplePaths return: paths × rows.
const maxPathCells = 1 << 30

// pathJob is job, for searches that need every sequence to have a path.
func (m *Model) pathJob(d *Data, count int) (trellis.Job, *paths.Graph, error) {
	job, err := m.job(d)
	if err != nil {
		return job, nil, err
	}
	if count < 1 || count > maxPathCells/d.Rows() {
		return job, nil, fmt.Errorf("the number of paths must be from 1 to %d for this data, not %d", maxPathCells/d.Rows(), count)
	}
	if scores, _ := job.Score(context.Background()); slices.Contains(scores, math.Inf(-1)) {
		return job, nil, locate(trellis.ErrImpossible, job, d)
	}
	return job, paths.NewGraph(job.Chain), nil
}

// BestPaths returns, for each sequence, its likeliest paths in order: as many as count, or as
// there are. It holds a number for each row and state.
func (m *Model) BestPaths(d *Data, count int) ([][]Path, error) {
	job, graph, err := m.pathJob(d, count)
	if err != nil {
		return nil, err
	}
	table, width := job.LogBest(), m.histories()
	best := make([][]Path, d.Sequences())
	for sequence := range best {
		from, to := d.Bounds(sequence)
		for _, p := range graph.Best(table[from*width:to*width], count) {
			best[sequence] = append(best[sequence], Path{m.foldPath(p.States), p.LogProb})
		}
	}
	return best, nil
}

// SamplePaths draws paths from the posterior, each a state per row. Unlike the best path, they
// show how uncertain anything is that depends on a whole path, such as the number of switches.
// It holds a number for each row and state.
func (m *Model) SamplePaths(d *Data, count int, seed uint64) ([][]int32, error) {
	job, graph, err := m.pathJob(d, count)
	if err != nil {
		return nil, err
	}
	table, width := job.LogForward(), m.histories()
	drawn := make([][]int32, count)
	for i := range drawn {
		path, rng := make([]int32, d.Rows()), newRand(seed, i)
		for sequence := range d.Sequences() {
			from, to := d.Bounds(sequence)
			graph.Draw(path[from:to], table[from*width:to*width], rng)
		}
		drawn[i] = m.foldPath(path)
	}
	return drawn, nil
}

// ErrPruned is the cause of a [DataError] at an observation that only dropped paths explain.
var ErrPruned = errors.New("every path that explains this observation was dropped; allow a wider beam or a longer delay")

// DecodeBeam is Decode over only the paths that are within width, in log-probability, of the best
// at every step. It may miss the best path.
func (m *Model) DecodeBeam(d *Data, width float64) (Path, error) {
	d, err := m.prepare(d)
	if err != nil {
		return Path{}, err
	}
	decoder, err := m.NewDecoder(Search{Beam: width, Delay: math.MaxInt})
	if err != nil {
		return Path{}, err
	}
	var path Path
	for sequence := range d.Sequences() {
		if err := decoder.filter.eachRow(d, sequence, func(int) error {
			settled, ok := decoder.beam.Step(decoder.scores)
			if path.States = append(path.States, settled...); !ok {
				return ErrPruned
			}
			return nil
		}); err != nil {
			return Path{}, err
		}
		rest, err := decoder.Finish()
		if _, end := d.Bounds(sequence); err != nil {
			return Path{}, d.errorAt(end-1, -1, errors.Unwrap(err))
		}
		path = Path{append(path.States, rest.States...), path.LogProb + rest.LogProb}
	}
	path.States = m.foldPath(path.States)
	return path, nil
}
