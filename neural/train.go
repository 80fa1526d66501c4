package neural

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/cluster"
	"github.com/gohmm/hmm/internal/valid"
	"github.com/gohmm/hmm/neural/internal/net"
)

// DefaultSpan is the default of Options.Span.
const DefaultSpan = 64

// Options says what network to train. The zero value is a perceptron that sees one row at a time.
type Options struct {
	States           []string // names them; by default they are as many as the labels need
	Columns, Symbols []string // name the data's in the model
	Order            Order

	// LSTM makes the hidden layers bidirectional long short-term memories.
	LSTM bool
	// Attention adds a layer that looks over the hidden ones, and changes the transitions at each step.
	Attention bool
	// Span is the most rows that either of those sees at once. A longer sequence is taken in
	// overlapping windows, which leave a row at least a quarter of that on each side.
	Span int
	// Context is how many rows on each side are input together with a row, and Stride how far apart they are.
	Context, Stride int
	// Hidden is the units in each of Layers. The defaults are 128 and 2, or 64 and 1 for an LSTM.
	Hidden, Layers int

	// Framewise trains an LSTM as a perceptron always is: to tell each row's state by itself. Its
	// probabilities are then divided by the priors, and suit any chain. Otherwise it is trained
	// through its own chain, as attention always is, to make the right path likely.
	Framewise bool
	// Scale is as in [ChainOptions].
	Scale float64
	// Blend is the weight that another model's own scores keep beside the network's: see
	// [Model.ActivityScorer] and [Model.SpeechScorer]. The two tend to err in different places.
	Blend float64
	// Noise is how much training blurs the numbers of the input, in their standard deviations.
	// Any at all also stretches the context and hides rows of it, and takes the place of dropout. It
	// helps where the data of use will come from other people or machines than that of training.
	Noise float64
	// Epochs is the passes over the data. The default is from 4 for much data to 100 for little.
	Epochs int
	// Source is kept with the model, to say what its states and its input came from.
	Source string

	Seed     uint64                                // the same Seed gives the same model for any Workers
	Workers  int                                   // the most goroutines to use; by default one per core
	Progress func(epoch, epochs int, loss float64) // hears the mean loss of a labelled row, in nats
}

// Train learns a network and its chain. Labels gives the state of each row, or hmm.Missing. They may
// be another model's alignment.
func Train(ctx context.Context, d *hmm.Data, labels []int32, o Options) (*Model, error) {
	labelled := 0
	for _, label := range labels {
		if label != hmm.Missing {
			labelled++
		}
	}
	if labelled == 0 {
		return nil, errors.New("no row has a label")
	}
	if o.States == nil {
		o.States = numbered(min(int(slices.Max(labels)), hmm.MaxStates) + 1)
	}
	m, err := o.untrained(d, labels)
	if err != nil {
		return nil, err
	}
	lesson := net.Lesson{
		Rows: rowsOf(d), Sequences: piecesOf(d), Noise: o.Noise, Epochs: max(o.Epochs, 0), Workers: o.Workers,
		Labelled: func(p net.Piece) bool { return slices.Max(labels[p.From:p.To]) != hmm.Missing },
		Progress: func(epoch, epochs int, loss float64) {
			if o.Progress != nil {
				o.Progress(epoch, epochs, loss/float64(labelled))
			}
		},
	}
	lesson.Rows.Forget = forgetting(d.Symbols(), m.network.Symbols)
	if o.Attention || o.LSTM && !o.Framewise {
		if lesson.Loss, err = m.pathLoss(labels, slices.Max(d.Lengths()) > m.network.Span); err != nil {
			return nil, err
		}
	} else {
		lesson.Loss, m.settings.Priors = frameLoss(labels), logShares(labels, len(o.States))
	}
	rng := rand.New(rand.NewPCG(o.Seed, 0))
	m.network.Randomise(rng)
	if err := m.network.Train(ctx, lesson, rng); err != nil {
		return nil, err
	}
	for i, w := range m.network.Weights {
		m.network.Weights[i] = float64(float32(w)) // as they are saved
	}
	return m, nil
}

