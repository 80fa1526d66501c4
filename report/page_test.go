package report_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/browser"
	"github.com/gohmm/hmm/report"
)

// markup would run, or end its element, wherever it was not kept as text.
const markup = `</script><script>window.ran=1</script><img src=x>`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// levels has a state for each name, with a mean of 10 times its number in every column.
func levels(states, columns []string) *hmm.Model {
	n := len(states)
	p, e := hmm.Params{States: states, Columns: columns, Start: slices.Repeat([]float64{1 / float64(n)}, n)}, emit.Gaussian{}
	for state := range n {
		row := slices.Repeat([]float64{0.05 / float64(n)}, n)
		row[state] += 0.95
		p.Transitions = append(p.Transitions, row)
		e.Means = append(e.Means, slices.Repeat([]float64{10 * float64(state)}, len(columns)))
		e.Variances = append(e.Variances, slices.Repeat([]float64{1}, len(columns)))
	}
	p.Emission = e
	return must(hmm.New(p))
}

func sample(m *hmm.Model, lengths ...int) *hmm.Data {
	d, _, err := m.Sample(1, lengths...)
	return must(d, err)
}

func numbered(prefix string, count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}

func render(t *testing.T, p report.Page) []byte {
	t.Helper()
	var page bytes.Buffer
	if err := p.Write(&page); err != nil {
		t.Fatal(err)
	}
	if page.Len() > 5e6 {
		t.Errorf("the page has %d bytes", page.Len())
	}
	return page.Bytes()
}

func open(t *testing.T, b *browser.Browser, p report.Page, width int) {
	path := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(path, render(t, p), 0o600); err != nil {
		t.Fatal(err)
	}
	b.Open("file://"+path, width)
}

// checkConduct makes sure that the open page has logged no error, and has asked for nothing but itself.
func checkConduct(t *testing.T, b *browser.Browser) {
	t.Helper()
	if len(b.Problems) > 0 || len(b.Requests) != 1 {
		t.Errorf("problems: %q\nrequests: %q", b.Problems, b.Requests)
	}
}

func text(b *browser.Browser, selector string) string {
	return browser.Eval[string](b, fmt.Sprintf("document.querySelector(%q).textContent", selector))
}

// topmost finds the highest coloured pixel of the first chart, as a share of its plot's width.
const topmost = `{
	const canvas = document.querySelector("canvas"), over = document.querySelector(".u-over");
	const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
	copy.drawImage(canvas, 0, 0);
	const pixels = copy.getImageData(0, 0, canvas.width, canvas.height).data;
	const at = pixels.findIndex((red, i) => i % 4 == 0 && pixels[i + 3] > 100 && Math.abs(red - pixels[i + 2]) > 100);
	(at / 4 % canvas.width - over.offsetLeft) / over.clientWidth }`

func TestPageInBrowser(t *testing.T) {
	b := browser.Start(t)
	testNames(t, b)
	checkConduct(t, b)
	testZoom(t, b)
	checkConduct(t, b)
}

func testZoom(t *testing.T, b *browser.Browser) {
	const rows, spike = 1_000_000, 400_001
	m := levels([]string{"low", "high"}, []string{"x"})
	values := slices.Clone(sample(m, rows).Values())
	values[spike-1] = 31.25
	open(t, b, report.Page{Model: m, Data: must(hmm.Numbers(values, 1))}, 1100)
	t.Logf("opened in %.0f ms", browser.Eval[float64](b, `performance.getEntriesByType("navigation")[0].loadEventEnd`))

	expect := func(step string, from, to float64) {
		t.Helper()
		var gotFrom, gotTo float64
		_, err := fmt.Sscanf(text(b, "#range"), "%g to %g", &gotFrom, &gotTo)
		if err != nil || math.Abs(gotFrom-from)+math.Abs(gotTo-to) > 0.005*rows {
			t.Fatalf("%s shows %s, want %v to %v", step, text(b, "#range"), from, to)
		}
		if got, want := browser.Eval[float64](b, topmost), (spike-gotFrom)/(gotTo-gotFrom); math.Abs(got-want) > 0.005 {
			t.Errorf("after %s the spike is drawn at %.3f of the width, want %.3f", step, got, want)
		}
	}
	expect("opening", 1, rows)
	b.Drag(".u-over", 0.3, 0.7)
	expect("a drag", 300_000, 700_000)
	b.Click("#earlier")
	expect("a step back", 100_000, 500_000)
	b.Click("#further")
	expect("zooming out", 1, 800_000)
	b.Click("#closer")
	expect("zooming in", 200_000, 600_000)
	b.Click("#all")
	expect("all", 1, rows)
}

