package seg

import (
	"iter"
	"sync"

	"github.com/gohmm/hmm/text/seg/internal/crf"
	"github.com/gohmm/hmm/text/seg/internal/lattice"
	"github.com/gohmm/hmm/text/seg/internal/unit"
)

// lookAhead is how many units at the end of a full window only serve as context. They are cut with
// the next window. It is more than the longest word of any dictionary.
const lookAhead = 128

// span is units [start, end) of a window.
type span struct{ start, end int }

// cutter is the room that one goroutine needs to cut a text of any length, a window at a time.
type cutter struct {
	window  unit.Window
	known   lattice.Lattice  // of the lexicon and the user's words
	path    *lattice.Lattice // the one that decides: known, or the accurate model's
	matches []match          // of the user's words
	words   []span           // that are final
	room    [unit.WindowSize]span

	accurate *crf.Decoder
	sums     *lattice.Sums
	weighed  bool // sums is that of this window
}

var cutters = sync.Pool{New: func() any { return new(cutter) }}

func newCutter() *cutter { return cutters.Get().(*cutter) }

func (c *cutter) release() { cutters.Put(c) }

// windows yields a cutter with the words of each stretch of a text in turn.
func (s *Segmenter) windows(text string) iter.Seq[*cutter] {
	return func(yield func(*cutter) bool) {
		c := newCutter()
		for at := 0; at < len(text); {
			if at = s.cutWindow(c, text, at); !yield(c) {
				break
			}
		}
		c.release()
	}
}

// cutWindow finds the words of the window that begins at text[at], and where the next one begins.
func (s *Segmenter) cutWindow(c *cutter, text string, at int) (next int) {
	w := &c.window
	s.lexicon.Alphabet.Scan(w, text, at)
	s.lexicon.Fill(&c.known, w)
	c.matches = s.user.find(c.matches[:0], text, w)
	offerMatches(&c.known, c.matches)
	c.known.Decode()
	enforceMatches(&c.known, &c.known, c.matches)
	c.path, c.weighed = &c.known, false
	if s.accurate != nil {
		if c.accurate == nil {
			c.accurate = new(crf.Decoder)
		}
		c.path = c.accurate.Fill(s.accurate, text, s.lexicon.Alphabet, w, &c.known)
		pinMatches(c.path, &c.known, c.matches)
		c.path.Decode()
		enforceMatches(c.path, &c.known, c.matches)
	}
	limit := w.Len
	if w.End() < len(text) {
		limit -= lookAhead
	}
	start, words, path := 0, c.room[:0], c.path
	for start < limit {
		end := path.Next(start)
		if w.Codes[start] != unit.Space {
			words = append(words, span{start, end})
		}
		start = end
	}
	c.words = words
	return w.Starts[start]
}

// bytes gives the offsets of a span in the text.
func (c *cutter) bytes(s span) (start, end int) {
	return c.window.Starts[s.start], c.window.Starts[s.end]
}

// slice gives the text of a span.
func (c *cutter) slice(text string, s span) string {
	start, end := c.bytes(s)
	return text[start:end]
}

// confidence is the probability that a span is a word.
func (c *cutter) confidence(s span) float64 {
	if c.sums == nil {
		c.sums = new(lattice.Sums)
	}
	if !c.weighed {
		c.sums.Run(c.path)
		c.weighed = true
	}
	return c.sums.Word(s.start, s.end)
}
