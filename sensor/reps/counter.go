package reps

import "fmt"

// A Counter counts repetitions as frames arrive, in constant memory. It reports each one soon
// after its end, except that the first few come together, once there is a rhythm to be sure of.
// What it has reported it never takes back, so it can differ from [Count].
// It is for one goroutine at a time.
type Counter struct {
	options Options
	recent  []float64 // frames
	dropped int       // frames before those
	wait    int       // frames until the next look
	last    Repetition
}

// RecentFrames is the most that a Counter looks back.
const RecentFrames = 1200

// live is stricter than lenient, since chance gets a try at every look.
var live = standard{clarity: 0.08, evidence: 0.6, repetitions: 2}

// NewCounter returns a Counter that has seen no frame.
func NewCounter(o Options) (*Counter, error) {
	if err := o.settle(); err != nil {
		return nil, err
	}
	return &Counter{options: o}, nil
}

// Add takes in the next frame, and returns the repetitions that are now known to have ended.
func (c *Counter) Add(frame ...float64) ([]Repetition, error) {
	width := c.options.Width
	if len(frame) != width {
		return nil, fmt.Errorf("the frame has %d numbers, not %d", len(frame), width)
	}
	if c.recent = append(c.recent, frame...); len(c.recent) > RecentFrames*width {
		c.recent, c.dropped = c.recent[width:], c.dropped+1
	}
	if c.wait--; c.wait > 0 {
		return nil, nil
	}
	// The end of the latest frames may be only a halt on the way back.
	margin := max((c.last.End-c.last.Start)/6, 5)
	c.wait = margin
	return c.look(live, margin)
}

// Flush returns the repetitions that are still held back, when there are no more frames.
func (c *Counter) Flush() ([]Repetition, error) {
	if c.last.End > 0 {
		return c.look(live, 0)
	}
	found, err := Count(c.recent, c.options)
	return c.unreported(found, 0), err
}

func (c *Counter) look(wanted standard, margin int) ([]Repetition, error) {
	found, err := newMotion(c.recent, c.options, true).count(c.options.States, wanted)
	return c.unreported(found, margin), err
}

func (c *Counter) unreported(found []Repetition, margin int) (fresh []Repetition) {
	now := c.dropped + len(c.recent)/c.options.Width
	for _, r := range shifted(found, c.dropped) {
		if r.End < now-margin && r.Start+(r.End-r.Start)*3/10 >= c.last.End {
			r.Start = max(r.Start, c.last.End)
			fresh, c.last = append(fresh, r), r
		}
	}
	return fresh
}
