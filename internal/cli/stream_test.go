package cli_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

// The table spans several blocks, and has short sequences, long ones, and short ones that come back.
func TestStreamingAgreesWithTheLibrary(t *testing.T) {
	needProgram(t)
	const path = "testdata/models/levels.json"
	saved, err := os.ReadFile(path)
	check(t, err)
	m, err := hmm.Load(bytes.NewReader(saved))
	check(t, err)
	random := rand.New(rand.NewPCG(1, 2))
	file := []byte("sequence,step,x,y\n")
	var filters []*hmm.Filter
	var filtered, scores []float64
	for len(file) < 700_000 {
		id := len(filters)
		if id > 0 && random.IntN(4) == 0 {
			id = random.IntN(id)
		} else {
			filters = append(filters, m.NewFilter())
		}
		for range []int{1, 2, 3, 5, 8, 13, 21, 200}[random.IntN(8)] {
			x, y := 5+random.NormFloat64()/2, random.NormFloat64()-3
			file = fmt.Appendf(file, "s%d,%d,%v,%v\n", id, filters[id].Steps(), x, y)
			belief, err := filters[id].Update(x, y)
			check(t, err)
			filtered = append(filtered, belief[0])
		}
	}
	for _, f := range filters {
		scores = append(scores, f.LogLik())
	}
	for command, c := range map[string]struct {
		column string
		want   []float64
	}{"filter": {"filtered_0", filtered}, "score": {"loglik", scores}} {
		cmd := exec.CommandContext(t.Context(), "hmm", command, path, "-", "--time", "step")
		cmd.Stdin = bytes.NewReader(file)
		out, err := cmd.Output()
		check(t, err)
		r, err := table.NewReader(bytes.NewReader(out), command, table.Options{Columns: []string{c.column}})
		check(t, err)
		got, err := r.ReadAll()
		check(t, err)
		if got.Len != len(c.want) {
			t.Fatalf("%s: got %d rows, want %d", command, got.Len, len(c.want))
		}
		for row, want := range c.want {
			if !(math.Abs(got.Values[row]-want) <= 1e-9*max(1, math.Abs(want))) {
				t.Fatalf("%s, row %d: got %v, want %v", command, row, got.Values[row], want)
			}
		}
	}
}
