package ts_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/gohmm/hmm/classify/ts"
)

const sample = "# two cases\r\n@problemName Toy\r\n@classLabel true a B\r\n@data\r\n1,2,?:4,5,6:a\r\n\r\n7, 8:9:b\r\n"

func TestRead(t *testing.T) {
	if !ts.Detect([]byte(sample)) || ts.Detect([]byte("# note\n@timestamp,value\n")) {
		t.Error("Detect is wrong")
	}
	cases, err := ts.Read(strings.NewReader(sample))
	if err != nil {
		t.Fatal(err)
	}
	_, first := cases.Data.Bounds(0)
	if got := fmt.Sprint(cases.Data.Values(), first, cases.Labels); got != "[1 4 2 5 NaN 6 7 9 8 NaN] 3 [a b]" {
		t.Errorf("got %s", got)
	}
}

func TestLineEnds(t *testing.T) {
	for _, end := range []string{"\n", "\r", "\r\n"} {
		text := strings.ReplaceAll(sample+"1:2:c\r\n", "\r\n", end)
		_, err := ts.Read(iotest.OneByteReader(strings.NewReader(text)))
		if !ts.Detect([]byte(text)) || err == nil || !strings.Contains(err.Error(), `line 8: the label "c"`) {
			t.Errorf("%q: got %v", end, err)
		}
	}
}

func TestReadRefuses(t *testing.T) {
	for text, cause := range map[string]string{
		sample + "1:2:c":           `line 8: the label "c"`,
		sample + "1:a":             "line 8: the case has 1 channels",
		sample + "1:x:a":           `line 8: channel 2: "x"`,
		sample + "1:inf:a":         "not a finite number",
		"@timeStamps true\n":       "time stamps",
		"@problemName x\n1,2:a":    "line 2: the cases must come after",
		"@classLabel false\n@data": "no case",
	} {
		if _, err := ts.Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		ts.Detect([]byte(text))
		if cases, err := ts.Read(strings.NewReader(text)); err == nil && cases.Labels != nil && len(cases.Labels) != cases.Data.Sequences() {
			t.Errorf("%d labels for %d cases", len(cases.Labels), cases.Data.Sequences())
		}
	})
}