func testNames(t *testing.T, b *browser.Browser) {
	m := levels([]string{markup, "<script>"}, []string{"<script>", markup, "c", "d"})
	open(t, b, report.Page{
		Title: markup, Model: m, Data: sample(m, 200, 200),
		Timeline: report.Timeline{Sequences: []report.Sequence{{Name: markup, Rows: 200}, {Name: "b", Rows: 200}}},
		Training: &hmm.Training{Stopped: markup, Warnings: []string{markup}, History: []float64{-9, -8}, Candidates: []hmm.Comparison{{States: 2}}},
	}, 360)
	b.Drag(".u-over", 0.1, 0.1)
	for _, selector := range []string{"title", "h1", ".warnings", ".legend", "#choices", "select", "h3 output", "table", "svg title:not(:empty) ~ text", ".cards svg"} {
		if got := text(b, selector); !strings.Contains(got, "</scr") {
			t.Errorf("%s has %q", selector, got)
		}
	}
	if got := text(b, "h3 span"); got != "<script>" {
		t.Errorf("the first column is called %q", got)
	}
	if !browser.Eval[bool](b, `!window.ran && document.scripts.length == 3 && !document.querySelector("img")`) {
		t.Error("a name became markup")
	}
	if width := browser.Eval[int](b, "document.documentElement.scrollWidth"); width > 360 {
		t.Errorf("the page is %d pixels wide on a phone of 360", width)
	}
	if got := browser.Eval[string](b, `{ const s = document.querySelector("select"); s.value = "b"; s.dispatchEvent(new Event("change")); range.textContent }`); got != "201 to 400" {
		t.Errorf("the second sequence is rows %s", got)
	}
	b.Click("#choices label:last-child")
	if charts := browser.Eval[int](b, `document.querySelectorAll("canvas").length`); charts != 6 {
		t.Errorf("four columns and the probabilities make %d charts", charts)
	}
}

func TestPageOfManyStatesAndColumnsStaysSmall(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a second")
	}
	m := levels(numbered("s", 15), numbered("c", 26))
	page := render(t, report.Page{Model: m, Data: sample(m, 20_000), Workers: 2})
	for _, want := range []string{"3 more", "The first 24 of 26 columns"} {
		if !bytes.Contains(page, []byte(want)) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestPageOfALargeAlphabetStaysSmall(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a second")
	}
	const rows, words = 400_000, 30_000
	symbols := make([]int32, rows)
	for row := range symbols {
		symbols[row] = int32(row * 7919 % words)
	}
	e := emit.Categorical{Probabilities: [][]float64{slices.Repeat([]float64{1.0 / words}, words)}}
	m := must(hmm.New(hmm.Params{Start: []float64{1}, Transitions: [][]float64{{1}}, Emission: e}))
	render(t, report.Page{Model: m, Data: must(hmm.Symbols(symbols))})
}

func TestPageIsTheSameForAnyWorkers(t *testing.T) {
	m := levels([]string{"a", "b"}, []string{"x", "y"})
	p := report.Page{Model: m, Data: sample(m, 300)}
	one := render(t, p)
	if p.Workers = 4; !bytes.Equal(one, render(t, p)) {
		t.Error("the pages differ")
	}
}

func BenchmarkPage(b *testing.B) {
	m := levels(numbered("s", 4), []string{"x"})
	p := report.Page{Model: m, Data: sample(m, 1_000_000)}
	for b.Loop() {
		if err := p.Write(io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}
