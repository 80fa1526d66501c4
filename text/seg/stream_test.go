package seg_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/gohmm/hmm/text/seg"
)

func stream(t *testing.T, s *seg.Segmenter, from io.Reader, format seg.Format, workers int) string {
	t.Helper()
	var out strings.Builder
	check(t, s.Stream(&out, from, format, workers))
	return out.String()
}

func TestStreamKeepsLines(t *testing.T) {
	s := seg.New(seg.Default(), seg.Options{})
	for text, want := range map[string]string{"": "", "\n": "\n", "你好": "你好\n", "\t他来了 \r\n\r\n \t\n你好\r再见\r": "他 来 了\n\n\n你好\n再见\n"} {
		for _, from := range []io.Reader{strings.NewReader(text), iotest.DataErrReader(iotest.OneByteReader(strings.NewReader(text)))} {
			if got := stream(t, s, from, seg.Plain, 2); got != want {
				t.Errorf("%q gives %q, want %q", text, got, want)
			}
		}
	}
}

// The text has lines of any bytes, and one that is several blocks long.
func TestStreamAgreesWithTokens(t *testing.T) {
	r, noBreaks := rand.New(rand.NewPCG(3, 4)), strings.NewReplacer("\r", "", "\n", "")
	var lines []string
	for range 200 {
		lines = append(lines, noBreaks.Replace(randomText(r, r.IntN(40))))
	}
	if !testing.Short() {
		lines[100] = strings.Repeat(" ", 300_000) + strings.Repeat("他来到了网易杭研大厦 看a@b.cn学习自然语言处理", 10_000)
	}
	text, s := strings.Join(lines, "\n")+"\n", seg.New(seg.Default(), allOptions)
	out := stream(t, s, strings.NewReader(text), seg.JSONWithChars, 1)
	if stream(t, s, iotest.HalfReader(strings.NewReader(text)), seg.JSONWithChars, 5) != out {
		t.Error("the result depends on the workers or on the sizes of reads")
	}
	type token struct {
		seg.Token
		From int `json:"char_start"`
		To   int `json:"char_end"`
	}
	same := func(got token, want seg.Token) bool {
		got.CharStart, got.CharEnd, want.Text = got.From, got.To, string([]rune(want.Text))
		// Far into a line, confidence depends a little on where windows begin.
		if math.Abs(got.Confidence-want.Confidence) < 0.00051 || want.Start > 100_000 {
			got.Confidence = want.Confidence
		}
		return got.Token == want
	}
	plain := seg.New(seg.Default(), seg.Options{})
	spaced := strings.Split(stream(t, plain, strings.NewReader(text), seg.Plain, 3), "\n")
	printed := strings.Split(out, "\n")
	for i, line := range lines {
		var got struct{ Tokens []token }
		check(t, json.Unmarshal([]byte(printed[i]), &got))
		if !slices.EqualFunc(got.Tokens, s.Tokens(line), same) || spaced[i] != strings.Join(plain.Cut(line), " ") {
			t.Errorf("line %d, %.200q, gives %.200s and %.200q", i+1, line, printed[i], spaced[i])
		}
	}
}

func TestStreamAnswersEachLineAtOnce(t *testing.T) {
	from, question := io.Pipe()
	answer, to := io.Pipe()
	go func() { to.CloseWithError(seg.New(seg.Default(), seg.Options{}).Stream(to, from, seg.Plain, 0)) }()
	answers := bufio.NewReader(answer)
	must(io.WriteString(question, "他来了\n"))
	if got := must(answers.ReadString('\n')); got != "他 来 了\n" {
		t.Errorf("got %q", got)
	}
	broken := errors.New("broken")
	question.CloseWithError(broken)
	if _, err := answers.ReadByte(); !errors.Is(err, broken) {
		t.Errorf("got %v, want the reader's error", err)
	}
}

func TestStreamStopsWhenItCannotWrite(t *testing.T) {
	reader, to := io.Pipe()
	check(t, reader.Close())
	if err := seg.New(seg.Default(), seg.Options{}).Stream(to, rand.NewChaCha8([32]byte{}), seg.Plain, 1); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
