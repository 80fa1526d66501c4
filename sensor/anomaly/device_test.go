package anomaly_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gohmm/hmm/internal/testenv"
)

func TestASmallProgramRunsOnARM(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds for another processor")
	}
	testenv.Tool(t, "qemu-arm")
	program := filepath.Join(t.TempDir(), "device")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", program, "../../bench/anomaly/device")
	build.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm", "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if size := must(os.Stat(program)).Size(); size >= 4e6 {
		t.Errorf("the program takes %d bytes", size)
	}
	run := exec.CommandContext(t.Context(), "qemu-arm", program, "testdata/model.json")
	run.Stdin = strings.NewReader("0,20.5\n1,19.5\n2,10\n")
	if out, err := run.CombinedOutput(); err != nil || !strings.HasPrefix(string(out), "line 3: surprise in column 1") {
		t.Errorf("got %v: %s", err, out)
	}
}
