// Package bleve lets the Bleve search engine index Chinese text with package seg.
//
// Importing it registers an analyzer and a tokenizer, both called [Name]. The analyzer is the
// tokenizer with its defaults, followed by Bleve's filters for width and case. A custom tokenizer
// of type Name takes these keys:
//
//	"search"      whether shorter words inside a word are terms too; true by default
//	"dictionary"  the path of the user's words, in jieba's format; they match in any case and width
//	"model"       the path of a model from "hmm seg train"
//
// An index stores the paths, and reads the files again whenever it is opened.
package bleve

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/lang/cjk"
	"github.com/blevesearch/bleve/v2/analysis/token/lowercase"
	"github.com/blevesearch/bleve/v2/registry"

	"github.com/gohmm/hmm/text/seg"
)

// Name is that of the analyzer and of the tokenizer in Bleve's registry.
const Name = "hmm"

func init() {
	if err := errors.Join(registry.RegisterTokenizer(Name, newTokenizer), registry.RegisterAnalyzer(Name, newAnalyzer)); err != nil {
		panic(err)
	}
}

// Tokenizer makes terms of a segmenter's words, except those with no letter or digit. A shorter
// word inside another has the same position.
type Tokenizer struct{ Segmenter *seg.Segmenter }

// Tokenize implements [analysis.Tokenizer].
func (t Tokenizer) Tokenize(input []byte) analysis.TokenStream {
	words := t.Segmenter.Tokens(string(input))
	tokens, stream := make([]analysis.Token, len(words)), make(analysis.TokenStream, 0, len(words))
	// Filters change terms in place, so terms that overlap in the input must not share it.
	terms, position := make([]byte, 0, len(input)*3/2), 1
	for i, word := range words {
		kind, isTerm := typeOf(word.Text)
		if !isTerm {
			continue
		}
		from := len(terms)
		terms = append(terms, word.Text...)
		tokens[i] = analysis.Token{Start: word.Start, End: word.End, Term: terms[from:len(terms):len(terms)], Position: position, Type: kind}
		if stream = append(stream, &tokens[i]); !word.Part {
			position++
		}
	}
	return stream
}

func typeOf(word string) (kind analysis.TokenType, isTerm bool) {
	if strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		return analysis.Ideographic, true
	}
	if strings.ContainsFunc(word, unicode.IsLetter) {
		return analysis.AlphaNumeric, true
	}
	return analysis.Numeric, strings.ContainsFunc(word, unicode.IsNumber)
}

func newAnalyzer(_ map[string]any, cache *registry.Cache) (analysis.Analyzer, error) {
	tokenizer, err := cache.TokenizerNamed(Name)
	filters := []analysis.TokenFilter{cjk.NewCJKWidthFilter(), lowercase.NewLowerCaseFilter()}
	return &analysis.DefaultAnalyzer{Tokenizer: tokenizer, TokenFilters: filters}, err
}

func newTokenizer(config map[string]any, _ *registry.Cache) (analysis.Tokenizer, error) {
	var modelPath, dictionaryPath string
	options := seg.Options{Search: true, IgnoreCase: true, IgnoreWidth: true}
	for key, value := range config {
		var ok bool
		switch key {
		case "type":
			ok = true
		case "search":
			options.Search, ok = value.(bool)
		case "model":
			modelPath, ok = value.(string)
		case "dictionary":
			dictionaryPath, ok = value.(string)
		}
		if !ok {
			return nil, fmt.Errorf("%q cannot be %v; the keys are search (true or false), model and dictionary (paths)", key, value)
		}
	}
	model := seg.Default()
	err := readOptional(modelPath, func(r io.Reader) (err error) {
		model, err = seg.Load(r)
		return err
	})
	if err != nil {
		return nil, err
	}
	s := seg.New(model, options)
	return Tokenizer{s}, readOptional(dictionaryPath, s.LoadDictionary)
}

func readOptional(path string, read func(io.Reader) error) error {
	if path == "" {
		return nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := read(bytes.NewReader(content)); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
