package seg_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gohmm/hmm/text/seg"
)

func TestDefaultModel(t *testing.T) {
	s := seg.New(seg.Default(), seg.Options{})
	for _, want := range []string{
		"我|爱|自然语言|处理", "我|愛|自然語言|處理", "南京市|长江大桥", "结婚|的|和|尚未|结婚|的", "他|来到|了|网易|杭研|大厦",
		"等等|……|好|——|走", "会议|在|12:30|开始", "选|1|,|2|和|3", "１２|，|３４５", "don't|和|state-of-the-art|.", "（|见|a.cn/b|)|。",
	} {
		wantCut(t, s, want)
	}
	wantCut(t, seg.New(seg.Default(), seg.Options{KnownOnly: true}), "网易|杭|研|大厦")
	if got := seg.Cut(" 中国 人民\u3000\n"); !slices.Equal(got, []string{"中国", "人民"}) {
		t.Errorf("got %q", got)
	}
}

func TestWindowsLeaveNoSeams(t *testing.T) {
	const sentence = "他来到了网易杭研大厦学习自然语言处理，"
	if got, want := seg.Cut(strings.Repeat(sentence, 500)), slices.Repeat(seg.Cut(sentence), 500); !slices.Equal(got, want) {
		t.Error("a long text is not cut as its sentences are")
	}
}

func TestRemoveAndSplit(t *testing.T) {
	eachSegmenter(t, seg.Options{}, func(t *testing.T, s *seg.Segmenter) {
		wantCut(t, s, "老师|喜欢|北京")
		check(t, s.Remove("北京"))
		check(t, s.Split("喜", "欢"))
		if got := s.Cut("老师，喜欢，北京"); !slices.Equal(got, strings.Fields("老师 ， 喜 欢 ， 北 京")) || s.Knows("北京") {
			t.Errorf("got %q", got)
		}
		check(t, s.Add(seg.Entry{Word: "北京"}))
		wantWords(t, s, "他们去北京", "北京")
	})
	s := seg.New(seg.Default(), seg.Options{})
	wantCut(t, s, "放到|post|中将|出错")
	check(t, s.Split("中", "将"))
	wantCut(t, s, "放到|post|中|将|出错")
	for _, err := range []error{s.Split("中"), s.Split("RX", "580"), s.Split("中", ""), s.Remove(" "), s.Add(seg.Entry{Word: "词", Frequency: -1})} {
		if err == nil {
			t.Error("a wrong rule is accepted")
		}
	}
}

func TestCaseAndWidth(t *testing.T) {
	for o, want := range map[seg.Options]string{
		{}:                                    "Go语言|GO|语言|Ｇｏ|语言|ｇｏ|语言",
		{IgnoreCase: true}:                    "Go语言|GO语言|Ｇｏ|语言|ｇｏ|语言",
		{IgnoreWidth: true}:                   "Go语言|GO|语言|Ｇｏ语言|ｇｏ|语言",
		{IgnoreCase: true, IgnoreWidth: true}: "Go语言|GO语言|Ｇｏ语言|ｇｏ语言",
	} {
		s := seg.New(seg.Default(), o)
		check(t, s.Add(seg.Entry{Word: "Go语言"}))
		wantCut(t, s, want)
	}
}

func TestDictionaryLines(t *testing.T) {
	for line, want := range map[string]string{
		"云计算 5": "云计算", "创新办 3 i": "创新办/i", "凱特琳 nz": "凱特琳/nz", "  八一双鹿\u3000３\u3000nz ": "八一双鹿/nz",
		"machine learning": "machine learning", "iPhone 15\t": "iPhone 15", "iPhone 15 9 nz": "iPhone 15/nz", "小米 Pro": "小米 Pro", "Go\u00a0Modules": "Go Modules",
		"云计算平台\n云计算 9000000\n平台 9000000": "云计算平台", "Kubernetes nz": "Kubernetes/nz", "C++ n": "C++/n", "杭研大厦 ns 10": "杭研大厦/ns",
	} {
		s := seg.New(seg.Default(), seg.Options{Tags: true})
		check(t, s.LoadDictionary(strings.NewReader(line)))
		word, tag, _ := strings.Cut(want, "/")
		if got := s.Tokens(word); len(got) != 1 || !s.Knows(word) || tag != "" && got[0].Tag != tag {
			t.Errorf("%q gives %v, want %s", line, got, want)
		}
	}
	for line, want := range map[string]string{
		"词语 -3": "from 0 up", "词语,3,n": "not commas", "词语\t3\t4": "neither", "\xb4\xca": "not UTF-8", strings.Repeat("长", 101): "longer than 100",
	} {
		s := seg.New(seg.Default(), seg.Options{})
		err := s.LoadDictionary(strings.NewReader("杭研\n" + line))
		if err == nil || !strings.HasPrefix(err.Error(), "line 2: ") || !strings.Contains(err.Error(), want) || s.Knows("杭研") {
			t.Errorf("%q gives %v, want %s", line, err, want)
		}
	}
}

func FuzzLoadDictionary(f *testing.F) {
	f.Add("\ufeff云计算 5 n\r\nGo Modules\n北京 0")
	f.Fuzz(func(t *testing.T, text string) {
		if s := seg.New(seg.Default(), allOptions); s.LoadDictionary(strings.NewReader(text)) == nil {
			checkTokens(t, s, text)
		}
	})
}

func TestSearchAndTags(t *testing.T) {
	var got []string
	for _, token := range seg.New(seg.Default(), seg.Options{Search: true, Tags: true}).Tokens("在 中国科学院读3年Go") {
		got = append(got, fmt.Sprint(token.Text, "/", token.Tag, " ", token.CharStart, token.Part))
	}
	want := []string{
		"在/p 0 false", "中国/ns 2 true", "科学/n 4 true", "科学院/n 4 true", "学院/n 5 true", "中国科学院/nt 2 false",
		"读/v 7 false", "3/m 8 false", "年/m 9 false", "Go/eng 10 false",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestNewWords(t *testing.T) {
	s := seg.New(seg.Default(), seg.Options{})
	text := strings.Repeat("他来到了杭研大厦，用了RX580。\n", 3)
	if got := must(s.NewWords(strings.NewReader(text), 0)); len(got) != 1 || got[0].Text != "杭研" || got[0].Count != 3 {
		t.Errorf("got %v", got)
	}
	check(t, s.Add(seg.Entry{Word: "杭研"}))
	if got := must(s.NewWords(strings.NewReader(text), 0)); len(got) != 0 {
		t.Errorf("got %v", got)
	}
}

func TestWordsCanBeAddedWhileCutting(t *testing.T) {
	s := seg.New(seg.Default(), seg.Options{})
	var group sync.WaitGroup
	for worker := range 4 {
		group.Go(func() {
			for i := range 20 {
				word := fmt.Sprintf("第%d组·%d号", worker, i)
				if err := s.Add(seg.Entry{Word: word}); err != nil {
					t.Error(err)
				}
				wantWords(t, s, "我在"+word+"等你", word)
			}
		})
	}
	group.Wait()
}
