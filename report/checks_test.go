package report

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/report/chart"
)

func TestOutlineKeepsEachShadesExtremes(t *testing.T) {
	const rows = 1000
	rng := rand.New(rand.NewPCG(1, 2))
	values, shades := make([]float64, rows), make([]uint8, rows)
	for row := range values {
		if values[row], shades[row] = rng.NormFloat64(), uint8(rng.IntN(3)); rng.IntN(10) == 0 {
			values[row] = math.NaN()
		}
	}
	line := Timeline{Times: counting(0, rows)}
	for _, run := range []int{1, 7, 64, rows} {
		tr := outline(line, Column{Values: values}, shades, run)
		for row, x := range values {
			lowest, highest := true, true
			for other := row / run * run; other < min(row/run*run+run, rows); other++ {
				if shades[other] == shades[row] {
					lowest, highest = lowest && !(values[other] < x), highest && !(values[other] > x)
				}
			}
			i, kept := slices.BinarySearch(tr.times, float64(row))
			if !math.IsNaN(x) && (kept != (lowest || highest) || kept && (tr.values[i] != x || tr.shades[i] != shades[row])) {
				t.Fatalf("in runs of %d, row %d: kept %v, lowest %v, highest %v", run, row, kept, lowest, highest)
			}
		}
	}
}

func TestOutlineKeepsARareSymbol(t *testing.T) {
	tr := outline(Timeline{Times: counting(0, 6)}, Column{Values: []float64{0, 2, 0, 1, 2, 0}, Symbols: []string{"a", "b", "c"}}, nil, 6)
	if !slices.Equal(tr.times, []float64{0, 1, 3}) {
		t.Errorf("kept rows %v", tr.times)
	}
}

func TestTimesThatGoBack(t *testing.T) {
	times := counting(100, 40)
	times[20] = 3
	if got := (Timeline{Times: times, Label: "year"}).settled(40); got.Label != "year" || got.Times[20] != 119 || got.Times[21] != 121 {
		t.Errorf("one slip gives %v", got)
	}
	if got := (Timeline{Times: slices.Concat(times, times)}).settled(80); got.Label != "row" || got.Times[79] != 80 {
		t.Errorf("a second start gives %v", got)
	}
}

// Data from the model itself must agree with the model's lines, even where states overlap and sequences are short.
func TestChecksAgreeOnTheModelsOwnData(t *testing.T) {
	m, err := hmm.New(hmm.Params{
		Start: []float64{0.5, 0.5}, Transitions: [][]float64{{0.7, 0.3}, {0.2, 0.8}}, Durations: [][]float64{{0.1, 0.5, 0.4}, {}},
		Emission: emit.Gaussian{Means: [][]float64{{0}, {1}}, Variances: [][]float64{{1}, {1}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	d, _, _ := m.Sample(1, slices.Repeat([]int{10}, 4000)...)
	s, err := newStudy(Page{Model: m, Data: d, Timeline: Timeline{}.settled(d.Rows()), Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	for state, stay := range []float64{0.7, 0.8} {
		own := s.stays()[state]
		cdf, mean := own.expected(m.Durations()[state], stay)
		if got := stat.Mean(own.lengths, nil); math.Abs(got-mean) > 0.1 {
			t.Errorf("stays in state %d last %.2f steps, and the model says %.2f", state, got, mean)
		}
		marks := binsFor(1, 10, 100, true).histogram(own.lengths, chart.Key{}, cdf)
		for i, bar := range marks[0].(chart.Boxes).Boxes {
			if want := marks[1].(chart.Line).Y[i]; math.Abs(bar.High-want) > 3 {
				t.Errorf("%.1f%% of the stays in state %d last %d steps, and the line says %.1f%%", bar.High, state, i+1, want)
			}
		}
	}
}

func TestAutocorrelationsKeepWithinSequences(t *testing.T) {
	d, _ := hmm.Numbers(make([]float64, 5), 1, 2, 3)
	got, count := (&study{Page: Page{Data: d}}).autocorrelations([]float64{3, 1, 1, math.NaN(), 3})
	if count != 4 || !slices.Equal(got[:3], []float64{-0.25, -0.25, 0}) {
		t.Errorf("got %v of %d values", got[:3], count)
	}
}
