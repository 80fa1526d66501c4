//go:build unix

package cli_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// finish runs hmm to its end, and returns its output and its messages.
func finish(t *testing.T, args ...string) (output, messages string, err error) {
	t.Helper()
	p := start(t, args...)
	text, err := io.ReadAll(p.out)
	check(t, err)
	err = p.Wait()
	return string(text), p.stderr.String(), err
}

func succeed(t *testing.T, args ...string) string {
	t.Helper()
	output, messages, err := finish(t, args...)
	if err != nil {
		t.Fatalf("%v: %v: %s", args, err, messages)
	}
	return output
}

// interleavedTable takes a few megabytes in memory.
func interleavedTable(t *testing.T) string {
	rng, text := rand.New(rand.NewPCG(1, 2)), []byte("id,t,x\n")
	for row := range 150_000 {
		text = fmt.Appendf(text, "%d,%d,%.3f\n", rng.IntN(1500), row, float64(row/20_000%2)+rng.NormFloat64())
	}
	path := filepath.Join(t.TempDir(), "data.csv")
	check(t, os.WriteFile(path, text, 0o600))
	return path
}

func TestDataOnDiskGivesTheSameBytes(t *testing.T) {
	if testing.Short() {
		t.Skip("the table is large")
	}
	data, model := interleavedTable(t), filepath.Join(t.TempDir(), "model.json")
	fit := []string{"fit", data, "--columns", "x", "--states", "2", "--restarts", "1", "--iterations", "3", "--transform", "diff", "-o"}
	succeed(t, append(fit, model)...)
	for _, args := range [][]string{
		append(fit, "-"), append(fit, "-", "--sequence", "id", "--viterbi"),
		{"score", model, data, "--sequence", "id"},
		{"decode", model, data, "--sequence", "id", "--time", "t"},
		{"posterior", model, data},
	} {
		want := succeed(t, args...)
		if succeed(t, append(args, "--memory", "1MB")...) != want {
			t.Errorf("%v gives another result from disk", args)
		}
	}

	before := readFile(t, model)
	t.Setenv("TMPDIR", filepath.Join(filepath.Dir(model), "missing"))
	for _, args := range [][]string{append(fit, model), {"decode", model, data, "-o", model + ".csv"}} {
		_, messages, err := finish(t, append(args, "--memory", "1MB")...)
		if left, _ := os.ReadDir(filepath.Dir(model)); err == nil || !strings.Contains(messages, "set TMPDIR") || len(left) != 1 || readFile(t, model) != before {
			t.Errorf("with no disk, got %v and %q, and %d files", err, messages, len(left))
		}
	}
}

// A limit on the size of files stands for a full disk.
func TestFullDiskLosesNothing(t *testing.T) {
	needProgram(t)
	folder := t.TempDir()
	model := filepath.Join(folder, "model.json")
	check(t, os.WriteFile(model, []byte("the old model"), 0o600))
	messages, err := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -f 0 && exec hmm fit ../../examples/nile.csv --states 2 -o "$0"`, model).CombinedOutput()
	if left, _ := os.ReadDir(folder); err == nil || !strings.Contains(string(messages), "model.json: file too large") || len(left) != 1 || readFile(t, model) != "the old model" {
		t.Errorf("got %v and %q, and %d files", err, messages, len(left))
	}
}

func TestKilledFitResumes(t *testing.T) {
	if testing.Short() {
		t.Skip("the table is large")
	}
	model := filepath.Join(t.TempDir(), "model.json")
	fit := []string{"fit", interleavedTable(t), "--columns", "x", "--states", "3", "--restarts", "1", "--tol", "0", "--iterations", "300", "-o", model}
	succeed(t, fit...)
	want := readFile(t, model)
	check(t, os.WriteFile(model, []byte("the old model"), 0o600))

	p := start(t, fit...)
	var checkpoint []byte
	for deadline := time.Now().Add(time.Minute); !bytes.Contains(checkpoint, []byte("history")); time.Sleep(time.Millisecond) {
		if checkpoint, _ = os.ReadFile(model + ".checkpoint"); time.Now().After(deadline) {
			t.Fatal("no checkpoint was written")
		}
	}
	_, _ = p.Process.Kill(), p.Wait()
	if got := readFile(t, model); got != "the old model" && got != want {
		t.Errorf("the kill left %q", got)
	}

	check(t, os.WriteFile(model+".checkpoint", checkpoint, 0o600))
	if _, messages, err := finish(t, append(fit, "--resume", "--seed", "5")...); err == nil || !strings.Contains(messages, "is from other data") {
		t.Errorf("with another seed, got %v and %q", err, messages)
	}
	succeed(t, append(fit, "--resume")...)
	if _, err := os.Stat(model + ".checkpoint"); readFile(t, model) != want || err == nil {
		t.Error("the resumed run ended elsewhere, or left its checkpoint")
	}
}
