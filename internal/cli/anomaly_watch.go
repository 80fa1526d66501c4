package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/signal"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/sensor/anomaly"
	"github.com/gohmm/hmm/table"
)

func anomalyWatchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "watch DATA",
		Short: "Give each row a score and an alarm, from the past alone",
		Long: `Print score and alarm (0 or 1) for each row of numbers or symbols, as soon as it is read.

Without --model, what is normal is learnt on the way, and the first 150 rows raise no alarm.
A score of 1 is clearly unusual. An alarm also has the column and the state in which it arose,
and a cause:

  surprise    the row is unlikely, given the ones before it
  range       the value is far outside those seen so far
  likelihood  rows have been less likely than usual for a while
  drift       values have been higher or lower than usual for a while
  cycle       values are unusual for the time of day
  stuck       a value has stayed the same for unusually long`,
		Example: `  hmm anomaly watch cpu.csv --time timestamp --only-alarms
  hmm anomaly watch pumps.csv --sequence pump --model normal.json --false-alarms 1/week
  tail -n +1 -f sensor.csv | hmm anomaly watch - --state watcher.json --jsonl`,
		Args: arguments("DATA"),
	}
	w := &watching{flags: addWatchFlags(addInput(cmd)), out: addOutput(cmd), named: map[string]*anomaly.Watcher{}}
	w.flags.addModelFlags()
	w.flags.in.options.Live = true
	cmd.Flags().StringVar(&w.statePath, "state", "", "resume from this `FILE` if it exists; save to it every minute, at the end and on Ctrl-C")
	cmd.Flags().BoolVar(&w.onlyAlarms, "only-alarms", false, "print only the rows with an alarm, and their line")
	cmd.RunE = action(func(_ *cobra.Command, args []string) error { return w.run(args[0]) })
	w.plot.plot = addPlot(cmd, w.flags.in, "the data, its scores and its alarms, at its end,")
	return cmd
}

type watching struct {
	flags      *watchFlags
	out        *output
	statePath  string
	onlyAlarms bool

	lock     sync.Mutex // is held while rows are taken in and answered
	named    map[string]*anomaly.Watcher
	current  []*anomaly.Watcher // by sequence
	verdicts verdicts
	plot     alarmPlot
}

func (w *watching) run(path string) error {
	err := cmp.Or(w.flags.prepare(), checkNotInput(w.out.path, w.flags.modelPath), checkOutputs([]string{w.out.path, w.statePath, w.plot.path}, path))
	if err != nil {
		return err
	}
	earlier, err := w.resume()
	if err != nil {
		return err
	}
	return w.flags.read(path, earlier, func(t *watchedTable, first *table.Rows) error {
		watch := func() error {
			return w.out.write(func(to *table.Writer) error {
				return t.blocks(first, func(rows *table.Rows) error { return w.answer(t, rows, to) })
			})
		}
		if w.statePath == "" {
			return watch()
		}
		if isStdout(w.out.path) {
			return w.keepSaving(watch)
		}
		// Rows count as answered only once the file of results is in place.
		if err := watch(); err != nil {
			return err
		}
		return w.save()
	})
}

// resume loads any saved watchers, and returns one of them.
func (w *watching) resume() (earlier *anomaly.Watcher, err error) {
	if w.statePath == "" {
		return nil, nil
	}
	if isStdout(w.statePath) {
		return nil, wrongCall("--state needs a file of its own")
	}
	saved, err := loadWith(w.statePath, anomaly.Resume)
	if errors.Is(err, anomaly.ErrModel) {
		return nil, fmt.Errorf("%w; it goes with --model", err)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, w.save() // a path that cannot be written should fail now, not after a day
	}
	// The first by name stands for all, so that the choice is the same each time.
	w.named = saved
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(saved))) {
		earlier = saved[name]
		err = cmp.Or(err, w.flags.checkAgrees(earlier.Options()), w.flags.adjust(earlier))
	}
	return earlier, err
}

// checkAgrees refuses flags that a saved watcher would have to ignore.
func (f *watchFlags) checkAgrees(saved anomaly.Options) error {
	given := f.options
	if f.period != nil && f.period.length != saved.Period || given.Symbols && !saved.Symbols ||
		cmp.Or(given.States, saved.States) != saved.States || cmp.Or(given.Recall, saved.Recall) != saved.Recall {
		return wrongCall("--states, --recall, --period or --symbols differs from the saved state; to start afresh, give --state a new file")
	}
	return nil
}

