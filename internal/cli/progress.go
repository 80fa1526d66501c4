package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/gohmm/hmm"
)

// progress is the line on a terminal which shows that a command is at work. [action] begins and ends
// it, and it gives way to notes and to results.
var progress progressLine

type progressLine struct {
	lock  sync.Mutex
	timer *time.Timer // nil unless the line has begun
	began time.Time
	erase func() // nil unless the line is drawn

	file  atomic.Pointer[os.File] // the one being read
	stage atomic.Pointer[stage]
}

// A stage is how far some work has come.
type stage struct {
	share float64 // 0 if that is not known
	text  string
}

// begin draws the line a moment later, so that a quick command shows none.
func (p *progressLine) begin() {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.timer != nil || !isTerminal(os.Stderr) {
		return
	}
	p.began = time.Now()
	p.timer = time.AfterFunc(200*time.Millisecond, func() {
		p.lock.Lock()
		defer p.lock.Unlock()
		if p.timer != nil && p.erase == nil {
			p.draw()
		}
	})
}

func (p *progressLine) end() {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.erase != nil {
		p.erase()
	}
	if p.timer != nil {
		p.timer.Stop()
	}
	p.timer, p.erase = nil, nil
}

// printAbove writes to standard error, clear of the line.
func (p *progressLine) printAbove(text string) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.erase != nil {
		p.erase()
		defer p.draw()
	}
	fmt.Fprintln(os.Stderr, text)
}

// reach says how far a command has come, if it can tell.
func (p *progressLine) reach(share float64, text string) { p.stage.Store(&stage{share, text}) }

// now is the latest stage, or else how much of the open file has been read.
func (p *progressLine) now() stage {
	if s := p.stage.Load(); s != nil {
		return *s
	}
	file := p.file.Load()
	offset, errSeek := file.Seek(0, io.SeekCurrent)
	if info, err := file.Stat(); err == nil && errSeek == nil && offset < info.Size() {
		return stage{float64(offset) / float64(info.Size()), printable([]string{info.Name()})[0]}
	}
	return stage{text: "working"}
}

func (p *progressLine) draw() {
	const width = 20
	began, known, unknown := p.began, mpb.BarStyle().Build(), mpb.SpinnerStyle().PositionLeft().Build()
	filler := mpb.BarFillerFunc(func(w io.Writer, s decor.Statistics) error {
		if share := p.now().share; share > 0 {
			s.Current, s.Total = int64(1000*share), 1000
			return known.Fill(w, s)
		}
		s.RequestedWidth = 1
		return unknown.Fill(w, s)
	})
	status := decor.Any(func(decor.Statistics) string {
		return fmt.Sprintf("%v, %s", time.Since(began).Round(time.Second), p.now().text)
	})
	display := mpb.New(mpb.WithOutput(os.Stderr))
	bar, _ := display.Add(0, filler, mpb.BarWidth(width), mpb.AppendDecorators(status)) // only a display that has ended refuses
	p.erase = func() {
		bar.Abort(true)
		display.Wait()
	}
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// stdout is standard output, whose first byte ends the progress line, since that may be on the same screen.
type stdout struct{}

func (stdout) Write(p []byte) (int, error) {
	if !stdoutIsFile() {
		progress.end()
	}
	return os.Stdout.Write(p)
}

var stdoutIsFile = sync.OnceValue(func() bool {
	info, err := os.Stdout.Stat()
	return err == nil && info.Mode().IsRegular()
})

// followFit gives the progress line an equal part for each number of states. Away from a terminal it is nil.
func followFit(states stateRange) func(hmm.Progress) {
	const usualUpdates = 15 // of a start
	if !isTerminal(os.Stderr) {
		return nil
	}
	progress.begin() // again, after data from a pipe
	updates, part := 0, states.least
	return func(p hmm.Progress) {
		if p.States != part {
			updates, part = 0, p.States
		}
		// How many updates it will take is not known, so the bar slows as it nears the end of a part.
		updates++
		done := float64(p.States-states.least) + float64(updates)/float64(updates+usualUpdates*p.Starts)
		progress.reach(done/float64(states.most-states.least+1),
			fmt.Sprintf("%s, start %d of %d, iteration %d, loglik %.2f", counted(p.States, "state"), p.Start+1, p.Starts, p.Iteration, p.LogLik))
	}
}
