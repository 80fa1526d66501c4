package hmm_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/testenv"
)

func gathered(t *testing.T, m *hmm.Model, d *hmm.Data, shard string) []byte {
	var file bytes.Buffer
	if err := must(m.Expect(t.Context(), d, shard)).Save(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestBadStatisticsAreRefused(t *testing.T) {
	m := modelW()
	file := gathered(t, m, letters("ab"), "x")
	load := func() *hmm.Statistics { return must(hmm.LoadStatistics(bytes.NewReader(file))) }
	refused(t, load().Add(load()), `shard "x" is there twice`)

	next := must(hmm.Maximize(load(), hmm.Spec{Init: m})).Model
	_, err := hmm.Maximize(load(), hmm.Spec{Init: next})
	later := must(next.Expect(t.Context(), letters("ba"), "y"))
	if !errors.Is(err, hmm.ErrStale) || !errors.Is(load().Add(later), hmm.ErrStale) {
		t.Errorf("stale statistics give %v", err)
	}
	for i := range file {
		damaged := slices.Clone(file)
		damaged[i] ^= 4
		for _, text := range [][]byte{damaged, file[:i]} {
			if _, err := hmm.LoadStatistics(bytes.NewReader(text)); err == nil || !strings.Contains(err.Error(), "statistics") {
				t.Fatalf("damage at byte %d gives %v", i, err)
			}
		}
	}
}

// The figures are those of one EM step on ab and ba, worked out by enumeration.
func TestShardsGiveTheTextbookUpdate(t *testing.T) {
	m := modelW()
	total := must(hmm.LoadStatistics(bytes.NewReader(gathered(t, m, letters("ab"), "1"))))
	if err := total.Add(must(m.Expect(t.Context(), letters("ba"), "2"))); err != nil {
		t.Fatal(err)
	}
	step := must(hmm.Maximize(total, hmm.Spec{Init: m, Plain: true}))
	printed(t, "before", step.Objective, -3.249747)
	printed(t, "after", must(step.Model.Score(letters("ab", "ba"))), -2.808174)
}

func TestResumedTrainingEndsWithTheSameBytes(t *testing.T) {
	d, _, err := fourStates(fourLevels).Sample(1, 400, 300)
	start := must(hmm.Fit(t.Context(), must(d, err), hmm.Spec{States: 3, Iterations: 1, Restarts: 1})).Model
	for i, spec := range []hmm.Spec{
		{Init: start, Iterations: 25},
		{Init: start, Iterations: 12, Durations: 4},
		{Init: start, Iterations: 8, Viterbi: true},
		{Init: must(hmm.Fit(t.Context(), d, hmm.Spec{States: 2, Emission: emit.Mixture{}, Iterations: 1, Restarts: 1})).Model, Iterations: 12},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			var files [][]byte
			spec.Checkpoint = new(hmm.Checkpoint)
			spec.Checkpoint.Changed = func() error {
				var file bytes.Buffer
				err := spec.Checkpoint.Save(&file)
				files = append(files, file.Bytes())
				return err
			}
			want := must(hmm.Fit(t.Context(), d, spec))
			for done, file := range files {
				updates := 0
				spec.Checkpoint, spec.Progress = must(hmm.LoadCheckpoint(bytes.NewReader(file))), func(hmm.Progress) { updates++ }
				got := must(hmm.Fit(t.Context(), d, spec))
				if saved(got.Model) != saved(want.Model) || !slices.Equal(got.History, want.History) || got.Stopped != want.Stopped || updates != len(files)-1-done {
					t.Fatalf("resumed after %d of %d updates, it made %d more, and ended elsewhere or as %v", done+1, len(files), updates, got.Stopped)
				}
			}
			spec.Checkpoint = must(hmm.LoadCheckpoint(bytes.NewReader(files[0])))
			if must(hmm.Fit(t.Context(), series(0, 1, 2, 3, 1), spec)); spec.Checkpoint.Resumed() {
				t.Error("the checkpoint was used for other data")
			}
		})
	}
}

func TestFailedCheckpointEndsTraining(t *testing.T) {
	full := errors.New("the disk is full")
	_, err := hmm.Fit(t.Context(), letters("abbab"), hmm.Spec{Init: modelW(), Restarts: 2, Checkpoint: &hmm.Checkpoint{Changed: func() error { return full }}})
	if !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
}

