// Package testenv finds the test material that is kept outside the repository.
package testenv

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Shared returns the path of a file or folder under ../shared, beside the checkout.
// Without it the test is skipped, unless HMM_TEST_NO_SKIP is set, as it is in CI.
func Shared(t testing.TB, name string) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(here), "..", "..", "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Missing(t, "../shared/"+name)
	}
	return path
}

// Missing skips a test that lacks what it needs, or fails it if HMM_TEST_NO_SKIP is set.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("HMM_TEST_NO_SKIP") != "" {
		t.Fatalf("%s is missing", what)
	}
	t.Skipf("skipped: %s is missing", what)
}
