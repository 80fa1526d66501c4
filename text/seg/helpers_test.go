package seg_test

import (
	"context"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/gohmm/hmm/internal/testenv"
	"github.com/gohmm/hmm/internal/textfile"
	"github.com/gohmm/hmm/text/seg"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func corpus(t testing.TB, name string) [][]string {
	t.Helper()
	file := must(os.Open(testenv.Shared(t, "data/text/"+name)))
	defer func() { check(t, file.Close()) }()
	return must(seg.ReadCorpus(must(textfile.Open(file, ""))))
}

func raw(sentences [][]string) (lines []string) {
	for _, words := range sentences {
		lines = append(lines, strings.Join(words, ""))
	}
	return lines
}

func tinyCorpus() [][]string {
	return must(seg.ReadCorpus(strings.NewReader(string(must(os.ReadFile("testdata/corpus.txt"))))))
}

// models has one model of each kind.
var models = sync.OnceValue(func() map[string]*seg.Model {
	return map[string]*seg.Model{
		"default":  seg.Default(),
		"fast":     must(seg.Train(tinyCorpus())),
		"accurate": must(seg.TrainAccurate(context.Background(), tinyCorpus(), 0)),
	}
})

// eachSegmenter runs a test with each kind of model, and with the HMM off.
func eachSegmenter(t *testing.T, o seg.Options, test func(*testing.T, *seg.Segmenter)) {
	for name, m := range models() {
		t.Run(name, func(t *testing.T) { test(t, seg.New(m, o)) })
	}
	t.Run("known only", func(t *testing.T) {
		o.KnownOnly = true
		test(t, seg.New(seg.Default(), o))
	})
}

// wantCut takes the words with | between them.
func wantCut(t *testing.T, s *seg.Segmenter, want string) {
	t.Helper()
	if got := strings.Join(s.Cut(strings.ReplaceAll(want, "|", "")), "|"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