func TestTrainingFromShardsIsFit(t *testing.T) {
	var shards []*hmm.Data
	var values []float64
	for seed := range uint64(3) {
		d, _, err := fourStates(fourLevels).Sample(seed, 300)
		shards, values = append(shards, must(d, err)), append(values, d.Values()...)
	}
	gather := func(ctx context.Context, m *hmm.Model) (total *hmm.Statistics, err error) {
		m = must(hmm.Load(strings.NewReader(saved(m)))) // as another machine has it
		total = must(m.Expect(ctx, shards[0], "0"))
		return total, errors.Join(total.Add(must(m.Expect(ctx, shards[1], "1"))), total.Add(must(m.Expect(ctx, shards[2], "2"))))
	}
	all := must(hmm.Numbers(values, shards[0].Columns(), 300, 300, 300))
	start := func(spec hmm.Spec) *hmm.Model {
		spec.States, spec.Iterations, spec.Restarts = 3, 1, 1
		return must(hmm.Fit(t.Context(), all, spec)).Model
	}
	for i, spec := range []hmm.Spec{
		{Init: start(hmm.Spec{})},
		{Init: start(hmm.Spec{Durations: 3}), Iterations: 6},
		{Init: start(hmm.Spec{}), Constraints: hmm.Constraints{Topology: hmm.Ring, SameStay: true}},
	} {
		want, got := must(hmm.Fit(t.Context(), all, spec)), must(hmm.FitShards(t.Context(), gather, spec))
		if math.Abs(got.BIC/want.BIC-1) > 1e-9 || got.Iterations != want.Iterations || got.Stopped != want.Stopped {
			t.Errorf("spec %d: got %+v, want %+v", i, got, want)
		}
	}
}

func TestStoredFilesOpen(t *testing.T) {
	s := must(hmm.LoadStatistics(bytes.NewReader(must(os.ReadFile("testdata/ab-ba.stats")))))
	step := must(hmm.Maximize(s, hmm.Spec{Init: modelW(), Plain: true}))
	printed(t, "after", must(step.Model.Score(letters("ab", "ba"))), -2.808174)

	var again bytes.Buffer
	file := must(os.ReadFile("testdata/w.checkpoint"))
	if err := must(hmm.LoadCheckpoint(bytes.NewReader(file))).Save(&again); err != nil || !bytes.Equal(again.Bytes(), file) {
		t.Errorf("the checkpoint comes back as %s, with %v", &again, err)
	}
}

func FuzzStatistics(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/ab-ba.stats")))
	f.Fuzz(func(t *testing.T, file []byte) {
		s, err := hmm.LoadStatistics(bytes.NewReader(testenv.Resealed(file)))
		if err != nil {
			return
		}
		if step, err := hmm.Maximize(s, hmm.Spec{Init: modelW()}); err == nil {
			if _, err := hmm.New(step.Model.Params()); err != nil {
				t.Errorf("the next model is not valid: %v", err)
			}
		}
	})
}

func FuzzCheckpoint(f *testing.F) {
	var file bytes.Buffer
	spec, d := hmm.Spec{Init: modelW(), Iterations: 2, Checkpoint: new(hmm.Checkpoint)}, letters("abbab")
	must(hmm.Fit(f.Context(), d, spec))
	if err := spec.Checkpoint.Save(&file); err != nil {
		f.Fatal(err)
	}
	f.Add(file.Bytes())
	f.Fuzz(func(t *testing.T, file []byte) {
		checkpoint, err := hmm.LoadCheckpoint(bytes.NewReader(file))
		if err != nil {
			return
		}
		if fit, err := hmm.Fit(t.Context(), d, hmm.Spec{Init: modelW(), Iterations: 6, Checkpoint: checkpoint}); err == nil && fit.Iterations > 6 {
			t.Errorf("it made %d updates", fit.Iterations)
		}
	})
}

// Each stage is too long for the search to take whole, and so is found on an abridgement.
func TestLeftToRightStagesOfOneLongSequence(t *testing.T) {
	if testing.Short() {
		t.Skip("the sequence is long")
	}
	values := make([]float64, 1_100_000)
	for i := range values {
		values[i] = float64(i%7) + float64(20*min(i/300_000, 1))
	}
	spec := hmm.Spec{States: 2, Restarts: 1, Constraints: hmm.Constraints{Topology: hmm.LeftToRight}}
	if stay := must(hmm.Fit(t.Context(), series(values...), spec)).Model.Dwell()[0]; math.Abs(stay/300_000-1) > 0.02 {
		t.Errorf("the first stage lasts %v steps", stay)
	}
}
