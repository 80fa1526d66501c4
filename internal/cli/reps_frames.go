package cli

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/internal/textfile"
	"github.com/gohmm/hmm/sensor/reps"
	"github.com/gohmm/hmm/table"
)

// frameInput holds the flags that say how to read frames.
type frameInput struct {
	*input
	states int
}

func addFrameInput(cmd *cobra.Command) *frameInput {
	in := &frameInput{input: addInput(cmd)}
	in.options.Clock = true
	addChoice(cmd, "states", "cut a repetition into `N` phases: 4, 6, 8, 10 or 12; with 1, count swings past a threshold (default 8)",
		map[string]int{"1": 1, "4": 4, "6": 6, "8": 8, "10": 10, "12": 12}, &in.states)
	return in
}

// readFrames opens a table, a folder of them, or JSON from a pose estimator.
func (in *frameInput) readFrames(path string, use func(*frameTable) error) error {
	want := table.Shape{Kind: table.Numbers}
	useTable := func(r *table.Reader) error {
		if r.Width() > reps.MaxColumns {
			return r.ErrorAt(0, -1, fmt.Errorf("a frame has more than %d columns", reps.MaxColumns))
		}
		o := reps.Options{Width: r.Width(), Keypoints: reps.FindKeypoints(r.Columns(), r.Width()), States: in.states}
		return use(&frameTable{Reader: r, options: o})
	}
	if isFolder(path) {
		return in.read(path, want, useTable)
	}
	return withFile(path, func(file *os.File, name string) error {
		settings, buffered := *in.input, bufio.NewReaderSize(file, 1<<16)
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			settings.options.Live = false // all its rows are there already
		}
		var source io.Reader = buffered
		if startsWithPoses(buffered, in.options.Encoding) {
			text, err := textfile.Open(buffered, in.options.Encoding)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			r, w := io.Pipe()
			defer r.CloseWithError(nil)
			go func() { w.CloseWithError(reps.PosesToCSV(w, text)) }()
			source, settings.options.Sequence, settings.options.Time, settings.options.Encoding = r, "person", "frame", ""
		}
		return settings.parse(source, name, want, useTable)
	})
}

// startsWithPoses looks at what has arrived, and waits for more only while JSON has closed no bracket.
func startsWithPoses(in *bufio.Reader, encoding string) bool {
	for {
		_, err := in.Peek(in.Buffered() + 1) // any fault comes again
		arrived, _ := in.Peek(in.Buffered())
		head := bytes.TrimSpace(textHead(bytes.NewReader(arrived), encoding))
		if err != nil || bytes.IndexAny(head, "[{") != 0 || bytes.ContainsAny(head, "]}") {
			return reps.IsPoseJSON(head)
		}
	}
}

// A frameTable gives evenly spaced frames, and turns their numbers back into the table's times.
type frameTable struct {
	*table.Reader
	options   reps.Options
	timelines []timeline // by sequence
	isLive    bool       // only recent times are needed
}

type timeline struct {
	times   []float64 // of each frame, after the dropped ones
	dropped int
	steps   []float64 // the latest between rows
	rows    int
	repeats int // rows with the time of the one before
	written int32
}

// skipped says how many frames are absent before a row, going by the median of the latest steps.
func (l *timeline) skipped(time float64) int {
	const stepsKept, longestGap = 15, 120 // a longer one would count no differently
	if len(l.times) == 0 {
		return 0
	}
	step := time - l.times[len(l.times)-1]
	if step == 0 {
		l.repeats++
	}
	if !(step > 0) {
		return 0
	}
	l.steps = append(l.steps[max(len(l.steps)+1-stepsKept, 0):], step)
	var sorted [stepsKept]float64
	n := copy(sorted[:], l.steps)
	slices.Sort(sorted[:n])
	return int(max(min(step/sorted[(n-1)/2]-0.75, longestGap), 0))
}

// eachFrame visits each row, after a missing frame for each that its time shows to be absent.
func (t *frameTable) eachFrame(visit func(sequence int32, frame []float64) error) error {
	width := t.Width()
	missing := slices.Repeat([]float64{math.NaN()}, width)
	return eachBlock(t.Reader, func(rows *table.Rows) error {
		t.timelines = append(t.timelines, make([]timeline, max(1, len(t.Sequences()))-len(t.timelines))...)
		for row := range rows.Len {
			sequence := rows.SequenceOf(row)
			l := &t.timelines[sequence]
			time := float64(l.rows)
			if rows.Clock != nil {
				time = rows.Clock[row]
			}
			for absent := l.skipped(time); absent > 0; absent-- {
				last := l.times[len(l.times)-1]
				l.times = append(l.times, last+(time-last)/float64(absent+1))
				if err := visit(sequence, missing); err != nil {
					return err
				}
			}
			// Clocks that tick in whole seconds repeat as well, and do no harm.
			if l.rows++; l.repeats > 20+l.rows/4 && !t.HasDates() && time < 1e9 {
				return t.ErrorAt(rows.Line(row), -1, errors.New("many rows have the frame or time of the row before; if they are of several people, pass --sequence"))
			}
			if l.times = append(l.times, time); t.isLive && len(l.times) > 2*reps.RecentFrames {
				l.times, l.dropped = l.times[reps.RecentFrames/2:], l.dropped+reps.RecentFrames/2
			}
			if err := visit(sequence, rows.Values[row*width:][:width]); err != nil {
				return err
			}
		}
		return nil
	})
}

// write prints the next repetitions of a sequence.
func (t *frameTable) write(w *table.Writer, sequence int32, found []reps.Repetition) error {
	var counts []int32
	var times []float64
	for _, r := range found {
		l := &t.timelines[sequence]
		l.written++
		counts, times = append(counts, l.written), append(times, l.times[r.Start-l.dropped], l.times[r.End-l.dropped])
	}
	columns := append(t.CarriedSequence(slices.Repeat([]int32{sequence}, len(found))), table.Codes("count", counts, nil))
	return w.Write(len(found), append(columns, table.Floats(times, "start", "end")...)...)
}
