package bleve_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/registry"

	segbleve "github.com/gohmm/hmm/text/seg/bleve"
)

func Example() {
	mapping := bleve.NewIndexMapping()
	mapping.DefaultAnalyzer = segbleve.Name
	index, err := bleve.NewMemOnly(mapping)
	if err != nil {
		log.Fatal(err)
	}
	for id, text := range map[string]string{"academy": "他在中国科学院工作", "school": "这门学科很有用"} {
		if err := index.Index(id, text); err != nil {
			log.Fatal(err)
		}
	}
	found, err := index.Search(bleve.NewSearchRequest(bleve.NewMatchPhraseQuery("科学院工作")))
	if err != nil {
		log.Fatal(err)
	}
	for _, hit := range found.Hits {
		fmt.Println(hit.ID)
	}
	// Output: academy
}

func TestAnalyzer(t *testing.T) {
	analyzer, err := registry.NewCache().AnalyzerNamed(segbleve.Name)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, token := range analyzer.Analyze([]byte("自然语言，用Ｇo 2")) {
		got = append(got, fmt.Sprintf("%s@%d[%d,%d)", token.Term, token.Position, token.Start, token.End))
	}
	if want := "自然@1[0,6) 语言@1[6,12) 自然语言@1[0,12) 用@2[15,18) go@3[18,22) 2@4[23,24)"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestSettings(t *testing.T) {
	path := filepath.Join(t.TempDir(), "words.dict")
	if err := os.WriteFile(path, []byte("Go语言\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	tokenizer, err := registry.NewCache().DefineTokenizer("mine", map[string]any{"type": segbleve.Name, "dictionary": path, "search": false})
	if err != nil {
		t.Fatal(err)
	}
	if got := tokenizer.Tokenize([]byte("GO语言")); len(got) != 1 {
		t.Errorf("got %v", got)
	}
	for key, value := range map[string]any{"model": path, "dictionary": path + ".missing", "search": "yes", "unknown": 1} {
		if _, err := registry.NewCache().DefineTokenizer("mine", map[string]any{"type": segbleve.Name, key: value}); err == nil {
			t.Errorf("%s: %v is accepted", key, value)
		}
	}
}
