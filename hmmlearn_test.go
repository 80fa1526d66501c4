package hmm_test

import (
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/gohmm/hmm"
)

// TestExportFromHmmlearn runs the Python of docs/hmmlearn.md on models that hmmlearn has fitted.
func TestExportFromHmmlearn(t *testing.T) {
	python := os.Getenv("HMM_TEST_PYTHON")
	if python == "" {
		t.Skip("skipped: HMM_TEST_PYTHON does not name a Python with hmmlearn")
	}
	export := regexp.MustCompile("(?s)```python\n(.*?)```").FindSubmatch(must(os.ReadFile("docs/hmmlearn.md")))[1]
	cmd := exec.CommandContext(t.Context(), python, "-c", string(export)+string(must(os.ReadFile("testdata/hmmlearn_models.py"))))
	cmd.Dir, cmd.Stderr = t.TempDir(), t.Output()
	var results map[string]struct {
		Values []float64
		LogLik float64
		Path   []int32
	}
	if err := json.Unmarshal(must(cmd.Output()), &results); err != nil || len(results) != 7 {
		t.Fatalf("%d results: %v", len(results), err)
	}
	for name, want := range results {
		file := must(os.Open(filepath.Join(cmd.Dir, name+".json")))
		model := must(hmm.Load(file))
		_ = file.Close()
		data := must(hmm.Numbers(want.Values, len(want.Values)/len(want.Path)))
		if name == "categorical" {
			symbols := make([]int32, len(want.Values))
			for i, x := range want.Values {
				symbols[i] = int32(x)
			}
			data = must(hmm.Symbols(symbols))
		}
		if got := must(model.Score(data)); math.Abs(got-want.LogLik) > 1e-8 {
			t.Errorf("%s: the log-likelihood is %v, want %v", name, got, want.LogLik)
		}
		if !slices.Equal(must(model.Decode(data)).States, want.Path) {
			t.Errorf("%s: the path differs from hmmlearn's", name)
		}
	}
}