// keepSaving runs watch, which may wait on a pipe for ever, and saves now and then and when it ends.
func (w *watching) keepSaving(watch func() error) error {
	interrupted, done := make(chan os.Signal, 1), make(chan error, 1)
	signal.Notify(interrupted, interrupts...)
	defer signal.Stop(interrupted)
	go func() { done <- watch() }()
	for minutes := time.Tick(time.Minute); ; {
		select {
		case err := <-done:
			return cmp.Or(w.save(), err)
		case <-interrupted:
			signal.Stop(interrupted) // if a full pipe holds the lock, a second signal ends the program
			w.lock.Lock()            // for good, so that no row is answered after the last save
			return w.save()
		case <-minutes:
			w.lock.Lock()
			if err := w.save(); err != nil {
				warn(err.Error())
			}
			w.lock.Unlock()
		}
	}
}

// save replaces the state file. Unlike writeFile, it is not cut short by Ctrl-C.
func (w *watching) save() error {
	file, err := table.Create(w.statePath)
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := anomaly.Save(file, w.named); err != nil {
		return err
	}
	return file.Commit()
}

func (w *watching) answer(t *watchedTable, rows *table.Rows, to *table.Writer) error {
	w.lock.Lock()
	defer w.lock.Unlock()
	v := &w.verdicts
	v.reset()
	var fault error
	for row := 0; row < rows.Len && fault == nil; row++ {
		var result anomaly.Result
		if result, fault = w.update(t, rows, row); fault == nil {
			v.add(result)
		}
	}
	w.plot.add(t, rows, v)
	if !w.onlyAlarms {
		return cmp.Or(to.Write(len(v.alarms), append(t.Carried(rows), v.columns(t.options, 0)...)...), fault)
	}
	write := func(row, count int) error {
		line := table.Codes("line", []int32{int32(t.lineInFile(rows, row))}, nil)
		return to.Write(count, append(append(t.Carried(rows.Slice(row, row+1)), line), v.columns(t.options, row)...)...)
	}
	err := write(0, 0) // the header, even if there is no alarm
	for row, alarm := range v.alarms {
		if alarm == 1 && err == nil {
			err = write(row, 1)
		}
	}
	return cmp.Or(err, fault)
}

func (w *watching) update(t *watchedTable, rows *table.Rows, row int) (_ anomaly.Result, err error) {
	sequence := int(rows.SequenceOf(row))
	for len(w.current) <= sequence {
		name := ""
		if rows.Sequence != nil {
			name = t.Sequences()[len(w.current)]
		}
		watcher := w.named[name]
		if watcher == nil {
			if watcher, err = t.newWatcher(); err != nil {
				return anomaly.Result{}, err
			}
		}
		w.named[name], w.current = watcher, append(w.current, watcher)
	}
	return t.update(w.current[sequence], rows, row)
}

// verdicts are results, column by column. Only an alarm has more than a score.
type verdicts struct {
	scores                           []float64
	alarms, causes, culprits, states []int32
}

func (v *verdicts) reset() {
	*v = verdicts{v.scores[:0], v.alarms[:0], v.causes[:0], v.culprits[:0], v.states[:0]}
}

func (v *verdicts) add(r anomaly.Result) {
	alarm, cause, culprit, state := int32(0), table.Missing, table.Missing, table.Missing
	if r.Alarm {
		alarm, cause, culprit, state = 1, int32(r.Cause), int32(r.Column), int32(r.State)
	}
	v.scores, v.alarms, v.causes = append(v.scores, r.Score), append(v.alarms, alarm), append(v.causes, cause)
	v.culprits, v.states = append(v.culprits, culprit), append(v.states, state)
}

func (v *verdicts) columns(o anomaly.Options, from int) []table.Column {
	return append(table.Floats(v.scores[from:], "score"),
		table.Codes("alarm", v.alarms[from:], nil), table.Codes("cause", v.causes[from:], anomaly.CauseNames()),
		table.Codes("column", v.culprits[from:], watchedNames(o)), table.Codes("state", v.states[from:], nil))
}
