//go:build unix

package cli_test

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/gohmm/hmm/internal/testenv"
	"github.com/gohmm/hmm/server"
)

// served is a running "hmm serve".
type served struct {
	*process
	url string
}

func serve(t *testing.T, args ...string) served {
	t.Helper()
	p := start(t, append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	address, err := bufio.NewReader(p.out).ReadString('\n')
	if err != nil {
		t.Fatal(p.Wait(), p.stderr.String())
	}
	s := served{p, strings.TrimSpace(address)}
	t.Cleanup(func() { _ = p.Wait() }) // the test's context has killed it, unless it has been stopped
	return s
}

func (s served) stop(t *testing.T) {
	t.Helper()
	check(t, s.Process.Signal(syscall.SIGTERM))
	check(t, s.Wait())
}

func (s served) post(t *testing.T, path, kind, body string) gjson.Result {
	t.Helper()
	response, err := http.Post(s.url+"/v1/models/"+path, kind, strings.NewReader(body))
	check(t, err)
	text, err := io.ReadAll(response.Body)
	check(t, err)
	if check(t, response.Body.Close()); response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s", path, text)
	}
	return gjson.ParseBytes(text)
}

// printed runs hmm, and gives its output.
func printed(t *testing.T, input string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "hmm", args...)
	cmd.Stdin, cmd.Env = strings.NewReader(input), append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(args, err)
	}
	return string(output)
}

// pumps is a table of two mixed sequences, with dates, gaps and a spike.
func pumps() string {
	text := "pump,when,x,y,mode\n"
	for row := range 900 {
		x, y := fmt.Sprint(3*float64(row/60%2)+math.Sin(float64(row*row))), 2+math.Cos(float64(row*row))
		if special, ok := map[int]string{100: "", 801: "70"}[row]; ok {
			x = special
		}
		when := time.Date(2026, 1, 1, row/2, 0, 0, 0, time.UTC).Format(time.DateTime)
		text += fmt.Sprintf("%s,%s,%s,%v,%s\n", []string{"east", "west"}[row%2], when, x, y, []string{"on", "off", "on"}[row/7%3])
	}
	return text
}

