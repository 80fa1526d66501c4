package neural

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/valid"
	"github.com/gohmm/hmm/neural/internal/net"
)

// Model is a chain, and the source of its scores. It never changes, and goroutines may share it.
//
// The data that its methods take is the input of its network or, if it has none, another model's
// outputs. Their workers is the most goroutines to use, or 0 for one per core.
type Model struct {
	settings settings
	chain    *hmm.Model
	network  *net.Runner // or nil
}

type settings struct {
	Kind             Kind
	Priors           []float64 // logarithms
	Scale, Blend     float64
	Confusion        [][]float64 // with Labels: the probability of each, in each state
	Columns, Symbols []string
	Source           string
}

func (m *Model) check() error {
	s := m.settings
	switch {
	case !slices.Contains([]Kind{Logits, Probabilities, LogLikelihoods, Labels}, s.Kind):
		return fmt.Errorf("there are no outputs of the kind %q", string(s.Kind))
	case m.chain.States() < 2:
		return errors.New("there must be at least two states")
	case !(s.Scale > 0 && s.Scale <= 1e6):
		return fmt.Errorf("the scale is %v, and must be above 0 and at most a million", s.Scale)
	case !(s.Blend >= 0 && s.Blend <= 1e6):
		return fmt.Errorf("the blend is %v, and must be from 0 to a million", s.Blend)
	case s.Kind == Labels:
		if err := valid.Table("confusion", s.Confusion, m.chain.States(), m.chain.States(), valid.Scale); err != nil {
			return err
		}
	}
	return valid.Row("priors", s.Priors, m.chain.States(), valid.Location)
}

// Chain is the hidden Markov model. Its observations are what [Model.Evidence] gives.
func (m *Model) Chain() *hmm.Model { return m.chain }

// Columns names the columns of the data, or is nil.
func (m *Model) Columns() []string { return slices.Clone(m.settings.Columns) }

// Symbols is the alphabet of the data, or nil for numbers.
func (m *Model) Symbols() []string { return slices.Clone(m.settings.Symbols) }

// Source is as in [Options].
func (m *Model) Source() string { return m.settings.Source }

// Inputs is the number of columns that the network takes, or 0 if there is none.
func (m *Model) Inputs() int {
	if m.network == nil {
		return 0
	}
	return m.network.Columns
}

// String describes the source of the scores.
func (m *Model) String() string {
	n := m.network
	if n == nil {
		return "another model's " + string(m.settings.Kind)
	}
	text := fmt.Sprintf("a perceptron of %d × %d units", n.Layers, n.Hidden)
	if n.Recurrent {
		text = fmt.Sprintf("a bidirectional LSTM of %d × %d units each way", n.Layers, n.Hidden)
	}
	if n.Attention {
		text += ", with attention for the transitions"
	}
	return fmt.Sprintf("%s (%d weights)", text, len(n.Weights))
}

// Decode finds each sequence's likeliest path.
func (m *Model) Decode(d *hmm.Data, workers int) (hmm.Path, error) {
	evidence, err := m.Evidence(d, workers)
	if err != nil {
		return hmm.Path{}, err
	}
	return m.chain.Decode(evidence, hmm.Workers(workers))
}

// Posterior gives the probability of each state at each row, given the whole of its sequence.
func (m *Model) Posterior(d *hmm.Data, workers int) (hmm.Posterior, error) {
	evidence, err := m.Evidence(d, workers)
	if err != nil {
		return hmm.Posterior{}, err
	}
	return m.chain.Posterior(evidence, hmm.Workers(workers))
}

// Outputs gives rows × states logarithms: what the source says alone, with no priors and no chain.
func (m *Model) Outputs(d *hmm.Data, workers int) ([]float64, error) {
	logs, err := m.outputs(d, workers)
	n, width := m.chain.States(), m.width()
	for row := range len(logs) / width {
		copy(logs[row*n:], logs[row*width:][:n])
	}
	return logs[:len(logs)/width*n], err
}

// Evidence gives the data as [Model.Chain] takes it: a score for each state and, with attention,
// the odds of each move.
func (m *Model) Evidence(d *hmm.Data, workers int) (*hmm.Data, error) {
	values, err := m.outputs(d, workers)
	if err != nil {
		return nil, err
	}
	return m.evidenceOf(values, d.Lengths())
}

func (m *Model) width() int {
	if m.network == nil {
		return m.chain.States()
	}
	return m.network.Width()
}

func (m *Model) outputs(d *hmm.Data, workers int) ([]float64, error) {
	if m.network == nil {
		return m.logs(d)
	}
	if err := checkInput(m.network.Shape, d); err != nil {
		return nil, err
	}
	return m.run(rowsOf(d), piecesOf(d), workers), nil
}

func (m *Model) run(rows net.Rows, pieces []net.Piece, workers int) []float64 {
	outputs := m.network.Run(rows, pieces, workers)
	for row := range slices.Chunk(outputs, m.width()) {
		normalise(row[:m.chain.States()])
	}
	return outputs
}

// divide turns outputs into the logarithms of likelihoods, each row to within a constant.
func (m *Model) divide(outputs []float64) {
	for row := range slices.Chunk(outputs, m.width()) {
		for state, prior := range m.settings.Priors {
			row[state] = m.settings.Scale * (row[state] - prior)
		}
	}
}

// evidenceOf takes over outputs. A network speaks of the move into a row, and the chain wants the
// odds of the move out of it, so those shift back by one.
func (m *Model) evidenceOf(outputs []float64, lengths []int) (*hmm.Data, error) {
	m.divide(outputs)
	if n, width := m.chain.States(), m.width(); width > n {
		usual := m.chain.Transitions()
		for row := 0; row < len(outputs); row += width {
			next := min(row+width, len(outputs)-width)
			for from := range n {
				tilt(outputs[row+n+from*n:][:n], outputs[next+n+from*n:][:n], usual[from])
			}
		}
	}
	return hmm.Numbers(outputs, m.width(), lengths...)
}

// tilt sets dst to probabilities in proportion to usual × exp(scores).
func tilt(dst, scores, usual []float64) {
	const farthest = 100
	for i, score := range scores {
		dst[i] = usual[i] * math.Exp(min(max(score, -farthest), farthest))
	}
	floats.Scale(1/floats.Sum(dst), dst)
}

func checkInput(s net.Shape, d *hmm.Data) error {
	switch symbols := d.Symbols(); {
	case s.Symbols > 0 && symbols == nil:
		return errors.New("the network takes symbols, and the data is numbers")
	case s.Symbols == 0 && symbols != nil:
		return errors.New("the network takes numbers, and the data is symbols")
	case d.Columns() != s.Columns:
		return fmt.Errorf("the network takes %d columns, and the data has %d", s.Columns, d.Columns())
	}
	if row := slices.IndexFunc(d.Symbols(), func(symbol int32) bool { return int(symbol) >= s.Symbols }); row >= 0 {
		return d.ErrorAt(row, 0, fmt.Errorf("the symbol is %d, and the network knows %d", d.Symbols()[row], s.Symbols))
	}
	return nil
}

func rowsOf(d *hmm.Data) net.Rows { return net.Rows{Values: d.Values(), Symbols: d.Symbols()} }

func piecesOf(d *hmm.Data) []net.Piece {
	pieces := make([]net.Piece, d.Sequences())
	for i := range pieces {
		from, to := d.Bounds(i)
		pieces[i] = net.Piece{From: int32(from), To: int32(to), First: int32(from), End: int32(to)}
	}
	return pieces
}
