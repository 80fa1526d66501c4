package neural_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/neural"
)

// parity makes random bits. A row's label is the parity of those at some distances from it, which
// are 0 outside a sequence and at its start.
func parity(seed uint64, sequences int, distances ...int) (*hmm.Data, []int32) {
	const length, zeros = 16, 2
	rng, bits, labels := rand.New(rand.NewPCG(seed, 0)), make([]int32, sequences*length), make([]int32, sequences*length)
	for row := range bits {
		if row%length >= zeros {
			bits[row] = rng.Int32N(2)
		}
	}
	for row := range labels {
		for _, d := range distances {
			if step := row%length + d; step >= 0 && step < length {
				labels[row] ^= bits[row+d]
			}
		}
	}
	return must(hmm.Symbols(bits, slices.Repeat([]int{length}, sequences)...)), labels
}

func TestNetworksLearnWhatAFirstOrderChainCannot(t *testing.T) {
	if testing.Short() {
		t.Skip("it trains for seconds")
	}
	for name, c := range map[string]struct {
		distances []int
		options   neural.Options
	}{
		"context":   {[]int{-1, 1}, neural.Options{Context: 1, Hidden: 16, Epochs: 3}},
		"lstm":      {[]int{-2, 2}, neural.Options{LSTM: true, Hidden: 16, Layers: 2, Epochs: 10}},
		"attention": {[]int{-2, -1, 0}, neural.Options{Attention: true, Hidden: 16, Layers: 1, Epochs: 10}},
	} {
		d, labels := parity(1, 600, c.distances...)
		test, want := parity(2, 100, c.distances...)
		plain := must(hmm.Fit(t.Context(), d, hmm.Spec{Labels: labels})).Model
		got := accuracy(must(must(neural.Train(t.Context(), d, labels, c.options)).Decode(test, 1)).States, want)
		if chance := accuracy(must(plain.Decode(test)).States, want); got < 0.97 || chance > 0.7 {
			t.Errorf("%s: accuracy %v, and %v for the plain model", name, got, chance)
		}
	}
}

func saved(m *neural.Model) []byte {
	var file bytes.Buffer
	if err := m.Save(&file); err != nil {
		panic(err)
	}
	return file.Bytes()
}

func TestAModelIsTheSameForAnyWorkersAndAfterSaving(t *testing.T) {
	d, labels, _ := regimes().Sample(1, 150, 3)
	for _, o := range []neural.Options{{Context: 1}, {Context: 1, Noise: 0.5}, {LSTM: true, Attention: true, Span: 8}} {
		o.Hidden, o.Epochs, o.Workers = 4, 1, 1
		m := must(neural.Train(t.Context(), d, labels, o))
		if o.Workers = 3; !bytes.Equal(saved(m), saved(must(neural.Train(t.Context(), d, labels, o)))) {
			t.Errorf("%v depends on the workers", m)
		}
		loaded := must(neural.Load(bytes.NewReader(saved(m))))
		if !slices.Equal(must(loaded.Posterior(d, 2)).Smoothed, must(m.Posterior(d, 1)).Smoothed) {
			t.Errorf("%v changes when it is saved", m)
		}
	}
}

func TestAHybridNearsTheTrueModelAndFeedsAnother(t *testing.T) {
	d, states, _ := regimes().Sample(4, 1500)
	labels := slices.Clone(states)
	for row := range labels {
		if row%10 < 3 {
			labels[row] = hmm.Missing
		}
	}
	m := must(neural.Train(t.Context(), d, labels, neural.Options{Hidden: 8, Layers: 1, Epochs: 20}))
	best, hidden := accuracy(must(regimes().Decode(d)).States, states), must(m.Hidden(d, 1))
	var file bytes.Buffer
	if err := must(neural.NewCodebook(hidden, 8, 0)).Save(&file); err != nil {
		t.Fatal(err)
	}
	symbols := must(must(neural.LoadCodebook(&file)).Quantise(hidden))
	counted := must(hmm.Fit(t.Context(), symbols, hmm.Spec{Labels: states, Emission: emit.Categorical{}})).Model
	for name, path := range map[string]hmm.Path{"hybrid": must(m.Decode(d, 1)), "symbols": must(counted.Decode(symbols))} {
		if got := accuracy(path.States, states); got < best-0.03 {
			t.Errorf("%s: accuracy %v, against %v for the true model", name, got, best)
		}
	}

	part := make([]float64, 6)
	must(m.SpeechScorer(nil, 2, 1)).Score(part, d.Values(), 5)
	if !slices.Equal(part, must(must(m.ActivityScorer(nil, 2)).Scores(d))[10:16]) {
		t.Errorf("a stretch is scored otherwise than the whole")
	}
}

// Noise of 1, and as much again, triples the variance within a state, so the log-odds rise a third as fast.
func TestNoiseWidensEachState(t *testing.T) {
	d, labels, _ := regimes().Sample(5, 6000)
	noise := 1 / stat.StdDev(d.Values(), nil)
	m := must(neural.Train(t.Context(), d, labels, neural.Options{Hidden: 16, Layers: 1, Epochs: 10, Noise: noise}))
	logs := must(m.Outputs(must(hmm.Numbers([]float64{0, 2}, 1)), 1))
	if rise := logs[3] - logs[2] - (logs[1] - logs[0]); math.Abs(rise-4.0/3) > 0.25 {
		t.Errorf("the log-odds rise by %v, want 4/3", rise)
	}
}

func TestTrainingStops(t *testing.T) {
	d, labels, _ := regimes().Sample(1, 50)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := neural.Train(ctx, d, labels, neural.Options{States: []string{"a", "b"}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// The file is "hmm neural train" on the Nile's flow, aligned with two states, with --lstm --hidden 2 --epochs 500.
func TestAStoredModelOpens(t *testing.T) {
	m := must(neural.Load(bytes.NewReader(must(os.ReadFile("testdata/nile.hmm")))))
	flow := must(hmm.Numbers([]float64{1200, 1150, 1200, 1100, 1200, 750, 800, 700, 750, 800}, 1))
	if got := must(m.Decode(flow, 1)).States; got[0] != 1 || got[9] != 0 {
		t.Errorf("got %v", got)
	}
}
