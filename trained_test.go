package hmm_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/gohmm/hmm"
)

func TestTrainingRecordIsKeptApartFromTheModel(t *testing.T) {
	m, err := hmm.Load(strings.NewReader(walkRun))
	if err != nil {
		t.Fatal(err)
	}
	record := &hmm.Training{
		Rows: 9, Sequences: 2, Stopped: "converged", History: []float64{-7.5, -1.0 / 3}, Warnings: []string{"few rows"},
		Candidates: []hmm.Comparison{{States: 1, LogLik: -9, HeldOut: new(-10.0)}, {States: 2, Collapsed: true}},
	}
	var whole, bare strings.Builder
	if err := (hmm.Trained{Model: m, Training: record}).Save(&whole); err != nil {
		t.Fatal(err)
	}
	loaded, err := hmm.LoadTrained(strings.NewReader(whole.String()))
	if err != nil || !reflect.DeepEqual(loaded.Training, record) {
		t.Fatalf("got %+v and %v from\n%s", loaded.Training, err, &whole)
	}
	if err := loaded.Model.Save(&bare); err != nil || bare.String() != walkRun {
		t.Errorf("the model alone is saved as\n%s\nwith error %v", &bare, err)
	}
}
