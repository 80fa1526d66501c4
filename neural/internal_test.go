package neural

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/pack"
)

func TestSlopesThroughTheChainMatchFiniteDifferences(t *testing.T) {
	const h = 1e-5
	labels, lengths := []int32{1, 2, hmm.Missing, 0, 0, 1, 2}, []int{4, 1, 2}
	d, _ := hmm.Numbers(make([]float64, len(labels)), 1, lengths...)
	for _, attention := range []bool{false, true} {
		m, err := Options{States: []string{"O", "B", "I"}, Order: IOB, Attention: attention}.untrained(d, labels)
		if err != nil {
			t.Fatal(err)
		}
		rng, outputs := rand.New(rand.NewPCG(1, 1)), make([]float64, len(labels)*m.width())
		for i := range outputs {
			outputs[i] = rng.NormFloat64()
		}
		at := func(i int, shift float64) (float64, []float64) {
			shifted := slices.Clone(outputs)
			shifted[i] += shift
			loss, slopes, err := m.slopes(shifted, labels, lengths)
			if err != nil {
				t.Fatal(err)
			}
			return loss, slopes
		}
		_, slopes := at(0, 0)
		for i, got := range slopes {
			above, _ := at(i, h)
			below, _ := at(i, -h)
			if want := (above - below) / (2 * h); !(math.Abs(got-want) < 1e-7) {
				t.Errorf("attention %v, output %d: slope %v, want %v", attention, i, got, want)
			}
		}
	}
}

// The checksum would stop any change to a whole file, so this changes its sections.
func FuzzAssemble(f *testing.F) {
	stored, _ := os.ReadFile("testdata/nile.hmm")
	file, err := format.Open(stored)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(pack.Get[byte](file, "header"), pack.Get[byte](file, "chain"))
	d, _ := hmm.Numbers([]float64{1, 2, 3}, 1)
	f.Fuzz(func(t *testing.T, header, chain []byte) {
		m, err := assemble(slices.Clone(header), chain, pack.Get[float32](file, "weights"))
		if err != nil {
			return
		}
		if path, err := m.Decode(d, 1); err == nil && len(path.States) != d.Rows() {
			t.Errorf("the path is %v", path.States)
		}
	})
}
