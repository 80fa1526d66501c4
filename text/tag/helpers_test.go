package tag

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}

func parse(text string, o ReadOptions) (*Corpus, error) {
	r, err := NewReader(strings.NewReader(text), "in", o)
	if err != nil {
		return nil, err
	}
	c := new(Corpus)
	return c, r.ReadAll(c)
}

// slashed reads sentences written as "the/D dog/N".
func slashed(t testing.TB, sentences ...string) *Corpus {
	c, err := parse(strings.Join(sentences, "\n"), ReadOptions{Tags: true, Lines: true})
	check(t, err)
	return c
}

func readFile(t testing.TB, path, column string) *Corpus {
	text, err := os.ReadFile(path)
	check(t, err)
	c, err := parse(string(text), ReadOptions{Tags: true, TagColumn: column})
	check(t, err)
	return c
}

const examples = "../../examples/tagged.tsv"

func train(t testing.TB, c *Corpus, o Options) *Model {
	m, err := Train(t.Context(), c, o)
	check(t, err)
	return m
}

func saved(t testing.TB, m *Model) []byte {
	var file bytes.Buffer
	check(t, m.Save(&file))
	return file.Bytes()
}

func evaluate(t testing.TB, m *Model, c *Corpus) *Report {
	r, err := m.Evaluate(c, 1)
	check(t, err)
	return r
}
