package main

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"time"
)

// rate takes short turns at each kind of request, so that the machine's noise falls on both.
func rate(s *server) error {
	const rounds, turn = 11, 500 * time.Millisecond
	requests := [][]byte{request("GET", "/healthz", ""), request("POST", "/v1/models/m/decode", numbers(*rows))}
	var rates [2][]float64
	var ratios []float64
	for round := range rounds {
		for kind, r := range requests {
			began := time.Now()
			count, err := s.together(func(c client, _ int) (count int, err error) {
				for ; err == nil && time.Since(began) < turn; count++ {
					_, err = c.ask(r, http.StatusOK)
				}
				return count, err
			})
			if err != nil {
				return err
			}
			rates[kind] = append(rates[kind], float64(count)/time.Since(began).Seconds())
		}
		ratios = append(ratios, 100*rates[1][round]/rates[0][round])
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[rounds/2] }
	fmt.Printf("%d states, %d rows: %.0f health checks/s, %.0f decodes/s: %.0f%% (%.0f%% to %.0f%%)\n",
		*states, *rows, median(rates[0]), median(rates[1]), median(ratios), slices.Min(ratios), slices.Max(ratios))
	return nil
}

// streams gives each enough rows for an alarm to be past its warm-up, and then more after a restart.
func streams(s *server) error {
	const count = 10_000
	for _, model := range []string{"m", "anomaly"} {
		for _, life := range []string{"new", "resumed"} {
			_, err := s.together(func(c client, first int) (_ int, err error) {
				for i := first; i < count && err == nil; i += *clients {
					_, err = c.ask(request("POST", fmt.Sprintf("/v1/models/%s/streams/device-%d", model, i), numbers(200)), http.StatusOK)
				}
				return 0, err
			})
			status, unread := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
			began := time.Now()
			if err := errors.Join(err, unread, s.stop()); err != nil {
				return err
			}
			fmt.Printf("%d %s streams of %s: peak of %s; saved in %.2f s\n", count, life, model, regexp.MustCompile(`VmHWM:\s*(.*)`).FindSubmatch(status)[1], time.Since(began).Seconds())
			if life == "resumed" {
				err = os.RemoveAll(s.folder + "/state")
			}
			if err := errors.Join(err, s.start()); err != nil {
				return err
			}
		}
	}
	return nil
}

func soak(s *server) error {
	began, changed := time.Now(), make(chan error, 1)
	go func() {
		time.Sleep(25 * time.Second)
		err := os.WriteFile(s.modelPath(), []byte(`{"start": [`), 0o666)
		time.Sleep(5 * time.Second)
		changed <- errors.Join(err, s.writeModel(0.5))
	}()
	good, err := s.together(func(c client, index int) (int, error) { return mix(c, index, began) })
	if err := errors.Join(err, <-changed); err != nil {
		return err
	}
	fmt.Printf("%d good requests among as many malformed ones, and none lost\n", good)
	return nil
}

// mix checks that the alarm counts every row, and that the filter restarts just once, at the reload.
func mix(c client, index int, began time.Time) (good int, err error) {
	filter, alarm := fmt.Sprint("/v1/models/m/streams/", index), fmt.Sprint("/v1/models/anomaly/streams/", index)
	steps := []struct {
		path, good, bad string
		status          int
	}{
		{"/v1/models/m/decode", numbers(20), `{"data": [1, 2`, http.StatusBadRequest},
		{"/v1/models/m/posterior", numbers(5000), `{"data": [[1, 2]]}`, http.StatusUnprocessableEntity},
		{"/v1/models/m/forecast?steps=3", numbers(5), "\x00\xff", http.StatusBadRequest},
		{"/v1/models/seg/segment", `{"text": "我爱自然语言处理"}`, `{"text": 1}`, http.StatusBadRequest},
		{filter, numbers(3), `{"data": [1, "x"]}`, http.StatusUnprocessableEntity},
		{alarm, numbers(1), `{"data": [1, 1e300]}`, http.StatusUnprocessableEntity},
	}
	restarts := 0
	for round := 1; time.Since(began) < time.Minute; round++ {
		for _, step := range steps {
			answer, lost := c.ask(request("POST", step.path, step.good), http.StatusOK)
			if _, err := c.ask(request("POST", step.path, step.bad), step.status); err != nil || lost != nil {
				return good, errors.Join(lost, err)
			}
			if step.path == alarm && !bytes.HasPrefix(answer, fmt.Appendf(nil, `{"rows":%d,`, round)) {
				return good, fmt.Errorf("row %d of an alarm gave %s", round, answer)
			}
			good, restarts = good+1, restarts+bytes.Count(answer, []byte(`"restarted"`))
		}
	}
	if restarts != 1 {
		return good, fmt.Errorf("a filter restarted %d times", restarts)
	}
	return good, nil
}
