package hmm_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/pack"
	"github.com/gohmm/hmm/transform"
)

// keptModels has a model for each thing that a filter remembers, and each arithmetic that it uses.
func keptModels() map[string]hmm.Params {
	half, sticky := []float64{0.5, 0.5}, table{{0.9, 0.1}, {0.2, 0.8}}
	many, levels := hmm.Params{Start: slices.Repeat([]float64{1. / 40}, 40)}, emit.Gaussian{}
	for state := range 40 {
		row := slices.Repeat([]float64{0.01}, 40)
		row[state] = 0.61
		many.Transitions = append(many.Transitions, row)
		levels.Means, levels.Variances = append(levels.Means, []float64{float64(state)}), append(levels.Variances, []float64{1})
	}
	many.Emission = levels
	return map[string]hmm.Params{
		"plain":     {Start: half, Transitions: sticky, Emission: twoLevels()},
		"many":      many,
		"underflow": {Start: half, Transitions: table{{1, 0}, {0, 1}}, Emission: twoLevels()},
		"durations": {Start: half, Transitions: sticky, Emission: twoLevels(), Durations: table{{0.2, 0.5, 0.3}, {0.6, 0.4}}},
		"changes":   {Start: half, Transitions: sticky, Emission: twoLevels(), Transform: transform.Transform{{Change: transform.Diff}}},
		"lags": {Start: half, Transitions: sticky, Emission: emit.Regression{
			Lags: 2, Intercepts: table{{0}, {1}}, Coefficients: []table{{{0.5, 0.1}}, {{-0.3, 0.2}}}, Variances: table{{1}, {2}},
		}},
	}
}

func TestAResumedFilterGivesTheSameBits(t *testing.T) {
	for name, p := range keptModels() {
		m, rng := must(hmm.New(p)), rand.New(rand.NewPCG(1, 2))
		unbroken, resumed := m.NewFilter(), m.NewFilter()
		keeper := must(m.NewKeeper())
		for step := range 60 {
			// Each filter goes on under a copy of the model that has been through a file.
			state := must(keeper.Save(resumed))
			keeper = must(must(hmm.Load(strings.NewReader(saved(m)))).NewKeeper())
			resumed = must(keeper.Resume(state))
			x := 2 * rng.NormFloat64()
			// The first outlier takes a state far below the smallest float64, and the second brings it back.
			if special, ok := map[int]float64{0: math.NaN(), 20: 1000, 30: math.NaN(), 40: -1000}[step]; ok {
				x = special
			}
			got, want := must(resumed.Update(x)), must(unbroken.Update(x))
			if !slices.Equal(got, want) || resumed.LogLik() != unbroken.LogLik() || resumed.Steps() != step+1 {
				t.Fatalf("%s, step %d: got %v and %v, want %v and %v", name, step, got, resumed.LogLik(), want, unbroken.LogLik())
			}
		}
	}
}

func TestAFilterOfAnotherModelIsRefused(t *testing.T) {
	m, other := must(hmm.New(keptModels()["plain"])), must(must(hmm.New(keptModels()["underflow"])).NewKeeper())
	keeper := must(m.NewKeeper())
	state := must(keeper.Save(m.NewFilter()))
	if _, err := other.Resume(state); !errors.Is(err, hmm.ErrOtherModel) {
		t.Errorf("Resume: %v", err)
	}
	if _, err := other.Save(m.NewFilter()); !errors.Is(err, hmm.ErrOtherModel) {
		t.Errorf("Save: %v", err)
	}
	state[len(state)-9]++
	if _, err := keeper.Resume(state); !errors.Is(err, pack.ErrDamaged) {
		t.Errorf("a damaged filter: %v", err)
	}
}

func TestAFilterOfFormat1Resumes(t *testing.T) {
	f := must(must(modelW().NewKeeper()).Resume(must(os.ReadFile("testdata/format1.filter")))) // after a and b
	printed(t, "belief after a, b, b", must(f.UpdateSymbol(1))[0], 0.245533)
}
