package seg_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gohmm/hmm/text/seg"
)

func wantWords(t *testing.T, s *seg.Segmenter, text string, words ...string) {
	t.Helper()
	got := s.Cut(text)
	for _, word := range words {
		if !slices.Contains(got, word) {
			t.Errorf("%q is not among %q", word, got)
		}
	}
}

func TestEntriesWithSymbolsOrSpaces(t *testing.T) {
	entries := []string{"玛丽·居里", "β-葡聚糖", "Go Modules", "[鼓掌]"}
	add := func(frequency float64) func(*testing.T, *seg.Segmenter) {
		return func(t *testing.T, s *seg.Segmenter) {
			for _, word := range entries {
				check(t, s.Add(seg.Entry{Word: word, Frequency: frequency}))
			}
		}
	}
	load := func(mark, ending string) func(*testing.T, *seg.Segmenter) {
		return func(t *testing.T, s *seg.Segmenter) {
			check(t, s.LoadDictionary(strings.NewReader(mark+strings.Join(entries, ending)+ending)))
		}
	}
	for name, setUp := range map[string]func(*testing.T, *seg.Segmenter){
		"added": add(0), "added as rare": add(1), "file": load("", "\n"), "frequencies": load("", " 3\n"),
		"tags": load("", " 3 nz\n"), "BOM and CRLF": load("\ufeff", "\r\n"), "tabs": load("", "\t10\tn\r\n"),
	} {
		t.Run(name, func(t *testing.T) {
			eachSegmenter(t, seg.Options{}, func(t *testing.T, s *seg.Segmenter) {
				setUp(t, s)
				wantWords(t, s, "玛丽·居里没用过Go Modules[鼓掌]", "玛丽·居里", "Go Modules", "[鼓掌]")
				wantWords(t, s, "燕麦含β-葡聚糖", "β-葡聚糖")
			})
		})
	}
}

func TestNumbersAndAddressesAreNeverCutInside(t *testing.T) {
	pieces := []string{"1,280.50", "3.5%", "RX580", "https://example.com/a_(b)?q=1&r=2", "first.last+x@example.org", "www.example.cn/a"}
	text := "票价1,280.50元，涨了3.5%，型号RX580，见" + pieces[3] + "。或写信给" + pieces[4] + "，网址" + pieces[5] + "吧"
	eachSegmenter(t, seg.Options{Tags: true}, func(t *testing.T, s *seg.Segmenter) {
		words := s.Cut(text)
		for _, piece := range pieces {
			if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, piece) }) {
				t.Errorf("%q is cut inside: %q", piece, words)
			}
		}
	})
	for _, knownOnly := range []bool{false, true} {
		plain, tagging := seg.New(seg.Default(), seg.Options{KnownOnly: knownOnly}), seg.New(seg.Default(), seg.Options{KnownOnly: knownOnly, Tags: true})
		wantWords(t, plain, text, pieces...)
		if !slices.EqualFunc(plain.Cut(text), tagging.Tokens(text), func(word string, t seg.Token) bool { return word == t.Text && t.Tag != "" }) {
			t.Errorf("tagging gives other words: %v", tagging.Tokens(text))
		}
	}
}

func wantToken(t *testing.T, s *seg.Segmenter, text string, want seg.Token) {
	t.Helper()
	if got := s.Tokens(text); !slices.Contains(got, want) {
		t.Errorf("%+v is not among %+v", want, got)
	}
}

func TestOffsetsReferToTheOriginalText(t *testing.T) {
	s := seg.New(seg.Default(), seg.Options{IgnoreCase: true, IgnoreWidth: true})
	wantToken(t, s, "我用iPhone15看Go语言", seg.Token{Text: "iPhone15", Start: 6, End: 14, CharStart: 2, CharEnd: 10})
	wantToken(t, s, "我用iPhone15看Go语言", seg.Token{Text: "Go", Start: 17, End: 19, CharStart: 11, CharEnd: 13})
	check(t, s.Add(seg.Entry{Word: "istanbul机场"}))
	const text = "去\x01\xffİstanbul机场吧"
	checkTokens(t, s, text)
	wantToken(t, s, text, seg.Token{Text: "\xff", Start: 4, End: 5, CharStart: 2, CharEnd: 3})
	wantToken(t, s, text, seg.Token{Text: "İstanbul机场", Start: 5, End: 20, CharStart: 3, CharEnd: 13})
}

func TestRareCharacters(t *testing.T) {
	eachSegmenter(t, seg.Options{}, func(t *testing.T, s *seg.Segmenter) {
		const next = "我们今天在学校学习中文。"
		alone := s.Cut(next)
		for _, rare := range []string{"𠮷", "㐀", "\U000323af"} {
			if after := s.Cut("他叫" + rare + "。" + next); !slices.Equal(after[len(after)-len(alone):], alone) {
				t.Errorf("got %q, want it to end in %q", after, alone)
			}
		}
		check(t, s.Add(seg.Entry{Word: "𠮷野家"}))
		wantToken(t, s, "我去𠮷野家", seg.Token{Text: "𠮷野家", Start: 6, End: 16, CharStart: 2, CharEnd: 5})
	})
	// They are Han, so they can be part of an unknown word.
	s := seg.New(seg.Default(), seg.Options{})
	wantWords(t, s, "我去𠮷野家", "𠮷野家")
	wantWords(t, s, "我去㐀野家", "㐀野家")
}
