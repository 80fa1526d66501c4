package server

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/gohmm/hmm/internal/browser"
)

// submit fills in some fields, each an id and a value, presses a button, and gives the text of the page.
func submit(b *browser.Browser, button string, fields ...string) string {
	const idle = `new Promise(function wait(done) { $("run").disabled ? setTimeout(wait, 10, done) : done(document.body.innerText) })`
	browser.Eval[string](b, idle)
	for i := 0; i < len(fields); i += 2 {
		browser.Eval[bool](b, fmt.Sprintf(`$(%q).value = %s; $(%[1]q).dispatchEvent(new Event("change"))`, fields[i], must(json.Marshal(fields[i+1]))))
	}
	b.Click(button)
	return browser.Eval[string](b, idle)
}

func TestHomePage(t *testing.T) {
	const markup = "<script>alert(1)</script>"
	models := someModels(t)
	models["<img src=x>"] = newFile(t, strings.NewReplacer("run", markup, "speed", "<b>").Replace(walk))
	url, _ := start(t, Config{Models: models}).listen(t)
	b := browser.Start(t)
	b.Open(url, 360)
	for _, use := range []struct{ model, operation, data, want string }{
		{"<img src=x>", "decode", "slow\nslow\nfast", "3\t3\t" + markup},
		{"<img src=x>", "posterior", `{"data": ["slow", "fast"]}`, "2\t0.0%\t100.0%"},
		{"<img src=x>", "forecast", "slow", "<b>: fast"},
		{"levels", "filter", "a\tb\n10\t-10", "1\t0.0%\t100.0%"},
		{"walk", "score", "slow", "-0.2231"},
		{"classes", "classify", `{"data": [0.1, 0.2, 0.4]}`, "typicality"},
		{"anomaly", "watch", strings.Repeat("1\n2\n4\n", 100) + "90", "Alarms: 1 in 301 rows"},
		{"seg", "segment", "我爱北京", "北京\nns"},
		{"pos", "tag", "the " + markup, markup},
	} {
		if text := submit(b, "#run", "model", use.model, "operation", use.operation, "data", use.data); !strings.Contains(text, use.want) {
			t.Errorf("%s: no %q in\n%s", use.operation, use.want, text)
		}
		if browser.Eval[bool](b, `document.querySelector("main script, img, b") != null || document.documentElement.scrollWidth > innerWidth`) {
			t.Errorf("%s: a name became markup, or the page is wider than a phone", use.operation)
		}
	}
	for _, address := range b.Requests {
		if !strings.HasPrefix(address, url+"/") {
			t.Errorf("the page asked for %s", address)
		}
	}
	if len(b.Problems) > 0 {
		t.Error(b.Problems)
	}
	if text := submit(b, "#run", "model", "walk", "data", "speed\nslow\n"+markup); !strings.Contains(text, "unknown symbol") {
		t.Errorf("no error in\n%s", text)
	}

	guarded, _ := start(t, Config{Token: secret}).listen(t)
	b.Open(guarded, 900)
	submit(b, "#login button", "token", secret)
	if text := submit(b, "#run", "data", "北京"); !strings.Contains(text, "北京\nns") || len(b.Problems) > 0 {
		t.Errorf("with a token: %v\n%s", b.Problems, text)
	}

	// This page has the origin of the second server, and the policy of none.
	b.Open(guarded+"/healthz", 900)
	browser.Eval[string](b, fmt.Sprintf(`fetch(%q, {method: "POST", mode: "no-cors", body: %q}).then(() => "", () => "")`, url+"/v1/models/walk/streams/a", slow))
	b.Open(url+"/metrics", 900)
	if text := browser.Eval[string](b, "document.body.innerText"); !strings.Contains(text, `{operation="feed",code="403"} 1`) {
		t.Errorf("a page from another origin was not refused:\n%s", text)
	}
}
