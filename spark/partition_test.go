package spark_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/testenv"
	"github.com/gohmm/hmm/spark"
)

func packed(t testing.TB, d *hmm.Data) []byte {
	var file bytes.Buffer
	if err := (spark.Partition{Data: d, Names: []string{"ann", "bo"}}).Save(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestPartitionKeepsItsDataAndNames(t *testing.T) {
	symbols := must(hmm.Symbols([]int32{0, hmm.Missing, 0, 1}, 1, 3))
	for _, d := range []*hmm.Data{must(hmm.Numbers([]float64{1, 2, 3, 4, 5, 6}, 2, 1, 2)), symbols} {
		got := must(spark.LoadPartition(bytes.NewReader(packed(t, d)))).Data
		if from, _ := got.Bounds(1); from != 1 || got.Columns() != d.Columns() || !slices.Equal(got.Values(), d.Values()) || !slices.Equal(got.Symbols(), d.Symbols()) {
			t.Errorf("got %+v, want %+v", got, d)
		}
	}
	p := must(spark.LoadPartition(bytes.NewReader(packed(t, symbols))))
	m := must(hmm.Load(strings.NewReader(`{"start": [1], "transitions": [[1]], "emission": {"type": "categorical", "probabilities": [[1, 0]]}}`)))
	_, err := m.Expect(t.Context(), p.Data, "0")
	refused(t, p.Locate(err), `in sequence "bo", at step 3`)
}

func FuzzPartition(f *testing.F) {
	f.Add(packed(f, must(hmm.Numbers([]float64{1, 2, 3}, 1, 1, 2))))
	f.Fuzz(func(t *testing.T, file []byte) {
		if p, err := spark.LoadPartition(bytes.NewReader(testenv.Resealed(file))); err == nil && p.Data.Sequences() != len(p.Names) {
			t.Errorf("%d sequences have %d names", p.Data.Sequences(), len(p.Names))
		}
	})
}

func TestLargePartitionComesWhole(t *testing.T) {
	values := make([]float64, 100_000)
	values[len(values)-1] = 7
	file := packed(t, must(hmm.Numbers(values, 1, 1, len(values)-1)))
	if got := must(spark.LoadPartition(bytes.NewReader(file))); !slices.Equal(got.Data.Values(), values) {
		t.Error("its values changed")
	}
	_, err := spark.LoadPartition(bytes.NewReader(file[:len(file)/2]))
	refused(t, err, "bytes instead of")
}
