package hmm

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/markov"
	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/spill"
	"github.com/gohmm/hmm/internal/trellis"
)

// expect is the E step: how often each part of the model was used, and the log-probability
// of the data together with its labels, or with its best path.
func (t *trainer) expect(ctx context.Context, m *Model, c corpus, workers int) (*trellis.Counts, float64, error) {
	if t.elsewhere != nil {
		return t.elsewhere(ctx, m)
	}
	job, err := m.labelledJob(c, workers)
	if err == nil && t.Viterbi && !c.supervised {
		path := spill.Make[int32](c.Rows())
		defer spill.Free(path)
		if _, err := job.Decode(ctx, path); err != nil {
			return nil, 0, locate(err, job, c.Data)
		}
		c = corpus{c.Data, m.foldPath(path), true}
		job, err = m.labelledJob(c, workers)
	}
	if err != nil {
		return nil, 0, err
	}
	if c.supervised && !m.remembers() {
		return m.countPath(ctx, c)
	}
	counts, scores, err := job.Count(ctx, m.size.Statistics)
	if err != nil {
		return nil, 0, locate(err, job, c.Data)
	}
	m.foldCounts(counts)
	return counts, nums.Sum(scores), nil
}

// labelledJob rules out the paths that contradict a label.
func (m *Model) labelledJob(c corpus, workers int) (trellis.Job, error) {
	job, err := m.job(c.Data, Workers(workers))
	if c.labels != nil {
		job.Source = trellis.Compute(labelled{m.observe(c.Data), c.labels, m.States()})
	}
	return job, err
}

func (m *Model) observe(d *Data) *observed {
	return &observed{emission: m.emission, data: d, lags: m.input.Lags}
}

type labelled struct {
	*observed
	labels []int32
	states int
}

func (l labelled) NewScorer() trellis.Scorer { return labelledScorer{l.observed.NewScorer(), l} }

type labelledScorer struct {
	trellis.Scorer
	known labelled
}

func (s labelledScorer) Score(dst kernel.Matrix, w *trellis.Window) {
	s.Scorer.Score(dst, w)
	for cell, row := range w.Rows() {
		label := int(s.known.labels[row])
		for history := 0; label != Missing && history < dst.Rows; history++ {
			if history%s.known.states != label {
				dst.Values[history*dst.Stride+cell] = math.Inf(-1)
			}
		}
	}
}

// countPath is the E step when every state is known, and no recursion is needed.
func (m *Model) countPath(ctx context.Context, c corpus) (*trellis.Counts, float64, error) {
	counts := trellis.NewCounts(m.chain, m.size.Statistics)
	logProb, err := m.countMoves(counts, c)
	if err != nil {
		return nil, 0, err
	}
	countEmissions := m.countComputed
	if m.table != nil {
		countEmissions = m.countSymbols
	}
	emitted, err := countEmissions(ctx, counts.Emission, c)
	return counts, logProb + emitted, err
}

var errLabelRuledOut = errors.New("its label is ruled out")

func (m *Model) countMoves(counts *trellis.Counts, c corpus) (logProb float64, err error) {
	names := m.StateNames()
	for sequence := range c.Sequences() {
		from, to := c.Bounds(sequence)
		first, last := c.labels[from], c.labels[to-1]
		if counts.Start[first]++; m.start[first] == 0 {
			return 0, c.errorAt(from, -1, fmt.Errorf("%w: no sequence begins in state %s", errLabelRuledOut, names[first]))
		}
		for row := from + 1; row < to; row++ {
			move := m.moves.find(int(c.labels[row-1]), int(c.labels[row]))
			if move < 0 {
				return 0, c.errorAt(row, -1, fmt.Errorf("%w: state %s never follows %s", errLabelRuledOut, names[c.labels[row]], names[c.labels[row-1]]))
			}
			counts.Edges[move]++
		}
		if m.end != nil {
			if logProb += math.Log(m.end[last]); m.end[last] == 0 {
				return 0, c.errorAt(to-1, -1, fmt.Errorf("%w: no sequence ends in state %s", errLabelRuledOut, names[last]))
			}
		}
	}
	return logProb + markov.LogLik(counts.Start, m.start) + markov.LogLik(counts.Edges, m.moves.probabilities), nil
}

func (m *Model) countSymbols(ctx context.Context, sums []float64, c corpus) (float64, error) {
	table, n := m.emission.(emit.Tabular).Table(), m.States()
	for row, symbol := range c.symbols {
		cell := int(symbol+1)*n + int(c.labels[row])
		if sums[cell]++; table[cell] == 0 {
			return 0, c.errorAt(row, -1, ErrImpossible)
		}
	}
	return markov.LogLik(sums, table), ctx.Err()
}

func (m *Model) countComputed(ctx context.Context, sums []float64, c corpus) (logProb float64, err error) {
	const block = 512
	var batch emit.Batch
	var scratch kernel.Matrix
	for from := 0; from < c.Rows() && ctx.Err() == nil; from += block {
		labels := c.labels[from:min(from+block, c.Rows())]
		c.load(&batch, span{from, from + len(labels)}, m.input.Lags)
		scratch.Resize(m.States(), batch.Values.Cols)
		m.emission.LogDensities(emit.Matrix(scratch), &batch)
		for cell, label := range labels {
			if logProb += scratch.Row(int(label))[cell]; math.IsInf(logProb, -1) {
				return 0, c.errorAt(from+cell, -1, ErrImpossible)
			}
		}
		clear(scratch.Values)
		for cell, label := range labels {
			scratch.Row(int(label))[cell] = 1
		}
		m.emission.Accumulate(sums, &batch, emit.Matrix(scratch))
	}
	return logProb, ctx.Err()
}

// load fills a batch with a span, and pads it with the span's first row.
func (c corpus) load(b *emit.Batch, s span, lags int) {
	rows := make([]int32, kernel.Pad(s.to-s.from))
	for cell := range rows {
		if rows[cell] = int32(s.from); s.from+cell < s.to {
			rows[cell] += int32(cell)
		}
	}
	(&observed{data: c.Data, lags: lags}).load(b, rows, func(cell int) int {
		first, _ := c.Bounds(c.sequenceOf(int(rows[cell])))
		return first
	})
}
