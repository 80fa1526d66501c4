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

// showProgress draws a bar of the starts that training has begun, until done is called.
// Away from a terminal, report is nil.
func showProgress() (report func(hmm.Progress), done func()) {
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
	bar := display.AddBar(0, mpb.BarWidth(20), mpb.AppendDecorators(status))
	begun := 0
	report = func(p hmm.Progress) {
		if before := latest.Swap(&p); before != nil && before.States != p.States {
			begun = 0
		}
		// Starts race each other, so they report in no order.
		if p.Start >= begun {
			begun = p.Start + 1
			bar.SetTotal(int64(p.Starts+1), false) // the last share is for finishing the best
			bar.SetCurrent(int64(begun))
		}
	}
	return report, func() {
		bar.Abort(true)
		display.Wait()
	}
}
