package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/gohmm/hmm/internal/testenv"
)

func TestTheDefaultModelIsUpToDate(t *testing.T) {
	const dictionary = "/usr/lib/python3/dist-packages/jieba/dict.txt"
	if testing.Short() {
		t.Skip("skipped: slow")
	}
	if _, err := os.Stat(dictionary); err != nil {
		testenv.Missing(t, "python3-jieba")
	}
	testenv.Tool(t, "opencc")
	path := filepath.Join(t.TempDir(), "default.seg")
	if err := run(dictionary, path); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(path)
	if want, err := os.ReadFile("../../default.seg"); err != nil || !bytes.Equal(got, want) {
		t.Errorf("default.seg is not what the generator makes of this jieba and OpenCC (%v)", err)
	}
}
