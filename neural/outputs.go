package neural

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
)

// Kind says what another model's outputs are.
type Kind string

// The kinds. A single column of logits or probabilities is that of the second of two states.
const (
	Logits         Kind = "logits"        // or the logarithms of probabilities
	Probabilities  Kind = "probabilities" // or percentages that add up to 100
	LogLikelihoods Kind = "loglik"        // of the observation given each state; these are never divided by priors
	Labels         Kind = "labels"        // the chosen state alone: symbols, or one column of numbers from 0
)

// guessKind never gives LogLikelihoods, which cannot be told from logits.
func guessKind(outputs *hmm.Data) Kind {
	all := func(holds func(x float64) bool) bool {
		return !slices.ContainsFunc(outputs.Values(), func(x float64) bool { return !holds(x) && !math.IsNaN(x) })
	}
	switch {
	case outputs.Columns() == 1 && all(func(x float64) bool { return x == math.Floor(x) }):
		return Labels
	case all(func(x float64) bool { return x >= 0 && x <= 1 }), addUpTo(100, outputs, -1):
		return Probabilities
	}
	return Logits
}

// addUpTo tells whether every whole row is shares of a total, to within rounding, if one column is left out.
func addUpTo(total float64, outputs *hmm.Data, leftOut int) (holds bool) {
	for row := range slices.Chunk(outputs.Values(), outputs.Columns()) {
		sum := 0.0
		for column, x := range row {
			if column == leftOut {
				continue
			} else if x < 0 {
				return false
			}
			sum += x
		}
		if math.Abs(sum/total-1) > 0.03 {
			return false
		}
		holds = holds || !math.IsNaN(sum)
	}
	return holds
}

// checkNoStray finds a column beside the probabilities, such as the chosen class, which would pass for a state.
func checkNoStray(outputs *hmm.Data, names []string) error {
	if outputs.Columns() < 3 || addUpTo(1, outputs, -1) {
		return nil
	}
	for column := outputs.Columns() - 1; column >= 0; column-- {
		if addUpTo(1, outputs, column) {
			name := strconv.Itoa(column + 1)
			if column < len(names) {
				name = strconv.Quote(names[column])
			}
			return fmt.Errorf("the columns are probabilities that add up to 1, but for column %s; leave it out, or give the kind of outputs", name)
		}
	}
	return nil
}

// states is how many some outputs speak of. It is only the least number, for labels.
func (k Kind) states(outputs *hmm.Data) int {
	most := float64(max(outputs.Columns(), 2))
	for row := 0; k == Labels && row < outputs.Rows(); row++ {
		if x := outputs.At(row, 0); x >= most {
			most = min(x+1, math.MaxInt32)
		}
	}
	return int(most)
}

func (k Kind) check(outputs *hmm.Data, states int) error {
	switch columns := outputs.Columns(); {
	case k == Labels && columns != 1:
		return fmt.Errorf("labels are one column, and the outputs have %d", columns)
	case k == Labels:
		return nil
	case outputs.Values() == nil:
		return fmt.Errorf("%s must be numbers, and the outputs are text", k)
	case columns != states && (columns != 1 || states != 2 || k == LogLikelihoods):
		return fmt.Errorf("there are %d states, and the outputs have %d columns", states, columns)
	}
	return nil
}

// logs gives rows × states logarithms. A row with a missing value has one in its result.
func (m *Model) logs(outputs *hmm.Data) ([]float64, error) {
	kind, n := m.settings.Kind, m.chain.States()
	if err := kind.check(outputs, n); err != nil {
		return nil, err
	}
	if kind == Labels {
		return labelLogs(outputs, m.settings.Confusion)
	}
	logs := slices.Clone(outputs.Values())
	if kind == Probabilities {
		if addUpTo(100, outputs, -1) {
			floats.Scale(0.01, logs)
		}
		if i := slices.IndexFunc(logs, func(p float64) bool { return p < 0 || p > 1+1e-6 }); i >= 0 {
			return nil, outputs.ErrorAt(i/outputs.Columns(), i%outputs.Columns(), fmt.Errorf("%v is not a probability", logs[i]))
		}
	}
	if outputs.Columns() < n {
		logs = withComplements(logs, kind)
	}
	if kind == Probabilities {
		takeLogs(logs)
	}
	for row := 0; kind != LogLikelihoods && row < len(logs); row += n {
		normalise(logs[row:][:n])
	}
	return logs, nil
}

func withComplements(column []float64, kind Kind) []float64 {
	pairs := make([]float64, 2*len(column))
	for i, x := range column {
		if pairs[2*i+1] = x; kind == Probabilities {
			pairs[2*i] = max(1-x, 0)
		}
	}
	return pairs
}

// takeLogs reads a zero as a probability that was too small to print, so that no row is beyond correction.
func takeLogs(probabilities []float64) {
	least := 0.01
	for _, p := range probabilities {
		if p > 0 && p < least {
			least = p
		}
	}
	for i, p := range probabilities {
		probabilities[i] = math.Log(max(p, least/2, 1e-300))
	}
}

// normalise turns logits into the logarithms of probabilities.
func normalise(logits []float64) {
	top, sum := slices.Max(logits), 0.0
	for i, x := range logits {
		logits[i] = max(x-top, -1e30)
		sum += math.Exp(logits[i])
	}
	floats.AddConst(-math.Log(sum), logits)
}

func labelLogs(outputs *hmm.Data, confusion [][]float64) ([]float64, error) {
	n := len(confusion)
	logs, byLabel := make([]float64, outputs.Rows()*n), make([]float64, n*n)
	for i := range byLabel {
		byLabel[i] = math.Log(confusion[i%n][i/n])
	}
	for row := range outputs.Rows() {
		switch label := outputs.At(row, 0); {
		case math.IsNaN(label):
			logs[row*n] = label
		case label < 0 || label >= float64(n) || label != math.Floor(label):
			return nil, outputs.ErrorAt(row, 0, fmt.Errorf("the label %v is not a whole number from 0 to %d", label, n-1))
		default:
			copy(logs[row*n:], byLabel[int(label)*n:][:n])
		}
	}
	return logs, nil
}

var errNoNetwork = errors.New("this model has no network of its own: it takes another model's outputs")
