// Package testenv finds the test material that is kept outside the repository, and damages files for fuzzing.
package testenv

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
)

// start is the folder of the package under test, before any test changes it.
var start, _ = os.Getwd()

// Shared returns the path of a file or folder under ../shared, beside the checkout.
// Without it the test is skipped, unless HMM_TEST_NO_SKIP is set, as it is in CI.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(t), "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Missing(t, "../shared/"+name)
	}
	return path
}

// Root returns the folder of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	for folder := start; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "cmd", "hmm")); err == nil {
			return folder
		}
	}
	t.Fatalf("%s is not in the checkout", start)
	return ""
}

// Missing skips a test that lacks what it needs, or fails it if HMM_TEST_NO_SKIP is set.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("HMM_TEST_NO_SKIP") != "" {
		t.Fatalf("%s is missing", what)
	}
	t.Skipf("skipped: %s is missing", what)
}

// Tool calls [Missing] unless a program is installed.
func Tool(t testing.TB, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		Missing(t, name)
	}
}

// NeedProgram skips a test where hmm cannot be started, as under an emulator of another processor.
func NeedProgram(t testing.TB) {
	t.Helper()
	if err := exec.CommandContext(t.Context(), "hmm", "--version").Run(); errors.Is(err, syscall.ENOEXEC) {
		t.Skip("skipped: this machine cannot start a program built for", runtime.GOARCH)
	}
}
