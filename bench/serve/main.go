// Command serve measures "hmm serve", which it starts itself, on loopback.
//
//	go run ./bench/serve HMM rate|streams|soak
//
// rate compares small decodes with health checks; streams gives the memory of 10,000 streams, on Linux;
// and soak mixes good and malformed requests for a minute, with reloads in the middle.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

var (
	states  = flag.Int("states", 4, "of the model")
	rows    = flag.Int("rows", 20, "of a small decode")
	clients = flag.Int("clients", 16, "connections, each with one request at a time")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	measure := map[string]func(*server) error{"rate": rate, "streams": streams, "soak": soak}[flag.Arg(1)]
	if measure == nil {
		log.Fatal("usage: serve [flags] HMM rate|streams|soak")
	}
	if err := run(flag.Arg(0), measure); err != nil {
		log.Fatal(err)
	}
}

func run(program string, measure func(*server) error) (err error) {
	s := &server{program: program}
	if s.folder, err = os.MkdirTemp("", "hmm-serve"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(s.folder)) }()
	if err := errors.Join(s.writeModel(0.9), s.start()); err != nil {
		return err
	}
	return errors.Join(measure(s), s.stop())
}

type server struct {
	program, folder, address string
	cmd                      *exec.Cmd
}

func (s *server) modelPath() string { return filepath.Join(s.folder, "m.json") }

// writeModel writes in place, so that the server may see half a file.
func (s *server) writeModel(stay float64) error {
	p, levels := hmm.Params{}, emit.Gaussian{}
	for i := range *states {
		row := make([]float64, *states)
		for j := range row {
			row[j] = (1 - stay) / float64(*states)
		}
		row[i] += stay
		p.Start, p.Transitions = append(p.Start, 1/float64(*states)), append(p.Transitions, row)
		levels.Means, levels.Variances = append(levels.Means, []float64{float64(i)}), append(levels.Variances, []float64{1})
	}
	p.Emission = levels
	m, err := hmm.New(p)
	if err != nil {
		return err
	}
	file, err := os.Create(s.modelPath())
	if err != nil {
		return err
	}
	return errors.Join(m.Save(file), file.Close())
}

func (s *server) start() error {
	s.cmd = exec.Command(s.program, "serve", s.modelPath(), "--listen", "127.0.0.1:0", "--state", filepath.Join(s.folder, "state"))
	s.cmd.Stderr = os.Stderr
	out, err := s.cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := s.cmd.Start(); err != nil {
		return err
	}
	url, err := bufio.NewReader(out).ReadString('\n')
	s.address = strings.TrimPrefix(strings.TrimSpace(url), "http://")
	return err
}

// stop fails if the race detector has seen anything, since the status is then 66.
func (s *server) stop() error {
	return errors.Join(s.cmd.Process.Signal(syscall.SIGTERM), s.cmd.Wait())
}

// A client is one connection. It does far less than an http.Client, which would flatter the ratio of two rates.
type client struct {
	net.Conn
	in *bufio.Reader
}

func request(method, path, body string) []byte {
	return fmt.Appendf(nil, "%s %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", method, path, len(body), body)
}

func numbers(count int) string {
	values := make([]float64, count)
	for i := range values {
		values[i] = float64(rand.IntN(4000)) / 1000
	}
	text, _ := json.Marshal(map[string][]float64{"data": values}) // they are finite
	return string(text)
}

// ask requires a status.
func (c client) ask(request []byte, status int) ([]byte, error) {
	if _, err := c.Write(request); err != nil {
		return nil, err
	}
	response, err := http.ReadResponse(c.in, nil)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != status {
		return nil, fmt.Errorf("%.60q: got %s %s", request, response.Status, body)
	}
	return body, err
}

// together runs all the clients, and gives the sum of what they count.
func (s *server) together(work func(c client, index int) (int, error)) (total int, err error) {
	type outcome struct {
		count int
		err   error
	}
	done := make(chan outcome)
	for i := range *clients {
		go func() {
			conn, err := net.DialTimeout("tcp", s.address, time.Minute)
			if err != nil {
				done <- outcome{0, err}
				return
			}
			count, err := work(client{conn, bufio.NewReader(conn)}, i)
			done <- outcome{count, errors.Join(err, conn.Close())}
		}()
	}
	for range *clients {
		o := <-done
		total, err = total+o.count, errors.Join(err, o.err)
	}
	return total, err
}
