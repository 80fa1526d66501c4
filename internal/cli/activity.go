package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/sensor/activity"
	"github.com/gohmm/hmm/table"
)

func init() {
	register("activity", activityCommand)
	describers["activity"] = describeWith(activity.Load, describeActivities)
}

func activityCommand() *cobra.Command {
	return group("activity", "Label each row of a sensor recording with what was going on",
		activityTrainCommand(), activityRunCommand(), activityEvalCommand())
}

func activityTrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train DATA --label COLUMN -o MODEL",
		Short: "Learn activities from labelled recordings",
		Long: `Learn activities from raw sensor rows that come at a steady rate.

Rows may have no label. If no recording has more than one labelled row, that label is the whole
recording's, as in a .ts file. Keep the three axes of a sensor side by side.`,
		Example: `  hmm activity train walks.csv --sequence recording --label activity -o activity.json
  hmm activity train mill.csv --columns current,vibration --label phase --window 500 -o mill.json`,
	}
	var o activity.Options
	cmd.Flags().Var((*positive)(&o.Window), "window", "describe each moment by `N` rows: one to three seconds for people (default: 64, or less for brief activities)")
	cmd.Flags().Var((*positive)(&o.States), "states", fmt.Sprintf("give each activity up to `N` states (default %d)", activity.DefaultStates))
	addTraining(cmd, func(in *input, path string) (save func(io.Writer) error, summary string, err error) {
		e, err := in.readExamples(path, table.Shape{Kind: table.Numbers})
		if err != nil {
			return nil, "", err
		}
		o.Labels, o.Columns, o.Sequence, o.Seed, o.Workers = e.names, e.columns, e.sequence, seed(cmd), workers(cmd)
		m, err := activity.Train(cmd.Context(), e.Data, e.labels, o)
		if err != nil {
			return nil, "", e.fault(err)
		}
		return m.Save, fmt.Sprintf("learnt from %s in %s:\n%s", counted(e.Rows(), "row"), counted(e.Sequences(), "recording"), describeActivities(m)), nil
	}).addLabel("the `COLUMN` of activities")
	return cmd
}

func describeActivities(m *activity.Model) string {
	labels, owners, transitions, shares := printable(m.Labels()), m.Activities(), m.Chain().Transitions(), m.Chain().Stationary()
	rows := [][]string{{"activity", "states", "mean rows", "most often followed by"}}
	for own, label := range labels {
		states, time, leaving, next := 0, 0.0, 0.0, make([]float64, len(labels))
		for state, owner := range owners {
			if int(owner) != own {
				continue
			}
			states, time = states+1, time+shares[state]
			for to, p := range transitions[state] {
				if owners[to] != owner {
					next[owners[to]] += shares[state] * p
					leaving += shares[state] * p
				}
			}
		}
		rows = append(rows, []string{label, strconv.Itoa(states), rounded(float64(m.Hop()) * time / leaving), labels[max(slices.Index(next, slices.Max(next)), 0)]})
	}
	return fmt.Sprintf("activities in %s, from a window of %s that moves by %d\n\n%s",
		describeColumns(m.Columns(), m.Width()), counted(m.Window(), "row"), m.Hop(), aligned(rows))
}

func activityRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run MODEL DATA",
		Short: "Give each row its activity",
		Long: `Print the likeliest activity of each row, given its whole recording.

With --live each row is answered as soon as it is read, from the past alone, so DATA can be an
endless pipe. A change then shows about a window late.`,
		Example: `  hmm activity run activity.json today.csv --time timestamp
  read-sensor | hmm activity run activity.json - --live`,
	}
	addLabeller(cmd, func(l *labeller, path string) error {
		if l.live {
			return l.in.read(path, l.shape(), l.follow)
		}
		e, labels, err := l.label(path)
		if err != nil {
			return err
		}
		var columns []table.Column
		if d := e.table; d != nil {
			columns, labels = d.reader.Carried(d.rows), table.Scatter(d.groups, labels)
		}
		return l.writer.Write(len(labels), append(columns, table.Codes("label", labels, l.model.Labels()))...)
	})
	return cmd
}

func activityEvalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "eval MODEL DATA --label COLUMN",
		Short:   "Score a model on the rows that have labels",
		Long:    confusionHelp,
		Example: "  hmm activity eval activity.json others.csv --sequence recording --label activity",
	}
	addLabeller(cmd, func(l *labeller, path string) error {
		e, answers, err := l.label(path)
		if err != nil {
			return err
		}
		truth, err := activity.RowLabels(e.Data, e.labels)
		if err != nil {
			return err
		}
		names := l.model.Labels()
		err = e.translate(truth, names, func(name string) int32 {
			if names = append(names, name); len(names) > 2*activity.MaxStates {
				return hmm.Missing
			}
			return int32(len(names) - 1)
		})
		if err != nil {
			return err
		}
		return writeConfusion(l.writer, names, truth, answers)
	}).addLabel("the `COLUMN` of true activities")
	return cmd
}

// labeller is what a command that labels DATA with MODEL works with.
type labeller struct {
	in     *input
	live   bool
	model  *activity.Model
	writer *table.Writer
}

func addLabeller(cmd *cobra.Command, run func(l *labeller, path string) error) *input {
	l, out := &labeller{in: addInput(cmd)}, addOutput(cmd)
	cmd.Flags().BoolVar(&l.live, "live", false, "label each row from the past alone, as it arrives")
	network := addNetwork(cmd, "activity")
	cmd.Args = arguments("MODEL", "DATA")
	cmd.RunE = action(func(_ *cobra.Command, args []string) (err error) {
		if l.model, err = loadActivity(args[0], *network); err != nil {
			return err
		}
		l.in.options.Live = l.live
		return out.write(func(w *table.Writer) error {
			l.writer = w
			return run(l, args[1])
		})
	})
	return l.in
}

func (l *labeller) shape() table.Shape {
	return table.Shape{Kind: table.Numbers, Names: l.model.Columns(), Width: l.model.Width(), Sequence: l.model.Sequence()}
}

// label reads a whole file, and labels its rows in the grouped order.
func (l *labeller) label(path string) (e *examples, labels []int32, err error) {
	if e, err = l.in.readExamples(path, l.shape()); err != nil {
		return nil, nil, err
	}
	if !l.live {
		labels, err = l.model.Label(e.Data, workers(l.in.cmd))
	}
	for i := 0; l.live && err == nil && i < e.Sequences(); i++ {
		from, to := e.Bounds(i)
		labels, err = appendTracked(labels, l.model.NewTracker(), e.Values()[from*e.Columns():to*e.Columns()], e.Columns())
	}
	if err != nil {
		return nil, nil, e.fault(err)
	}
	return e, labels, nil
}

// appendTracked appends the label of each row, or of those before a fault.
func appendTracked(labels []int32, t *activity.Tracker, values []float64, width int) ([]int32, error) {
	for row := range slices.Chunk(values, width) {
		label, err := t.Update(row...)
		if err != nil {
			return labels, err
		}
		labels = append(labels, label)
	}
	return labels, nil
}

// follow answers the rows of a table as they come.
func (l *labeller) follow(r *table.Reader) error {
	var trackers []*activity.Tracker
	var labels []int32
	names, width := l.model.Labels(), r.Width()
	return eachBlock(r, func(rows *table.Rows) (fault error) {
		for len(trackers) < max(len(r.Sequences()), 1) {
			trackers = append(trackers, l.model.NewTracker())
		}
		labels = labels[:0]
		for start, end := range rows.Runs() {
			if labels, fault = appendTracked(labels, trackers[rows.SequenceOf(start)], rows.Values[start*width:end*width], width); fault != nil {
				fault = locate(r, rows, len(labels), fault)
				break
			}
		}
		return cmp.Or(l.writer.Write(len(labels), append(r.Carried(rows), table.Codes("label", labels, names))...), fault)
	})
}
