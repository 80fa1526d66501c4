package seg_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"github.com/gohmm/hmm/text/seg"
)

// fragments are what random texts are made of: words, and all that clings, joins or is broken.
var fragments = strings.Split("中|将|中将|学生|北京|的|哈|𠮷|葛\U000e0100|。|，|——| |\u3000|\u00a0|\t|\n|\r|\r\n|\x00|\x01|\xff|\xe4\xb8|\xb8|\xed\xa0\x80|\xe0\x80\x80|\ufffd|"+
	"\u0301|\u200d|\ufe0f|\u20e3|\u3099|\u302a|ﾞ|👨|👩|🏽|🇨|🇳|❤|©|〰|\u0600|ൎ|ᄀ|ᅡ|ᆨ|한|क|्|ष|ि|ก|ำ|か|"+
	"a|Go|İ|ｇ|1|２|280|.|,|%|-|'|@|(|)|/|://|a.cn|\"|\\", "|")

func randomText(r *rand.Rand, pieces int) string {
	var text strings.Builder
	for range pieces {
		if r.IntN(20) == 0 {
			text.WriteByte(byte(r.Uint32()))
		} else {
			text.WriteString(fragments[r.IntN(len(fragments))])
		}
	}
	return text.String()
}

// characterStarts follows Unicode's rules over the whole text. A byte that is not UTF-8 stands alone.
func characterStarts(text string) []bool {
	starts := make([]bool, len(text)+1)
	valid := []byte(text)
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == utf8.RuneError && size == 1 {
			valid[i] = 1 // a control character, to which nothing clings
		}
		i += size
	}
	for clusters := graphemes.FromBytes(valid); clusters.Next(); {
		starts[clusters.Start()] = true
	}
	starts[len(text)] = true
	return starts
}

// checkTokens requires that tokens and white space rebuild a text, and that none splits a character.
func checkTokens(t *testing.T, s *seg.Segmenter, text string) {
	t.Helper()
	starts, at, characters := characterStarts(text), 0, 0
	for _, token := range s.Tokens(text) {
		from := characters + utf8.RuneCountInString(text[at:token.Start])
		switch {
		case token.Text == "" || token.Text != text[token.Start:token.End]:
			t.Fatalf("%+q: %+v is not at its offsets", text, token)
		case !starts[token.Start] || !starts[token.End]:
			t.Fatalf("%+q: %+q at %d splits a character", text, token.Text, token.Start)
		case token.CharStart != from || token.CharEnd != from+utf8.RuneCountInString(token.Text):
			t.Fatalf("%+q: %+v does not begin at character %d", text, token, from)
		case !(token.Confidence >= 0 && token.Confidence <= 1):
			t.Fatalf("%+q: %+v has no probability", text, token)
		case token.Part:
			continue
		case strings.TrimSpace(text[at:token.Start]) != "":
			t.Fatalf("%+q: %+q is lost", text, text[at:token.Start])
		}
		at, characters = token.End, token.CharEnd
	}
	if strings.TrimSpace(text[at:]) != "" {
		t.Fatalf("%+q: %+q is lost", text, text[at:])
	}
}

func addRules(t testing.TB, s *seg.Segmenter) {
	check(t, s.LoadDictionary(strings.NewReader("Go 中\n👨\n。，\n哈哈哈哈哈哈\n北京 0\n")))
	check(t, s.Split("中", "将"))
}

var allOptions = seg.Options{IgnoreCase: true, IgnoreWidth: true, Search: true, Tags: true, Confidence: true}

func TestAnyBytesAreRebuilt(t *testing.T) {
	texts := 4000
	if testing.Short() {
		texts = 100
	}
	eachSegmenter(t, allOptions, func(t *testing.T, s *seg.Segmenter) {
		r := rand.New(rand.NewPCG(1, 2))
		for range 2 {
			for range texts {
				checkTokens(t, s, randomText(r, r.IntN(12)))
			}
			checkTokens(t, s, randomText(r, 10*texts+2000))
			addRules(t, s)
		}
	})
}

// Every character of the basic plane, as the table of plain characters must know each.
func TestNoCharacterIsPartedFromItsNeighbour(t *testing.T) {
	if testing.Short() {
		t.Skip("skipped: slow")
	}
	s := seg.New(seg.Default(), seg.Options{KnownOnly: true})
	for r := range rune(0x10000) {
		c := string(r)
		checkTokens(t, s, "，"+c+c+"，a"+c+"1 "+c+"\u200d❤")
	}
}

func FuzzTokens(f *testing.F) {
	f.Add("票价1,280.50元\xff👨\u200d👩 a@b.cn 中将")
	s := seg.New(seg.Default(), allOptions)
	addRules(f, s)
	f.Fuzz(func(t *testing.T, text string) { checkTokens(t, s, text) })
}

// Each of these would run into the time limit if its cost were quadratic.
func TestLongLinesOfOneThing(t *testing.T) {
	size := 1 << 20
	if testing.Short() {
		size = 20 << 10
	}
	s := seg.New(seg.Default(), seg.Options{})
	addRules(t, s)
	for _, piece := range []string{"哈", "自然语言处理", "㐀", "a", "1,", "a.bc/(", "a.bc/)", "a@", "a+", "\u0301", "🇨", "\xff", "\u0600\xff", " "} {
		text := strings.Repeat(piece, size/len(piece))
		var out strings.Builder
		check(t, s.Stream(&out, strings.NewReader(text), seg.Plain, 0))
		if strings.ReplaceAll(out.String(), " ", "") != strings.TrimSpace(text)+"\n" {
			t.Errorf("a line of %+q is not rebuilt", piece)
		}
	}
}
