package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/report"
	"github.com/gohmm/hmm/report/chart"
	"github.com/gohmm/hmm/table"
)

// plot holds the flag --plot. A command sets draw, which is called once it has succeeded, if a picture is wanted.
type plot struct {
	path string
	draw func() (chart.Figure, error)
}

func (p *plot) wanted() bool { return p.path != "" }

// addPlot gives the flag to a command that has its RunE and its output already.
// A picture over time needs the input, whose clock is then read.
func addPlot(cmd *cobra.Command, overTime *input, what string) *plot {
	p, run := new(plot), cmd.RunE
	cmd.Flags().StringVar(&p.path, "plot", "", "also draw "+what+" in `FILE`.svg or .png")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		if !p.wanted() {
			return run(cmd, args)
		}
		save, ok := map[string]func(chart.Figure, io.Writer) error{".svg": chart.Figure.SVG, ".png": chart.Figure.PNG}[strings.ToLower(filepath.Ext(p.path))]
		if !ok {
			return wrongCall("--plot takes a file whose name ends in .svg or .png")
		}
		if err := checkOutputs([]string{p.path, cmd.Flag("output").Value.String()}, args...); err != nil {
			return err
		}
		if _, err := os.Stat(filepath.Dir(p.path)); err != nil {
			return fmt.Errorf("cannot save %s: its folder is missing", p.path)
		}
		if overTime != nil {
			overTime.options.Clock = true
		}
		if err := run(cmd, args); err != nil {
			return err
		}
		if p.draw == nil {
			return fmt.Errorf("there were no rows to draw in %s", p.path)
		}
		figure, err := p.draw()
		if err != nil {
			return err
		}
		return writeFile(p.path, func(w io.Writer) error { return save(figure, w) })
	})
	return p
}

// timelineOf places rows, in their grouped order, by any time column that was given or guessed.
func timelineOf(r *table.Reader, rows *table.Rows, groups table.Groups) report.Timeline {
	t := report.Timeline{Times: table.Gather(groups, rows.Clock), Label: cmp.Or(r.ClockColumn(), "time")}
	if tick := secondsPerTick(r, rows); tick > 0 {
		t.Times, t.Dates = floats.ScaleTo(make([]float64, len(t.Times)), tick, t.Times), true
	}
	for i := 0; i < len(groups.Sequences) && len(groups.Sequences) > 1; i++ {
		t.Sequences = append(t.Sequences, report.Sequence{Name: r.Sequences()[groups.Sequences[i]], Rows: groups.Lengths[i]})
	}
	return t
}

func (p *plot) states(m *hmm.Model, d *dataset, path []int32) {
	p.draw = func() (chart.Figure, error) {
		return report.States(m, d.Data, path, timelineOf(d.reader, d.rows, d.groups))
	}
}

// forecast keeps to the first sequence that it is given.
func (p *plot) forecast(m *hmm.Model, d *dataset, predictions []hmm.Prediction, level float64) {
	if p.draw != nil {
		return
	}
	p.draw = func() (chart.Figure, error) {
		first, err := d.observations.slice(d.Bounds(0)).data()
		if err != nil {
			return chart.Figure{}, err
		}
		figure, err := report.Forecast(m, first, predictions, level)
		if d.Sequences() > 1 {
			figure.Title += fmt.Sprintf(" for %q, the first of %d sequences", d.reader.Sequences()[d.groups.Sequences[0]], d.Sequences())
		}
		return figure, err
	}
}
