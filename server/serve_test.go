package server

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"
)

const twoSlow = `{"data": ["slow", "slow"]}`

func TestABadFileLeavesTheOldModel(t *testing.T) {
	models := someModels(t)
	c := start(t, Config{Models: models})
	before := string(c.post("walk/score", twoSlow).body)
	for text, problem := range map[string]string{
		walk[:50]: "line 1", strings.Replace(walk, "0.9", "0.1", 1): "transitions", "": "empty",
		string(must(os.ReadFile(models["pos"]))): "from hmm to tag", `{"kind": "health"}`: "hmm health",
	} {
		replace(t, models["walk"], text)
		c.Reload()
		c.post("walk/score", twoSlow).wants(t, 200, before)
		c.do("GET", "/v1/models/walk", "").wants(t, 200, problem)
	}
	check(t, os.Remove(models["walk"]))
	c.Reload()
	c.Reload()
	c.post("walk/score", twoSlow).wants(t, 200, before)
	c.do("GET", "/metrics", "").wants(t, 200, "\nhmm_reload_failures_total 6\n").wants(t, 200, "\nhmm_stale_models 1\n")

	replace(t, models["walk"], otherWalk)
	c.Reload()
	c.post("walk/score", twoSlow).wants(t, 200, `"loglik":-1.139434`) // log(0.8 × 0.5 × 0.8)
	c.do("GET", "/metrics", "").wants(t, 200, "\nhmm_reloads_total 1\n").wants(t, 200, "\nhmm_stale_models 0\n")
}

// bench/serve does the same for a minute, to the whole program.
func TestNoGoodRequestIsLostAmongBadOnesAndReloads(t *testing.T) {
	models := someModels(t)
	c := start(t, Config{Models: models, State: t.TempDir()})
	const clients, rounds = 4, 100
	var all sync.WaitGroup
	for i := range clients {
		all.Go(func() {
			for range rounds {
				c.post("walk/decode", twoSlow).wants(t, 200, `["walk","walk"]`)
				c.post("walk/streams/shared", slow).wants(t, 200, "filtered")
				c.post("levels/streams/shared", `{"data": [[1, 2]]}`).wants(t, 200, "filtered")
				c.post("levels/streams/shared", `{"data": [[1, 2], [3]]}`).wants(t, 422, "data[1]")
				c.post(fmt.Sprint("walk/streams/", i%2), slow).wants(t, 200, "filtered")
				c.do("DELETE", fmt.Sprint("/v1/models/walk/streams/", i%2), "")
			}
		})
	}
	for i := range 12 {
		replace(t, models["walk"], []string{otherWalk, "{", walk}[i%3])
		replace(t, models["levels"], levels+strings.Repeat(" ", i))
		c.Reload()
		c.tidy()
	}
	all.Wait()
	c.do("GET", "/v1/models/levels/streams/shared", "").wants(t, 200, fmt.Sprintf(`"rows":%d,`, clients*rounds))
}

func TestStoppingFinishesTheRequestsThatHaveBegun(t *testing.T) {
	c := start(t, Config{Models: someModels(t)})
	url, stop := c.listen(t)
	dial := func() net.Conn { return must(net.Dial("tcp", strings.TrimPrefix(url, "http://"))) }
	idle, busy := dial(), dial()
	defer func() { _, _ = idle.Close(), busy.Close() }()
	status := func(from *bufio.Reader) int { return must(http.ReadResponse(from, nil)).StatusCode }
	must(fmt.Fprint(idle, "HEAD /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"))
	status(bufio.NewReader(idle))
	must(fmt.Fprintf(busy, "POST /v1/models/walk/streams/a HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", len(slow)))
	answers := bufio.NewReader(busy)
	status(answers) // the server is now waiting for the body

	go stop()
	check(t, idle.SetReadDeadline(time.Now().Add(time.Minute)))
	_, _ = idle.Read(make([]byte, 1)) // which ends once the server has begun to stop
	must(fmt.Fprint(busy, slow))
	if got := status(answers); got != http.StatusOK {
		t.Errorf("got %d", got)
	}
}