func TestServeGivesTheNumbersOfTheCommands(t *testing.T) {
	if needProgram(t); testing.Short() {
		t.Skip("it runs many commands")
	}
	data, dir := pumps(), t.TempDir()
	models := map[string]string{"classes": "../../classify/testdata/format1.json", "pos": "../../text/tag/testdata/accurate.tag"}
	for name, call := range map[string]string{
		"levels": "fit - --states 2 --restarts 1 --columns x,y", "lagged": "fit - --states 2 --restarts 1 --columns x --lags 1",
		"modes": "fit - --states 2 --restarts 1 --columns mode", "mixed": "fit - --states 2 --restarts 1 --columns x,mode", "normal": "anomaly train - --columns y",
	} {
		models[name] = filepath.Join(dir, name+".json")
		printed(t, data, append(strings.Fields(call), "--sequence", "pump", "-o", models[name])...)
	}
	var args []string
	for name, path := range models {
		args = append(args, name+"="+path)
	}
	s := serve(t, args...)

	type pairs = map[string]string // a column of the command, and where the answer has it
	type use struct {
		model, operation, command string
		options                   url.Values
		columns                   pairs
	}
	alarms, ahead := pairs{"score": "verdicts.#.score", "alarm": "verdicts.#.alarm"}, url.Values{"steps": {"3"}, "level": {"0.8"}, "seed": {"5"}}
	interval := pairs{"mean": "predictions.#.columns.0.mean", "sd": "predictions.#.columns.0.sd", "low": "predictions.#.columns.0.low", "high": "predictions.#.columns.0.high"}
	uses := []use{
		{"lagged", "forecast", "forecast", ahead, interval},
		{"levels", "forecast", "forecast", ahead, pairs{"low_y": "predictions.#.columns.1.low", "predicted_1": "predictions.#.predicted.1", "pump": "predictions.#.sequence"}},
		{"mixed", "forecast", "forecast", ahead, pairs{"probability_mode_on": "predictions.#.columns.1.probabilities.on"}},
		{"classes", "classify", "classify run", url.Values{"reject": {"0"}}, pairs{"label": "sequences.#.label", "probability": "sequences.#.probability", "typicality": "sequences.#.typicality"}},
		{"normal", "watch", "anomaly watch --model", url.Values{}, alarms},
		{"anomaly", "watch", "anomaly watch", url.Values{"columns": {"x,y"}}, alarms},
		{"anomaly", "watch", "anomaly watch", url.Values{"columns": {"mode"}}, alarms},
	}
	for _, model := range []string{"levels", "lagged", "modes", "mixed"} {
		uses = append(uses,
			use{model, "score", "score", url.Values{}, pairs{"steps": "sequences.#.steps", "loglik": "sequences.#.loglik"}},
			use{model, "decode", "decode", url.Values{}, pairs{"state": "path"}},
			use{model, "posterior", "posterior", url.Values{}, pairs{"smoothed_0": "smoothed.#.0", "smoothed_1": "smoothed.#.1"}},
			use{model, "filter", "filter", url.Values{}, pairs{"filtered_0": "filtered.#.0", "filtered_1": "filtered.#.1"}})
	}
	for _, u := range uses {
		call := strings.Fields(u.command)
		if models[u.model] != "" {
			call = append(call, models[u.model])
		}
		u.options.Set("sequence", "pump")
		for name := range u.options {
			call = append(call, "--"+name, u.options.Get(name))
		}
		path := u.model + "/" + u.operation + "?" + u.options.Encode()
		sameColumns(t, path, s.post(t, path, "text/csv", data), printed(t, data, append(call, "-")...), u.columns)
	}

	sameColumns(t, "the model's own sequence column", s.post(t, "normal/watch", "text/csv", data), printed(t, data, "anomaly", "watch", "-", "--model", models["normal"]), alarms)
	sameColumns(t, "that of a fitted model", s.post(t, "levels/score", "text/csv", data), printed(t, data, "score", models["levels"], "-"), pairs{"loglik": "sequences.#.loglik"})

	// The same rows as JSON, to streams.
	var rows, times []string
	east := "when,x,mode\n"
	for line := range strings.Lines(data) {
		if cell := strings.Split(strings.TrimSpace(line), ","); cell[0] == "east" && cell[2] != "" {
			rows, times = append(rows, fmt.Sprintf(`{"mode": %q, "x": %s}`, cell[4], cell[2])), append(times, strconv.Quote(cell[1]))
			east += cell[1] + "," + cell[2] + "," + cell[4] + "\n"
		}
	}
	body := `{"data": [` + strings.Join(rows, ",") + `], "times": [` + strings.Join(times, ",") + `]}`
	sameColumns(t, "a filter", s.post(t, "mixed/streams/east", "", body), printed(t, east, "filter", models["mixed"], "-"), pairs{"filtered_0": "filtered.#.0"})
	body = strings.NewReplacer(`"mode": "on", `, "", `"mode": "off", `, "").Replace(body)
	sameColumns(t, "an alarm", s.post(t, "anomaly/streams/east", "", body), printed(t, east, "anomaly", "watch", "-", "--columns", "x"), alarms)

	const chinese, english = "他来到了中国科学院计算所, 3.5 km", "Ada Lovelace saw the wombat"
	words := gjson.Parse(printed(t, chinese, "seg", "cut", "--chars", "--search", "--tags", "--confidence"))
	for _, key := range []string{"text", "start", "end", "char_start", "char_end", "tag", "confidence", "part"} {
		sameValues(t, "segment: "+key, s.post(t, "seg/segment?search&tags&confidence", "text/plain", chinese).Get("tokens.#."+key).Array(), texts(words.Get("tokens.#."+key)))
	}
	if got, want := s.post(t, "pos/tag", "text/plain", english).Get("sentences.0").Raw, printed(t, english, "tag", "run", models["pos"], "-", "--lines", "--json"); got+"\n" != want {
		t.Errorf("tag: got %s, want %s", got, want)
	}
}

