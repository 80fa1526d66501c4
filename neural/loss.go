package neural

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/neural/internal/net"
)

// frameLoss is the cross entropy of each row's label.
func frameLoss(labels []int32) net.Loss {
	return func(gradient, outputs kernel.Matrix, b *net.Batch) (loss float64, _ error) {
		kernel.ExpColumns(outputs, make([]float64, outputs.Cols))
		row := make([]float64, outputs.Rows)
		for i, p := range b.Pieces {
			for step, label := range labels[p.From:p.To] {
				if label != hmm.Missing {
					b.Read(row, outputs, i, step)
					floats.Scale(1/floats.Sum(row), row)
					loss -= math.Log(max(row[label], 1e-300))
					row[label]--
					b.Write(gradient, i, step, row)
				}
			}
		}
		return loss, nil
	}
}

// pathLoss is minus the logarithm of the probability of the labels, given the data: the likelihood
// of all paths, less that of the paths that agree with the labels. If sequences are cut, their pieces
// may begin and end in any state.
func (m *Model) pathLoss(labels []int32, cut bool) (_ net.Loss, err error) {
	trainee := *m
	if trainee.settings.Scale = 1; cut {
		p := m.chain.Params()
		p.Start, p.End = slices.Repeat([]float64{1 / float64(len(p.Start))}, len(p.Start)), nil
		trainee.chain, err = hmm.New(p)
	}
	return func(gradient, outputs kernel.Matrix, b *net.Batch) (float64, error) {
		var known []int32
		var lengths []int
		for _, p := range b.Pieces {
			known, lengths = append(known, labels[p.From:p.To]...), append(lengths, p.Len())
		}
		values := make([]float64, len(known)*outputs.Rows)
		eachRow(b, values, outputs.Rows, func(row []float64, piece, step int) { b.Read(row, outputs, piece, step) })
		loss, slopes, err := trainee.slopes(values, known, lengths)
		if err == nil {
			eachRow(b, slopes, outputs.Rows, func(row []float64, piece, step int) { b.Write(gradient, piece, step, row) })
		}
		return loss, err
	}, err
}

// eachRow goes through a table that has a batch's pieces end to end.
func eachRow(b *net.Batch, table []float64, width int, visit func(row []float64, piece, step int)) {
	for i, p := range b.Pieces {
		for step := range p.Len() {
			visit(table[:width], i, step)
			table = table[width:]
		}
	}
}

// slopes gives the loss of pathLoss, and its derivative for each of the outputs, which it takes over.
func (m *Model) slopes(outputs []float64, labels []int32, lengths []int) (loss float64, slopes []float64, err error) {
	const ruledOut = -1e4 // data cannot hold -Inf
	n, width := m.chain.States(), m.width()
	evidence, err := m.evidenceOf(outputs, lengths)
	if err != nil {
		return 0, nil, err
	}
	all, err := m.chain.Gradient(evidence)
	if err != nil {
		return 0, nil, err
	}
	for i := range len(labels) * n {
		if label := int(labels[i/n]); label != hmm.Missing && label != i%n {
			outputs[i/n*width+i%n] = ruledOut
		}
	}
	right, err := m.chain.Gradient(evidence)
	if err != nil {
		return 0, nil, err
	}
	floats.Sub(all.Moves, right.Moves)
	slopes = make([]float64, len(outputs))
	for row := range labels {
		floats.SubTo(slopes[row*width:][:n], all.Emissions[row*n:][:n], right.Emissions[row*n:][:n])
		for from := 0; width > n && row+1 < len(labels) && from < n; from++ {
			moves, place := all.Moves[(row*n+from)*n:][:n], row*width+n+from*n
			floats.AddScaledTo(slopes[place+width:][:n], moves, -floats.Sum(moves), outputs[place:][:n])
		}
	}
	return all.LogLik - right.LogLik, slopes, nil
}
