package trellis

import (
	"context"
	"errors"
	"math"
	"sync"
	"sync/atomic"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/spill"
)

type goal int

const (
	scoring goal = iota
	decoding
	smoothing
	counting
)

// run is a Job under way.
type run struct {
	Job
	ctx          context.Context
	goal         goal
	arithmetic   arithmetic // the one to try first
	emissionSize int

	rowCycles, laneCycles int
	lanesPerTile          int

	margin       int
	longestWhole int // longer sequences are cut
	pieces       []lane
	tasks        []task
	firstTask    [1]task      // spares a small job an allocation
	taken        atomic.Int64 // how many of them have been handed out
	others       sync.WaitGroup

	logProbs   []float64
	path       []int32
	posteriors []float64

	// Raised by any task to stop the others. Which tasks had run by then has no effect.
	impossible, slowToForget atomic.Bool
}

func newRun(ctx context.Context, j Job, g goal) *run {
	r := &run{Job: j, ctx: ctx, goal: g, arithmetic: wide, logProbs: make([]float64, len(j.Ends))}
	if g == decoding {
		r.arithmetic = maxPlus
	} else if j.Chain.scaled {
		r.arithmetic = scaled
	}
	r.rowCycles, r.laneCycles = j.Chain.cyclesPerStep(kernel.Row, r.arithmetic), j.Chain.cyclesPerStep(kernel.Lanes, r.arithmetic)
	// With few states a step is mostly waiting, which more groups fill.
	switch n := j.Chain.states; {
	case r.laneCycles >= kernel.Width*r.rowCycles:
		r.lanesPerTile = 1
	case n <= 4:
		r.lanesPerTile = maxLanes
	case n <= 12:
		r.lanesPerTile = 2 * kernel.Width
	default:
		r.lanesPerTile = kernel.Width
	}
	return r
}

// errSlowToForget says that too many guesses were wrong to mend them one by one.
var errSlowToForget = errors.New("the margins are too short")

// solve tries ever longer margins. In the end they are so long that nothing is cut.
func (r *run) solve() error {
	for margin := r.firstMargin(); ; margin *= 6 {
		r.plan(min(margin, r.rows()))
		if err := r.settle(); !errors.Is(err, errSlowToForget) {
			return err
		}
		r.slowToForget.Store(false)
	}
}

// settle runs the tasks, and then again those with a piece that guessed wrong.
func (r *run) settle() error {
	const rounds = 5
	for range rounds {
		r.runTasks()
		switch {
		case r.ctx.Err() != nil:
			return r.ctx.Err()
		case r.impossible.Load():
			return ErrImpossible
		case r.slowToForget.Load():
			return errSlowToForget
		}
		r.addUpPieces()
		if !r.correctGuesses() {
			return nil
		}
	}
	return errSlowToForget
}

func (r *run) runTasks() {
	r.taken.Store(0)
	for range r.affordableWorkers() - 1 {
		r.others.Go(r.work)
	}
	r.work()
	r.others.Wait()
}

// affordableWorkers is fewer than were asked for, if what each keeps for the way back would pass a limit on memory.
func (r *run) affordableWorkers() int {
	workers := min(r.Workers, len(r.tasks))
	if workers < 2 || r.goal == scoring {
		return workers
	}
	longest, most := 0, r.stepsInBudget(r.lanesPerTile)
	for i := range r.Ends {
		longest = max(longest, min(r.length(i), r.longestWhole, most))
	}
	return spill.Workers(workers, memoryBudget/most*longest)
}

func (r *run) work() {
	t := openTile(r.Chain, r.Source, r.Ends[len(r.Ends)-1])
	defer t.close()
	for i := r.taken.Add(1) - 1; i < int64(len(r.tasks)); i = r.taken.Add(1) - 1 {
		if task := &r.tasks[i]; !task.done {
			r.runTask(t, task)
		}
	}
}

func (r *run) stopped() bool {
	return r.impossible.Load() || r.slowToForget.Load() || r.ctx.Err() != nil
}

func (r *run) addUpPieces() {
	for i := range r.pieces {
		p := &r.pieces[i]
		if i == 0 || p.sequence != r.pieces[i-1].sequence {
			r.logProbs[p.sequence] = 0
		}
		r.logProbs[p.sequence] += p.logProb
	}
}

// correctGuesses tells each piece that guessed wrong what its neighbour found, and reports
// whether there were any.
func (r *run) correctGuesses() (found bool) {
	for i := range r.tasks {
		task := &r.tasks[i]
		for k := range task.pieces {
			p := &task.pieces[k]
			// A guess rules nothing out, so a sequence that is impossible with guesses is so without.
			if math.IsInf(r.logProbs[p.sequence], -1) {
				continue
			}
			if p.before != r.before && !p.before.agreesForward(r.arithmetic) {
				p.before.tellForward()
				task.done, found = false, true
			}
			if r.goal != scoring && p.after != nil && !p.after.agreesBackward() {
				p.after.tellBackward()
				task.done, found = false, true
			}
		}
	}
	return found
}
