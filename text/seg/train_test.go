package seg_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/gohmm/hmm/internal/textfile"
	"github.com/gohmm/hmm/text/seg"
)

func wantF1(t *testing.T, m *seg.Model, sentences [][]string, least float64) float64 {
	t.Helper()
	f1 := 100 * seg.New(m, seg.Options{}).Evaluate(sentences, nil).F1()
	if f1 < least {
		t.Errorf("F1 is %.2f, want %.2f", f1, least)
	}
	return f1
}

func TestQuality(t *testing.T) {
	if testing.Short() {
		t.Skip("skipped: slow")
	}
	for _, c := range []struct {
		name, training          string
		builtIn, fast, accurate float64
	}{{"pku", "train.txt.gz", 88, 93.8, 96}, {"gsdsimp", "train.txt", 81.5, 91, 95}, {name: "msr", builtIn: 88}} {
		t.Run(c.name, func(t *testing.T) {
			test := corpus(t, c.name+"/test.txt")
			if wantF1(t, seg.Default(), test, c.builtIn); c.training != "" {
				training := corpus(t, c.name+"/"+c.training)
				wantF1(t, must(seg.Train(training)), test, c.fast)
				wantF1(t, must(seg.TrainAccurate(t.Context(), training, 0)), test, c.accurate)
			}
		})
	}
	t.Run("raw", func(t *testing.T) {
		training, dev := corpus(t, "gsdsimp/train.txt"), corpus(t, "gsdsimp/dev.txt")
		wantF1(t, must(seg.Learn(t.Context(), raw(training), 10)), dev, 77)
		small := must(seg.Train(training[:500]))
		before := wantF1(t, small, dev, 85)
		wantF1(t, must(small.Adapt(t.Context(), raw(training), 0)), dev, before-0.3)
		wantF1(t, must(small.Adapt(t.Context(), raw(training), 3)), dev, before+0.5)
	})
}

func TestSureWordsAreRightMoreOften(t *testing.T) {
	s := seg.New(seg.Default(), seg.Options{Confidence: true})
	var right, all [2]float64
	for _, words := range corpus(t, "gsdsimp/dev.txt")[:100] {
		ends, at := map[int]int{}, 0
		for _, word := range words {
			ends[at], at = at+len(word), at+len(word)
		}
		for _, token := range s.Tokens(strings.Join(words, "")) {
			sure := int(min(token.Confidence/0.9, 1))
			if all[sure]++; ends[token.Start] == token.End {
				right[sure]++
			}
		}
	}
	if !(right[1]/all[1] > right[0]/all[0]+0.15) {
		t.Errorf("of %v doubtful and sure words, %v are right", all, right)
	}
}

func TestEvaluateCountsWords(t *testing.T) {
	q := seg.New(seg.Default(), seg.Options{}).Evaluate([][]string{{"我", "爱", "自然", "语言", "处理"}, {"杭研", "大厦"}}, nil)
	if q.Correct != 5 || q.Predicted != 6 || q.Reference != 7 || q.Unknown.Total != 1 || math.Abs(q.F1()-10.0/13) > 1e-12 {
		t.Errorf("got %+v", q)
	}
}

func saved(t testing.TB, m *seg.Model) []byte {
	var file bytes.Buffer
	check(t, m.Save(&file))
	return file.Bytes()
}

func TestModelsSurviveSaving(t *testing.T) {
	const text = "老师今天在上海的图书馆看了12本書。"
	for name, m := range models() {
		file := saved(t, m)
		loaded := must(seg.Load(bytes.NewReader(file)))
		if !bytes.Equal(saved(t, loaded), file) || !reflect.DeepEqual(seg.New(loaded, allOptions).Tokens(text), seg.New(m, allOptions).Tokens(text)) {
			t.Errorf("the %s model changed", name)
		}
		file[len(file)/2]++
		if _, err := seg.Load(bytes.NewReader(file)); err == nil {
			t.Errorf("damage to the %s model goes unseen", name)
		}
	}
	if !bytes.Equal(saved(t, must(seg.TrainAccurate(t.Context(), tinyCorpus(), 0))), saved(t, models()["accurate"])) {
		t.Error("the same seed gives another model")
	}
}

// The accurate model's general lexicon is that of the same corpus, to keep the file small.
func TestStoredFormatsOpen(t *testing.T) {
	for _, name := range []string{"fast", "accurate"} {
		m := must(seg.Load(must(textfile.Open(bytes.NewReader(must(os.ReadFile("testdata/"+name+"-1.seg.gz"))), ""))))
		if wantF1(t, m, tinyCorpus(), 95); m.Accurate() != (name == "accurate") {
			t.Errorf("%s is of the other kind", name)
		}
	}
}

func TestTrainingRefusesWhatItCannotUse(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, train := range map[string]func() (*seg.Model, error){
		"no words":       func() (*seg.Model, error) { return seg.Train([][]string{{}}) },
		"a space":        func() (*seg.Model, error) { return seg.Train([][]string{{"a b"}}) },
		"no text":        func() (*seg.Model, error) { return seg.Learn(t.Context(), []string{" "}, 1) },
		"accurate":       func() (*seg.Model, error) { return models()["accurate"].Adapt(t.Context(), []string{"你好"}, 1) },
		"cancelled":      func() (*seg.Model, error) { return seg.TrainAccurate(cancelled, tinyCorpus(), 0) },
		"cancelled, raw": func() (*seg.Model, error) { return seg.Learn(cancelled, []string{"你好"}, 1) },
	} {
		if _, err := train(); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestReadCorpus(t *testing.T) {
	want := [][]string{{"迈向", "新", "世纪"}, {"中央", "电台", "1/2"}}
	for _, text := range []string{
		"迈向 新 世纪\n中央 电台 1/2", "\ufeff迈向  新\u3000世纪 \r\n\r\n中央\t电台\t1/2\r", "迈向/v 新/a 世纪/n\n[中央/n 电台/n]nt 1/2/m\n",
	} {
		if got, err := seg.ReadCorpus(strings.NewReader(text)); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
	if _, err := seg.ReadCorpus(strings.NewReader("我们今天在学校学习中文。")); !errors.Is(err, seg.ErrUnsegmented) {
		t.Errorf("got %v", err)
	}
	for _, table := range []string{"迈\tB\n向\tE\n", "迈向 30 v\n世纪 99 n\n"} {
		if _, err := seg.ReadCorpus(strings.NewReader(table)); err == nil {
			t.Errorf("%q passes for sentences", table)
		}
	}
}

// Whatever corpus can be read can be learnt, and the model can be read again.
func FuzzReadCorpus(f *testing.F) {
	f.Add("迈向/v 新/a 世纪/n\r\n[中央/n 电台/n]nt")
	f.Add("1")
	f.Fuzz(func(t *testing.T, text string) {
		if sentences, err := seg.ReadCorpus(strings.NewReader(text)); err == nil {
			m := must(seg.TrainAccurate(t.Context(), sentences, 0))
			checkTokens(t, seg.New(must(seg.Load(bytes.NewReader(saved(t, m)))), allOptions), text)
		}
	})
}
