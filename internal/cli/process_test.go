//go:build unix

package cli_test

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gohmm/hmm"
)

// process is a running hmm, with pipes to it and from it.
type process struct {
	*exec.Cmd
	in     io.WriteCloser
	out    io.ReadCloser
	stderr bytes.Buffer
}

func start(t *testing.T, args ...string) *process {
	t.Helper()
	needProgram(t)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	p := &process{Cmd: exec.CommandContext(ctx, "hmm", args...)}
	p.Stderr, p.Env = &p.stderr, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	var err error
	p.in, err = p.StdinPipe()
	check(t, err)
	p.out, err = p.StdoutPipe()
	check(t, err)
	check(t, p.Start())
	return p
}

func (p *process) send(t *testing.T, text string) {
	t.Helper()
	_, err := io.WriteString(p.in, text)
	check(t, err)
}

func TestFilterAnswersEachRowAtOnce(t *testing.T) {
	p := start(t, "filter", "testdata/models/w.json", "-")
	lines := bufio.NewScanner(p.out)
	for _, turn := range [][2]string{{"a\n", "filtered_0,filtered_1"}, {"", "0."}, {"b\n", "0.47"}, {"b\n", "0.245533"}} {
		if p.send(t, turn[0]); !lines.Scan() || !strings.HasPrefix(lines.Text(), turn[1]) {
			t.Fatalf("after %q: got %q, want %q", turn[0], lines.Text(), turn[1])
		}
	}
	check(t, p.in.Close())
	check(t, p.Wait())
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	p := start(t, "sample", "testdata/models/w.json", "--steps", "1000000000000")
	_, err := p.out.Read(make([]byte, 1))
	check(t, err)
	check(t, p.out.Close())
	if err := p.Wait(); err != nil || p.stderr.Len() > 0 {
		t.Errorf("got %v and %q", err, p.stderr.String())
	}
}

// Each call prints by another route.
func TestPipeThatIsClosedAlreadyEndsQuietly(t *testing.T) {
	needProgram(t)
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("../../examples")))
	for _, call := range []string{
		"--version", "--help", "completion bash", "show shop.json", "sample shop.json --steps 3",
		"fit nile.csv --columns volume --states 1 -o nile.json", "estep nile.json nile.csv -o -", "decode nile.json nile.csv --plot nile.svg",
		"anomaly watch nile.csv --time year --period 0 --state watcher.json",
		"tag train tagged.tsv -o pos.tag", "tag run pos.tag tagged.tsv", "tag run pos.tag tagged.tsv --json", "seg cut tagged.tsv",
	} {
		r, w, err := os.Pipe()
		check(t, err)
		check(t, r.Close())
		var stderr bytes.Buffer
		cmd := exec.CommandContext(t.Context(), "hmm", strings.Fields(call)...)
		cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.Env = dir, w, &stderr, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
		if err := cmd.Run(); err != nil || stderr.Len() > 0 {
			t.Errorf("hmm %s: got %v and %q", call, err, stderr.String())
		}
		check(t, w.Close())
	}
}

func TestInterruptLeavesNoHalfWrittenFile(t *testing.T) {
	dir := t.TempDir()
	p := start(t, "filter", "testdata/models/w.json", "-", "-o", filepath.Join(dir, "out.csv"))
	p.send(t, "a\n")
	files := func() int {
		entries, err := os.ReadDir(dir)
		check(t, err)
		return len(entries)
	}
	for deadline := time.Now().Add(time.Minute); files() == 0 && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	check(t, p.Process.Signal(os.Interrupt))
	if err := p.Wait(); err == nil || !strings.Contains(p.stderr.String(), "was not written") || files() > 0 {
		t.Errorf("got %v, %q and %d files", err, p.stderr.String(), files())
	}
}

func TestInterruptedFitSavesTheBestSoFar(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.json")
	// Nothing shows from outside when training has begun, so the wait grows until it has.
	for wait := 100 * time.Millisecond; wait < time.Minute; wait *= 3 {
		p := start(t, "fit", "../../examples/nile.csv", "--states", "2", "--tol", "0", "--iterations", "2000000000", "--restarts", "1", "-o", path)
		time.Sleep(wait)
		check(t, p.Process.Signal(os.Interrupt))
		if p.Wait() != nil {
			continue
		}
		file, err := os.ReadFile(path)
		check(t, err)
		if _, err := hmm.Load(bytes.NewReader(file)); err != nil || !strings.Contains(p.stderr.String(), "saved the best model so far") {
			t.Errorf("got %v and %q", err, p.stderr.String())
		}
		return
	}
	t.Error("no model was saved")
}

func TestInterruptEndsOnlineLearningOfAnIdlePipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.json")
	p := start(t, "fit", "-", "--online", "--init", "testdata/models/w.json", "-o", path)
	p.send(t, strings.Repeat("a\na\nb\nb\nb\n", 50_000)) // more than a pipe holds, so learning has begun
	check(t, p.Process.Signal(os.Interrupt))
	if err := p.Wait(); err != nil || !strings.Contains(p.stderr.String(), "saved the best model so far") {
		t.Errorf("got %v and %q", err, p.stderr.String())
	}
}