func (o Options) shape(d *hmm.Data) net.Shape {
	s := net.Shape{
		Columns: d.Columns(), Context: o.Context, Stride: cmp.Or(o.Stride, 1), Hidden: cmp.Or(o.Hidden, 128), Layers: cmp.Or(o.Layers, 2),
		Recurrent: o.LSTM, Attention: o.Attention, Span: cmp.Or(o.Span, DefaultSpan), Outputs: len(o.States),
	}
	if o.LSTM {
		s.Hidden, s.Layers = cmp.Or(o.Hidden, 64), cmp.Or(o.Layers, 1)
	}
	if d.Symbols() != nil {
		s.Symbols = cmp.Or(len(o.Symbols), max(int(slices.Max(d.Symbols()))+1, 1))
	}
	return s
}

// untrained is the whole model but for the weights and the priors.
func (o Options) untrained(d *hmm.Data, labels []int32) (*Model, error) {
	n := &net.Net{Shape: o.shape(d)}
	if err := cmp.Or(n.Check(), checkInput(n.Shape, d)); err != nil {
		return nil, err
	}
	if !(o.Noise >= 0 && o.Noise <= 10) || o.Noise > 0 && n.Symbols > 0 {
		return nil, fmt.Errorf("the noise is %v, and must be from 0 to 10 for numbers, and 0 for symbols", o.Noise)
	}
	p, err := o.Order.rules(o.States)
	if err != nil {
		return nil, err
	}
	if err := checkLabels(d, labels, p); err != nil {
		return nil, err
	}
	if count(p, d, labels); o.Attention {
		p.Drivers = &hmm.Drivers{Given: true}
	}
	n.Means, n.Scales = moments(d)
	m := &Model{network: net.NewRunner(n), settings: settings{
		Kind: Logits, Priors: make([]float64, n.Outputs), Scale: cmp.Or(o.Scale, 1), Columns: o.Columns, Blend: o.Blend, Source: o.Source,
	}}
	if n.Symbols > 0 {
		if m.settings.Symbols = o.Symbols; len(o.Symbols) == 0 {
			m.settings.Symbols = numbered(n.Symbols)
		}
	}
	if m.chain, err = newChain(p); err != nil {
		return nil, err
	}
	return m, m.check()
}

// count adds to the weights of a chain's rules how often the labels use them.
func count(p hmm.Params, d *hmm.Data, labels []int32) {
	const weight = 10 // of a use, against the 1 that all allowed moves have
	for sequence := range d.Sequences() {
		counts := p.Start
		for row, end := d.Bounds(sequence); row < end; row++ {
			if labels[row] == hmm.Missing {
				counts = nil
				continue
			}
			if counts != nil {
				counts[labels[row]] += weight
			}
			counts = p.Transitions[labels[row]]
		}
	}
}

func moments(d *hmm.Data) (means, scales []float64) {
	column := make([]float64, d.Rows())
	for c := range d.Columns() {
		for row := range column {
			column[row] = d.At(row, c)
		}
		mean, variance := cluster.Moments(column)
		scale := math.Sqrt(variance)
		if !valid.Scale.Holds(scale) {
			scale = 1
		}
		means, scales = append(means, mean), append(scales, scale)
	}
	return means, scales
}

// forgetting hides rare symbols most often, since unknown ones are most like them.
func forgetting(symbols []int32, alphabet int) []float64 {
	const half = 0.5 // the count at which a symbol would be hidden half the time
	chances := make([]float64, alphabet)
	for _, symbol := range symbols {
		if symbol != hmm.Missing {
			chances[symbol]++
		}
	}
	for i, count := range chances {
		chances[i] = half / (half + count)
	}
	return chances
}
