// Package browser drives headless Chromium, for tests of pages.
//
// It speaks the DevTools protocol over a pair of pipes, so it opens no port, and it needs none of
// the generated clients that take longer to compile than all the tests take to run.
package browser

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/gohmm/hmm/internal/testenv"
)

// patience is the longest wait for an answer, on a busy machine.
const patience = 2 * time.Minute

// A Browser has one tab. Any fault in driving it ends the test.
type Browser struct {
	// Problems lists the uncaught exceptions, and the console's errors and warnings, since Open.
	Problems []string
	// Requests lists the addresses that were asked for since Open, but for data: ones.
	Requests []string

	t        testing.TB
	to, from *os.File
	replies  *bufio.Reader
	session  string
	lastID   int
	loaded   bool
}

// Start runs Chromium until the test ends. It resolves no host name, so pages must be files or on 127.0.0.1.
// The test is skipped under -short, and where [testenv.Missing] allows.
func Start(t testing.TB) *Browser {
	t.Helper()
	if testing.Short() {
		t.Skip("a browser is slow to start")
	}
	program, err := exec.LookPath("chromium")
	if err != nil {
		testenv.Missing(t, "chromium")
	}
	b := &Browser{t: t}
	in, to, err := os.Pipe()
	b.check(err)
	from, out, err := os.Pipe()
	b.check(err)
	b.to, b.from, b.replies = to, from, bufio.NewReader(from)
	// Its sandbox cannot start as root, which is what CI runs as.
	cmd := exec.Command(program, "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--hide-scrollbars", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--remote-debugging-pipe", "--user-data-dir="+t.TempDir(), "about:blank")
	cmd.ExtraFiles = []*os.File{in, out}
	b.check(cmd.Start())
	_, _ = in.Close(), out.Close()
	t.Cleanup(func() {
		_ = to.Close() // which tells it to quit
		kill := time.AfterFunc(patience, func() { _ = cmd.Process.Kill() })
		_ = cmd.Wait()
		kill.Stop()
		_ = from.Close()
	})

	var tab struct{ TargetID, SessionID string }
	b.call("Target.createTarget", object{"url": "about:blank"}, &tab)
	b.call("Target.attachToTarget", object{"targetId": tab.TargetID, "flatten": true}, &tab)
	b.session = tab.SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.call(domain+".enable", object{}, nil)
	}
	return b
}

// Open loads a page in a window of the given width, and waits until it has been drawn.
func (b *Browser) Open(url string, width int) {
	b.t.Helper()
	b.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false}, nil)
	b.Problems, b.Requests, b.loaded = nil, nil, false
	var result struct{ ErrorText string }
	if b.call("Page.navigate", object{"url": url}, &result); result.ErrorText != "" {
		b.t.Fatalf("%s: %s", url, result.ErrorText)
	}
	for !b.loaded {
		b.receive()
	}
	b.settle()
}

func (b *Browser) settle() {
	Eval[bool](b, "new Promise(done => requestAnimationFrame(() => setTimeout(done, 0, true)))")
}

// Eval gives the value of a JavaScript expression, once any promise is kept.
func Eval[T any](b *Browser, expression string) T {
	b.t.Helper()
	var reply struct {
		Result           struct{ Value T }
		ExceptionDetails json.RawMessage
	}
	if b.call("Runtime.evaluate", object{"expression": expression, "returnByValue": true, "awaitPromise": true}, &reply); reply.ExceptionDetails != nil {
		b.t.Fatalf("%s: %s", expression, reply.ExceptionDetails)
	}
	return reply.Result.Value
}

// Drag moves the mouse, with its button down, across the first element that a selector finds.
// Its start and end are shares of the element's width.
func (b *Browser) Drag(selector string, start, end float64) {
	b.t.Helper()
	quoted, err := json.Marshal(selector)
	b.check(err)
	box := Eval[struct{ X, Y, Width, Height float64 }](b,
		`{ const e = document.querySelector(`+string(quoted)+`); e.scrollIntoView({block: "center"}); e.getBoundingClientRect().toJSON() }`)
	b.settle()
	for i, kind := range []string{"mouseMoved", "mousePressed", "mouseMoved", "mouseReleased"} {
		x := box.X + box.Width*[]float64{start, end}[i/2]
		b.call("Input.dispatchMouseEvent", object{"type": kind, "x": x, "y": box.Y + box.Height/2, "button": "left", "clickCount": 1}, nil)
	}
	b.settle()
}

// Click clicks the middle of the first element that a selector finds.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	b.Drag(selector, 0.5, 0.5)
}

type object = map[string]any

type message struct {
	ID            int
	Method        string
	Params        json.RawMessage
	Result, Error json.RawMessage
}

func (b *Browser) call(method string, params object, result any) {
	b.t.Helper()
	b.lastID++
	request := object{"id": b.lastID, "method": method, "params": params}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	text, err := json.Marshal(request)
	b.check(err)
	_, err = b.to.Write(append(text, 0))
	b.check(err)
	m := b.receive()
	for m.ID != b.lastID {
		m = b.receive()
	}
	if m.Error != nil {
		b.t.Fatalf("%s: %s", method, m.Error)
	}
	if result != nil {
		b.check(json.Unmarshal(m.Result, result))
	}
}

// receive reads one message, and takes note if it is an event.
func (b *Browser) receive() (m message) {
	b.t.Helper()
	b.check(b.from.SetReadDeadline(time.Now().Add(patience)))
	text, err := b.replies.ReadBytes(0)
	b.check(err)
	b.check(json.Unmarshal(text[:len(text)-1], &m))
	var event struct {
		Type    string
		Entry   struct{ Level string }
		Request struct{ URL string }
	}
	_ = json.Unmarshal(m.Params, &event) // a reply has none, and other events have other keys
	switch level := event.Type + event.Entry.Level; {
	case m.Method == "Page.loadEventFired":
		b.loaded = true
	case m.Method == "Network.requestWillBeSent" && !strings.HasPrefix(event.Request.URL, "data:"):
		b.Requests = append(b.Requests, event.Request.URL)
	case m.Method == "Runtime.exceptionThrown", level == "error", level == "warning":
		b.Problems = append(b.Problems, string(m.Params))
	}
	return m
}

func (b *Browser) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal("chromium: ", err)
	}
}
