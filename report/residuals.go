package report

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/report/chart"
)

const lags = 20

func (s *study) findResiduals() (err error) {
	if _, ok := compiled(s.Model).(emit.Cumulative); ok {
		s.residuals, err = s.Model.Residuals(s.Data)
	}
	return err
}

// residualChecks looks at one column of the pseudo-residuals.
func (s *study) residualChecks(c int) group {
	const fewest = 2 * lags
	g := group{Name: s.columns[c].Name}
	residuals, sizes := make([]float64, s.Data.Rows()), make([]float64, s.Data.Rows())
	for row := range residuals {
		residuals[row] = s.residuals[row*len(s.columns)+c]
		sizes[row] = math.Abs(residuals[row])
	}
	known := present(residuals)
	if len(known) < fewest {
		g.Note = fmt.Sprintf("These checks need %d rows.", fewest)
		return g
	}
	switch domain := ownInput(s.Model).Columns[c]; domain {
	case emit.Symbol, emit.Binary:
		g.Note = "The residuals of symbols are never normal, so only their memory is checked."
	case emit.Count:
		g.Note = "The residuals of small counts are only roughly normal."
		fallthrough
	default:
		g.Cards = append(g.Cards, quantileCard(known))
	}
	g.Cards = append(g.Cards,
		s.memoryCard(residuals, "Memory of level", "a trend or a cycle"),
		s.memoryCard(sizes, "Memory of size", "calm and wild spells"))
	return g
}

// quantileCard sets residuals against the normal distribution, with even steps out to the extremes. It sorts them.
func quantileCard(residuals []float64) card {
	const apart = 0.08
	slices.Sort(residuals)
	dots, beyond, count := chart.Dots{Colour: blue, Width: 4}, 0.0, float64(len(residuals))
	last := math.Inf(-1)
	for i, r := range residuals {
		if expected := mathext.NormalQuantile((float64(i) + 0.5) / count); expected > last+apart || i == len(residuals)-1 {
			dots.X, dots.Y, last = append(dots.X, expected), append(dots.Y, r), expected
		}
		if math.Abs(r) > 3 {
			beyond++
		}
	}
	reach := []float64{-last - 0.2, last + 0.2}
	c := newCard("Shape", chart.Axis{Label: "expected of a normal distribution"}, chart.Axis{Label: "residual"},
		chart.Line{X: reach, Y: reach, Colour: dark, Width: 1}, dots)
	mean, sd := stat.MeanStdDev(residuals, nil)
	c.Caption = fmt.Sprintf("The dots should follow the line. Mean %.2f (should be 0), sd %.2f (1), and %.2f%% beyond ±3 (0.27%%).", mean, sd, 100*beyond/count)
	return c
}

func (s *study) memoryCard(values []float64, title, missed string) card {
	correlations, count := s.autocorrelations(values)
	chance, outside := 1.96/math.Sqrt(float64(count)), 0
	bars := chart.Boxes{Colour: blue}
	for i, r := range correlations {
		lag := float64(i + 1)
		if bars.Boxes = append(bars.Boxes, chart.Box{Left: lag - 0.3, Right: lag + 0.3, High: r}); math.Abs(r) > chance {
			outside++
		}
	}
	band := chart.Boxes{Boxes: []chart.Box{{Right: lags + 1, Low: -chance, High: chance}}, Colour: faded(grey, 0.35)}
	c := newCard(title, chart.Axis{Label: "steps apart", Whole: true}, chart.Axis{Label: "autocorrelation", Include: []float64{-0.2, 0.2}}, band, bars)
	c.Caption = fmt.Sprintf("Bars beyond the grey band: %d of %d, where chance gives about 1. Many tall ones show %s that the model misses.", outside, lags, missed)
	return c
}

// autocorrelations pairs rows only within a sequence. It changes values, and counts those that are not missing.
func (s *study) autocorrelations(values []float64) (correlations []float64, count int) {
	known := present(values)
	mean := stat.Mean(known, nil)
	for row, x := range values {
		if values[row] -= mean; math.IsNaN(x) {
			values[row] = 0
		}
	}
	correlations = make([]float64, lags)
	for sequence := range s.Data.Sequences() {
		from, to := s.Data.Bounds(sequence)
		for lag := 1; lag <= lags && from+lag < to; lag++ {
			correlations[lag-1] += floats.Dot(values[from:to-lag], values[from+lag:to])
		}
	}
	if spread := floats.Dot(values, values); spread > 0 {
		floats.Scale(1/spread, correlations)
	}
	return correlations, len(known)
}
