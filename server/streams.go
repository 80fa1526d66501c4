package server

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/VictoriaMetrics/metrics"
)

// longestName is the most bytes in a stream's name, or in a symbol that it must keep.
const longestName = 256

var errModelChanged = errors.New("the model has changed")

// A streamer is a model that can keep streams.
type streamer interface {
	follow() follower
	// resume takes up what a follower saved, under this file or another.
	resume(saved []byte, sameFile bool) (follower, error)
}

// A follower is the filter or the alarm of one stream.
type follower interface {
	shape() *shape
	// feed takes in all the rows and fills in the answer, or else takes in none.
	feed(*rows, *progress) error
	save() ([]byte, error)
}

type streamKey struct{ model, name string }

type stream struct {
	sync.Mutex
	key      streamKey
	follower follower // nil before the first rows, and from a restart until the next
	saved    []byte   // stands in for the follower after a restart
	version  string   // of the model behind either
	rows     int64
	used     time.Time
	dropped  bool
}

// streams is the open ones. A goroutine that holds a stream may lock this, but not the other way round.
type streams struct {
	lock    sync.Mutex
	open    map[streamKey]*stream
	most    int
	changes atomic.Int64 // counts what would make a saved copy out of date

	restarted, expired *metrics.Counter
}

// acquire returns a stream, locked.
func (t *streams) acquire(r *request, create bool) (*stream, error) {
	key := streamKey{r.slot.name, r.PathValue("stream")}
	if _, ok := r.slot.current.Load().model.(streamer); !ok {
		return nil, r.slot.cannot("streams")
	}
	if len(key.name) > longestName || !utf8.ValidString(key.name) {
		return nil, malformed("a stream's name is UTF-8, of at most %d bytes", longestName)
	}
	for {
		t.lock.Lock()
		s := t.open[key]
		if s == nil && create && len(t.open) < t.most {
			key.name = strings.Clone(key.name) // or it would keep the request's first line
			s = &stream{key: key, used: time.Now()}
			t.open[key] = s
		}
		t.lock.Unlock()
		if s == nil && create {
			return nil, refuse(http.StatusTooManyRequests, "%d streams are open, which is the limit; delete some, or raise --max-streams", t.most)
		} else if s == nil {
			return nil, refuse(http.StatusNotFound, "there is no stream %q; it opens with its first rows, and is dropped when idle", key.name)
		}
		if s.Lock(); !s.dropped {
			return s, nil
		}
		s.Unlock()
	}
}

// drop removes a stream that the caller has locked.
func (t *streams) drop(s *stream) {
	t.lock.Lock()
	defer t.lock.Unlock()
	s.dropped = true
	delete(t.open, s.key)
	t.changes.Add(1)
}

// each visits the streams that have rows, one at a time and locked.
func (t *streams) each(visit func(*stream)) {
	t.lock.Lock()
	all := slices.Collect(maps.Values(t.open))
	t.lock.Unlock()
	for _, s := range all {
		if s.Lock(); !s.dropped && s.rows > 0 {
			visit(s)
		}
		s.Unlock()
	}
}

func (t *streams) count() int {
	t.lock.Lock()
	defer t.lock.Unlock()
	return len(t.open)
}

func (t *streams) expire(unusedSince time.Time) {
	t.each(func(s *stream) {
		if s.used.Before(unusedSince) {
			t.drop(s)
			t.expired.Inc()
		}
	})
}

type progress struct {
	Rows      int64       `json:"rows" jsonschema:"how many the stream has taken in, with these"`
	Restarted string      `json:"restarted,omitempty" jsonschema:"why the stream began afresh with these rows"`
	States    []string    `json:"states,omitempty"`
	Filtered  [][]float64 `json:"filtered,omitempty" jsonschema:"of a filter: for each new row, each state's probability"`
	LogLik    *number     `json:"loglik,omitempty" jsonschema:"of a filter: that of all its rows"`
	Verdicts  []verdict   `json:"verdicts,omitempty" jsonschema:"of an alarm: one for each new row"`
	remarks
}

// feed leaves the stream as it was if it refuses the request.
func (t *streams) feed(r *request) (answer, error) {
	s, err := t.acquire(r, true)
	if err != nil {
		return nil, err
	}
	defer s.Unlock()
	defer func() {
		if s.rows == 0 {
			t.drop(s)
		}
	}()
	v := r.slot.current.Load() // under the lock, so that a stream never goes back to an older one
	f, a := s.followerUnder(v)
	rows, err := r.rows(f.shape())
	if err != nil {
		return nil, err
	}
	if len(rows.groups.Lengths) > 1 {
		return nil, fmt.Errorf("a stream is one sequence, and these rows are %d", len(rows.groups.Lengths))
	}
	if err := f.feed(rows, a); err != nil {
		return nil, err
	}
	if a.Rows += int64(rows.count()); a.Restarted != "" {
		t.restarted.Inc()
	}
	s.follower, s.saved, s.version, s.rows, s.used = f, nil, v.id, a.Rows, time.Now()
	t.changes.Add(1)
	return a, nil
}

// followerUnder gives the stream's follower if a version can go on with it, and otherwise a new one.
func (s *stream) followerUnder(v *version) (follower, *progress) {
	model := v.model.(streamer) // a reload keeps the kind
	switch {
	case s.rows == 0:
		return model.follow(), new(progress)
	case s.follower != nil && s.version == v.id:
		return s.follower, &progress{Rows: s.rows}
	}
	var f follower
	saved, err := s.state()
	if err == nil {
		f, err = model.resume(saved, s.version == v.id)
	}
	if err != nil {
		return model.follow(), &progress{Restarted: fmt.Sprintf("%v, so the %d earlier rows no longer count", err, s.rows)}
	}
	return f, &progress{Rows: s.rows}
}

func (s *stream) state() ([]byte, error) {
	if s.follower == nil {
		return s.saved, nil
	}
	return s.follower.save()
}

type streamStatus struct {
	Name    string    `json:"name"`
	Rows    int64     `json:"rows" jsonschema:"how many it has taken in"`
	Version string    `json:"version" jsonschema:"of the model that took them"`
	Used    time.Time `json:"used" jsonschema:"when its idle time began"`
	remarks
}

func (s *stream) status() streamStatus {
	return streamStatus{Name: s.key.name, Rows: s.rows, Version: s.version, Used: s.used.UTC()}
}

func (t *streams) describe(r *request) (answer, error) {
	s, err := t.acquire(r, false)
	if err != nil {
		return nil, err
	}
	defer s.Unlock()
	return new(s.status()), nil
}

func (t *streams) close(r *request) (answer, error) {
	s, err := t.acquire(r, false)
	if err != nil {
		return nil, err
	}
	defer s.Unlock()
	t.drop(s)
	return new(s.status()), nil
}

type streamList struct {
	Streams []streamStatus `json:"streams"`
	remarks
}

func (t *streams) list(r *request) (answer, error) {
	a := &streamList{Streams: []streamStatus{}}
	t.each(func(s *stream) {
		if s.key.model == r.slot.name {
			a.Streams = append(a.Streams, s.status())
		}
	})
	slices.SortFunc(a.Streams, func(a, b streamStatus) int { return cmp.Compare(a.Name, b.Name) })
	return a, nil
}
