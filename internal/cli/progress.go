package cli

import (
	"fmt"
	"os"
	"sync/atomic"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/gohmm/hmm"
)

// showProgress draws a bar with an equal part for each number of states, until done is called.
// Away from a terminal, report is nil.
func showProgress(states stateRange) (report func(hmm.Progress), done func()) {
	const part, usualUpdates = 1000, 15 // of a start
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil, func() {}
	}
	var latest atomic.Pointer[hmm.Progress]
	status := decor.Any(func(decor.Statistics) string {
		p := latest.Load()
		if p == nil {
			return " starting"
		}
		return fmt.Sprintf(" %s, start %d of %d, iteration %d, loglik %.2f", counted(p.States, "state"), p.Start+1, p.Starts, p.Iteration, p.LogLik)
	})
	display := mpb.New(mpb.WithOutput(os.Stderr))
	bar := display.AddBar(int64(part*(states.most-states.least+1)), mpb.BarWidth(20), mpb.AppendDecorators(status))
	updates := 0
	report = func(p hmm.Progress) {
		if before := latest.Swap(&p); before != nil && before.States != p.States {
			updates = 0
		}
		// How many updates it will take is not known, so the bar slows as it nears the end of a part.
		updates++
		bar.SetCurrent(int64(part*(p.States-states.least) + part*updates/(updates+usualUpdates*p.Starts)))
	}
	return report, func() {
		bar.Abort(true)
		display.Wait()
	}
}