func texts(list gjson.Result) (all []string) {
	for _, value := range list.Array() {
		all = append(all, value.String())
	}
	return all
}

func sameColumns(t *testing.T, what string, answer gjson.Result, table string, places map[string]string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(table)).ReadAll()
	check(t, err)
	columns := map[string][]string{}
	for _, record := range records[1:] {
		for i, cell := range record {
			columns[records[0][i]] = append(columns[records[0][i]], cell)
		}
	}
	for name, place := range places {
		sameValues(t, what+": "+name, answer.Get(place).Array(), columns[name])
	}
}

// sameValues allows for the last digits of a score, which the command adds up as the rows arrive.
func sameValues(t *testing.T, what string, got []gjson.Result, want []string) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("%s: got %d values, want %d", what, len(got), len(want))
	}
	for i := range want {
		x, err := strconv.ParseFloat(want[i], 64)
		if got[i].String() != want[i] && (err != nil || !(math.Abs(got[i].Float()-x) <= 1e-13*math.Abs(x))) {
			t.Fatalf("%s: value %d is %s, want %s", what, i, got[i], want[i])
		}
	}
}

func TestServeReloadsAndResumesAfterSIGTERM(t *testing.T) {
	model, state := filepath.Join(t.TempDir(), "w.json"), t.TempDir()
	check(t, os.WriteFile(model, []byte(readFile(t, "testdata/models/walk.json")), 0o666))
	s := serve(t, model, "--state", state)
	check(t, os.WriteFile(model, []byte(readFile(t, "testdata/models/w.json")), 0o666))
	for s.post(t, "w/filter", "", `{"data": [null]}`).Get("states.0").Str == "walk" {
		time.Sleep(50 * time.Millisecond)
	}
	s.post(t, "w/streams/a", "", `{"data": ["a", "b"]}`)
	s.stop(t)
	got := serve(t, model, "--state", state).post(t, "w/streams/a", "", `{"data": ["b"]}`)
	if got.Get("rows").Int() != 3 || math.Abs(got.Get("filtered.0.0").Num-0.245533) > 1e-6 {
		t.Errorf("got %s", got)
	}
}

func TestServeSavesItsStreamsDespiteASecondSignal(t *testing.T) {
	const model, body = "testdata/models/w.json", `{"data": ["a"]}`
	state := t.TempDir()
	s := serve(t, model, "--state", state)
	dial := func() (net.Conn, error) { return net.Dial("tcp", strings.TrimPrefix(s.url, "http://")) }
	busy, err := dial()
	check(t, err)
	_, err = fmt.Fprintf(busy, "POST /v1/models/w/streams/a HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", len(body))
	check(t, err)
	_, err = busy.Read(make([]byte, 1)) // the server is now waiting for the body
	check(t, err)
	check(t, s.Process.Signal(syscall.SIGTERM))
	for other, err := dial(); err == nil; other, err = dial() {
		check(t, other.Close())
		time.Sleep(5 * time.Millisecond)
	}
	check(t, s.Process.Signal(syscall.SIGTERM))
	_, err = io.WriteString(busy, body)
	check(t, errors.Join(err, s.Wait(), busy.Close()))
	if got := serve(t, model, "--state", state).post(t, "w/streams/a", "", body); got.Get("rows").Int() != 2 {
		t.Errorf("got %s", got)
	}
}

// The guide's server must outlast each of its blocks, and may not count on its port being free.
func TestServingGuide(t *testing.T) {
	if needProgram(t); testing.Short() {
		t.Skip("the guides run many commands")
	}
	testenv.Tool(t, "curl")
	model := filepath.Join(t.TempDir(), "nile.json")
	printed(t, "", "fit", "../../examples/nile.csv", "--states", "2", "-o", model)
	address := strings.TrimPrefix(serve(t, model).url, "http://")
	followGuide(t, "", strings.ReplaceAll(readFile(t, "../../docs/serving.md"), server.DefaultAddress, address))
}
