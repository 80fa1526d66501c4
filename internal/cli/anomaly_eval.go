package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/internal/jsonfile"
	"github.com/gohmm/hmm/sensor/anomaly"
	"github.com/gohmm/hmm/table"
)

func anomalyEvalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval DATA... (--label COLUMN | --windows FILE)",
		Short: "Score the alarms against known anomalies",
		Long: `Watch each series from its start, and print how many windows of anomalies were detected, how many
alarms were false, and the standard score of the Numenta Anomaly Benchmark: 0 for no alarms,
100 for one at the start of each window. The last row is for all the series together.

The first 15% of a series, or 750 rows at most, are not scored.`,
		Example: `  hmm anomaly eval pump.csv --label fault
  hmm anomaly eval NAB/data/*/*.csv --windows NAB/labels/combined_windows.json`,
		Args: cobra.MinimumNArgs(1),
	}
	flags, out := addWatchFlags(addInput(cmd)), addOutput(cmd)
	flags.addModelFlags()
	cmd.Flags().StringVar(&flags.in.options.Label, "label", "", "a `COLUMN` that is empty, 0, false, no, ok or normal outside the windows")
	windowsPath := cmd.Flags().String("windows", "", "a JSON `FILE` with the windows of each file: {\"cpu.csv\": [[FIRST_TIME, LAST_TIME]]}")
	cmd.MarkFlagsOneRequired("label", "windows")
	cmd.MarkFlagsMutuallyExclusive("label", "windows")
	cmd.RunE = action(func(_ *cobra.Command, args []string) (err error) {
		e := alarmScoring{flags: flags}
		if err = cmp.Or(checkNotInput(out.path, *windowsPath, flags.modelPath), flags.prepare()); err == nil && *windowsPath != "" {
			e.windows, err = readWindows(*windowsPath)
		}
		if err == nil {
			args, err = tablesIn(args)
		}
		if err == nil {
			err = checkNotInput(out.path, args...)
		}
		for i := 0; i < len(args) && err == nil; i++ {
			err = e.score(args[i])
		}
		if err != nil {
			return err
		}
		return out.write(e.write)
	})
	return cmd
}

// timeWindows are the first and last time of each window, by file.
type timeWindows map[string][][2]float64

// A windowTime is a date in quotes, or a number.
type windowTime float64

func (t *windowTime) UnmarshalJSON(text []byte) error {
	if *t = windowTime(table.ParseTime(strings.Trim(string(text), `"`))); math.IsNaN(float64(*t)) {
		return fmt.Errorf("%s is not a time such as 2024-01-31 13:45", text)
	}
	return nil
}

func readWindows(path string) (timeWindows, error) {
	windows := timeWindows{}
	return windows, withFile(path, func(file *os.File, name string) error {
		text, err := jsonfile.Read(file)
		var listed map[string][][]windowTime
		if err == nil {
			listed, err = jsonfile.Decode[map[string][][]windowTime](text)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		for series, list := range listed {
			windows[series] = nil
			for _, w := range list {
				if len(w) != 2 || w[0] > w[1] {
					return fmt.Errorf("%s: a window of %q is not a first and a last time", name, series)
				}
				windows[series] = append(windows[series], [2]float64{float64(w[0]), float64(w[1])})
			}
		}
		return nil
	})
}

// of finds a file's windows by the end of its path, or else by its name alone.
func (all timeWindows) of(path string) ([][2]float64, error) {
	full, _ := filepath.Abs(path) // without it, the name still serves
	for _, fits := range []func(string) bool{
		func(key string) bool {
			return strings.HasSuffix(filepath.ToSlash(full), "/"+strings.TrimPrefix(key, "/"))
		},
		func(key string) bool { return filepath.Base(key) == filepath.Base(path) },
	} {
		if keys := slices.DeleteFunc(slices.Collect(maps.Keys(all)), func(key string) bool { return !fits(key) }); len(keys) == 1 {
			return all[keys[0]], nil
		}
	}
	return nil, fmt.Errorf("%s: --windows must list this file, once", path)
}

type alarmScoring struct {
	flags       *watchFlags
	windows     timeWindows
	names       []string
	evaluations []anomaly.Evaluation
}

// A scoredSeries is what has happened so far in one series.
type scoredSeries struct {
	watcher *anomaly.Watcher
	alarms  []int
	windows []anomaly.Window
}

func (s *scoredSeries) add(alarm, inWindow bool) {
	row := int(s.watcher.Rows()) - 1
	if alarm {
		s.alarms = append(s.alarms, row)
	}
	if n := len(s.windows); inWindow && n > 0 && s.windows[n-1].Last == row-1 {
		s.windows[n-1].Last = row
	} else if inWindow {
		s.windows = append(s.windows, anomaly.Window{First: row, Last: row})
	}
}

func (e *alarmScoring) score(path string) (err error) {
	var windows [][2]float64
	if e.windows != nil {
		if windows, err = e.windows.of(path); err != nil {
			return err
		}
	}
	return e.flags.read(path, nil, func(t *watchedTable, first *table.Rows) error {
		if e.windows != nil && first.Clock == nil {
			return t.ErrorAt(0, -1, errors.New("--windows needs a column of times; --time names it"))
		}
		var all []scoredSeries
		err := t.blocks(first, func(rows *table.Rows) (err error) {
			for len(all) < max(1, len(t.Sequences())) && err == nil {
				all = append(all, scoredSeries{})
				all[len(all)-1].watcher, err = t.newWatcher()
			}
			for row := 0; row < rows.Len && err == nil; row++ {
				var result anomaly.Result
				s := &all[rows.SequenceOf(row)]
				result, err = t.update(s.watcher, rows, row)
				s.add(result.Alarm, isAnomalous(t.Reader, rows, row, windows))
			}
			return err
		})
		if err != nil {
			return err
		}
		for i, s := range all {
			name := path
			if t.SequenceColumn() != "" {
				name += ": " + t.Sequences()[i]
			}
			e.names, e.evaluations = append(e.names, name), append(e.evaluations, anomaly.Evaluate(int(s.watcher.Rows()), s.alarms, s.windows))
		}
		return nil
	})
}

func isAnomalous(r *table.Reader, rows *table.Rows, row int, windows [][2]float64) bool {
	if rows.Label != nil {
		code := rows.Label[row]
		return code != table.Missing && !slices.Contains([]string{"0", "false", "no", "ok", "normal"}, strings.ToLower(r.Labels()[code]))
	}
	return slices.ContainsFunc(windows, func(w [2]float64) bool { return w[0] <= rows.Clock[row] && rows.Clock[row] <= w[1] })
}

func (e *alarmScoring) write(w *table.Writer) error {
	var total anomaly.Evaluation
	for _, one := range e.evaluations {
		total.Add(one)
	}
	var values []float64
	for _, one := range append(e.evaluations, total) {
		values = append(values, float64(one.Rows), float64(one.Windows), float64(one.Detected), float64(one.FalseAlarms), one.Score())
	}
	names := append(slices.Clip(e.names), "all")
	return w.Write(len(names), append([]table.Column{textColumn("series", names)},
		table.Floats(values, "rows", "windows", "detected", "false_alarms", "score")...)...)
}
