package hmm_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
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
			if _, err := hmm.LoadStatistics(bytes.NewReader(text)); err == nil {
				t.Fatalf("damage at byte %d goes unnoticed", i)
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
