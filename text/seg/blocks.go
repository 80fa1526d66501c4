package seg

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gohmm/hmm/internal/parallel"
)

// blockSize is how much text a worker takes at a time. A longer line is parted between two words.
const blockSize = 256 << 10

// block is lines that end in \n. The first may have begun in an earlier block, and the last may go
// on in the next, and then has no \n.
type block struct {
	text   string
	before progress // of the first line
}

// progress is how much of a line is behind.
type progress struct {
	bytes, characters int
	hasWord           bool
}

// blockReader cuts a stream into blocks. Where it parts a line depends on the text alone.
type blockReader struct {
	segmenter *Segmenter
	from      io.Reader
	pending   []byte // from the start of a line, or from where one was parted
	line      progress
	afterCR   bool // so a \n that comes next ends no further line
	err       error
}

// next waits for no more than one whole line. After the last block it gives io.EOF.
func (r *blockReader) next() (block, error) {
	for limit := blockSize; r.err == nil; {
		old := len(r.pending)
		r.fill(limit)
		if i := bytes.LastIndexByte(r.pending[old:], '\n'); i >= 0 {
			return r.take(old + i + 1), nil
		}
		if len(r.pending) >= limit {
			if seam := r.segmenter.seam(string(r.pending)); seam > 0 {
				return r.take(seam), nil
			}
			limit *= 2
		}
	}
	if !errors.Is(r.err, io.EOF) || len(r.pending) == 0 && r.line.bytes == 0 {
		return block{}, r.err
	}
	r.pending = append(r.pending, '\n')
	return r.take(len(r.pending)), nil
}

// fill reads once, up to a limit on what is pending, and turns \r\n and \r into \n.
func (r *blockReader) fill(limit int) {
	old := len(r.pending)
	if old >= limit {
		return
	}
	var n int
	r.pending = slices.Grow(r.pending, limit-old)
	n, r.err = r.from.Read(r.pending[old:limit])
	fresh := r.pending[old : old+n]
	if r.afterCR || bytes.IndexByte(fresh, '\r') >= 0 {
		n = 0
		for _, b := range fresh {
			if b == '\r' {
				fresh[n], n = '\n', n+1
			} else if b != '\n' || !r.afterCR {
				fresh[n], n = b, n+1
			}
			r.afterCR = b == '\r'
		}
	}
	r.pending = r.pending[:old+n]
}

func (r *blockReader) take(size int) block {
	b := block{string(r.pending[:size]), r.line}
	r.pending = slices.Delete(r.pending, 0, size)
	if r.line = (progress{}); b.text[size-1] != '\n' {
		r.line = progress{
			b.before.bytes + size, b.before.characters + utf8.RuneCountInString(b.text),
			b.before.hasWord || strings.TrimSpace(b.text) != "",
		}
	}
	return b
}

// seam is a place between two words in the last quarter of the start of a line, which what follows
// cannot change. It is 0 if enormous units leave no such place.
func (s *Segmenter) seam(text string) int {
	c := newCutter()
	defer c.release()
	at := 0
	for at < len(text)*3/4 {
		s.lexicon.Alphabet.Scan(&c.window, text, at)
		at = c.window.End()
	}
	if at = s.cutWindow(c, text, at); c.window.End() > len(text)*15/16 {
		return 0
	}
	return at
}

// eachBlock does work on the blocks of a stream side by side, and uses the results in order. If use
// fails, a read that is under way is left to end by itself.
func eachBlock[T any](s *Segmenter, from io.Reader, workers int, work func(block) T, use func(T) error) error {
	workers = parallel.Workers(workers)
	r := &blockReader{segmenter: s, from: from}
	results, busy, stop := make(chan chan T, workers), make(chan struct{}, workers), make(chan struct{})
	defer close(stop)
	go func() {
		defer close(results)
		for b, err := r.next(); err == nil; b, err = r.next() {
			result := make(chan T, 1)
			select {
			case results <- result:
			case <-stop:
				return
			}
			busy <- struct{}{}
			go func() {
				result <- work(b)
				<-busy
			}()
		}
	}()
	for result := range results {
		if err := use(<-result); err != nil {
			return err
		}
	}
	if errors.Is(r.err, io.EOF) {
		return nil
	}
	return r.err
}
