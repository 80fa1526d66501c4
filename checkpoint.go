package hmm

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/gohmm/hmm/internal/jsonfile"
)

// Checkpoint records how far training has come, so that it can go on after a crash.
//
// The search among starts is quick and depends on the seed alone, so it is not recorded but done
// again. Each long run on all the data then skips to where it was. With the same build and kernel
// path, the result has the same bytes as that of an unbroken run.
type Checkpoint struct {
	// Changed, if set, is called after each update, by one goroutine at a time. Its error ends training.
	Changed func() error

	mutex   sync.Mutex
	climbs  map[string]bookmark
	resumed bool
}

// A bookmark is a climb, less what one E step gives back.
type bookmark struct {
	Here    waypoint   `json:"here"`
	Trail   []waypoint `json:"trail,omitempty"`
	Floored []int      `json:"floored,omitempty"`
	Reach   float64    `json:"reach"`
	History []float64  `json:"history"`
	Stopped Stop       `json:"stopped"`
}

type waypoint struct {
	Model     embedded `json:"model"`
	Objective float64  `json:"objective"`
}

// embedded is a model within other JSON.
type embedded struct{ model *Model }

func (e embedded) MarshalJSON() ([]byte, error) {
	var text bytes.Buffer
	err := e.model.Save(&text)
	return text.Bytes(), err
}

func (e *embedded) UnmarshalJSON(text []byte) (err error) {
	e.model, err = Load(bytes.NewReader(text))
	return err
}

type checkpointFile struct {
	jsonfile.Header
	Climbs map[string]bookmark `json:"climbs"`
}

var checkpointHeader = jsonfile.Header{Kind: "fit --resume", Format: 1}

// Save writes the checkpoint. Call it from Changed, or after training.
func (c *Checkpoint) Save(w io.Writer) error {
	return json.NewEncoder(w).Encode(checkpointFile{checkpointHeader, c.climbs})
}

// LoadCheckpoint reads what Save wrote.
func LoadCheckpoint(r io.Reader) (*Checkpoint, error) {
	file, err := jsonfile.Load[checkpointFile](r, checkpointHeader)
	return &Checkpoint{climbs: file.Climbs}, err
}

// Resumed tells whether training has skipped anything. It has not if the data or the spec differ
// from those of the run that made the checkpoint. Call it from Changed, or after training.
func (c *Checkpoint) Resumed() bool { return c.resumed }

func (c *Checkpoint) find(key string, iterations int) (mark bookmark, found bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	mark, found = c.climbs[key]
	found = found && len(mark.History) > 0 && len(mark.History)-1 <= iterations
	c.resumed = c.resumed || found
	return mark, found
}

// resume gives a climb that has just begun its key, and moves it on if it has been here before.
// In the key, the first objective stands for the data.
func (t *trainer) resume(c *climb, workers int) error {
	fingerprint, err := c.model.fingerprint()
	if err != nil {
		return err
	}
	c.key = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil,
		fingerprint, c.objective, c.prior, t.tolerance, t.Fix, t.Plain, t.Viterbi, t.Stationary, t.Limits, t.Ties, t.SameStay)))
	mark, found := t.Checkpoint.find(c.key, t.Iterations)
	if !found {
		return nil
	}
	if slices.ContainsFunc(append([]waypoint{mark.Here}, mark.Trail...), func(w waypoint) bool { return w.Model.model == nil || !w.Model.model.shapedLike(c.model) }) {
		return errors.New("the checkpoint is damaged: it has a model of another size")
	}
	here, err := t.evaluate(t.ctx, c, mark.Here.Model.model, workers)
	if err != nil {
		return err
	}
	here.floored = mark.Floored
	c.point, c.reach, c.history, c.stopped = here, mark.Reach, mark.History, mark.Stopped
	c.trail = mapped(mark.Trail, func(w waypoint) point { return point{model: w.Model.model, objective: w.Objective} })
	if c.stopped == IterationLimit || c.stopped == 0 { // the limit may have changed
		if c.stopped = 0; c.iterations() == t.Iterations {
			c.stopped = IterationLimit
		}
	}
	return nil
}

// record notes where a climb is, if it has a key.
func (t *trainer) record(c *climb) error {
	if c.key == "" {
		return nil
	}
	checkpoint, note := t.Checkpoint, func(p point) waypoint { return waypoint{embedded{p.model}, p.objective} }
	checkpoint.mutex.Lock()
	defer checkpoint.mutex.Unlock()
	if checkpoint.climbs == nil {
		checkpoint.climbs = map[string]bookmark{}
	}
	checkpoint.climbs[c.key] = bookmark{note(c.point), mapped(c.trail, note), c.floored, c.reach, c.history, c.stopped}
	if checkpoint.Changed == nil {
		return nil
	}
	return checkpoint.Changed()
}

func (m *Model) shapedLike(other *Model) bool {
	return m.States() == other.States() && m.size.Statistics == other.size.Statistics
}
