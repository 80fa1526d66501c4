package report

import (
	"math"
	"slices"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/report/chart"
)

// bins divide a range equally.
type bins struct {
	low, width float64
	count      int
	whole      bool // the values are whole numbers
}

// binsFor divides a range for a histogram of so many values. Whole numbers lie inside their bins.
func binsFor(low, high float64, values int, whole bool) bins {
	count := min(max(int(2*math.Sqrt(float64(values))), 12), 40)
	if whole {
		low, high = math.Floor(low), math.Ceil(high)
		width := math.Ceil((high - low + 1) / float64(count))
		return bins{low - 0.5, width, int(math.Ceil((high - low + 1) / width)), true}
	}
	room := max((high-low)*0.1, math.Abs(low)*1e-12)
	if low == high {
		room = max(math.Abs(low)*1e-3, 1e-3)
	}
	return bins{low - room, (high - low + 2*room) / float64(count), count, false}
}

func (b bins) edge(i int) float64 { return b.low + float64(i)*b.width }

// histogram has the percentage of the values in each bin as a bar and, as a line, what any cdf predicts.
func (b bins) histogram(values []float64, key chart.Key, cdf func(float64) float64) []chart.Mark {
	bars, line := chart.Boxes{Boxes: make([]chart.Box, b.count), Colour: faded(key.Colour, 0.6)}, chart.Line{Colour: dark, Width: 1.8}
	for i := range bars.Boxes {
		bars.Boxes[i] = chart.Box{Left: b.edge(i), Right: b.edge(i + 1)}
	}
	perBin := 1
	if !b.whole { // a bin that slides makes a smooth curve
		perBin = runFor(100, b.count)
	}
	for i := 0; cdf != nil && i <= (b.count-1)*perBin; i++ {
		left := b.low + b.width*float64(i)/float64(perBin)
		line.X, line.Y = append(line.X, left+b.width/2), append(line.Y, 100*max(cdf(left+b.width)-cdf(left), 0))
	}
	for _, x := range values {
		if at := (x - b.low) / b.width; at >= 0 && at < float64(b.count) {
			bars.Boxes[int(at)].High += 100 / float64(len(values))
		}
	}
	return []chart.Mark{bars, line}
}

type interval struct{ low, high float64 }

// bulk is the range of some values, but for the furthest 1 in 500 on each side. It sorts them.
func bulk(values []float64) interval {
	slices.Sort(values)
	return interval{values[len(values)/500], values[len(values)-1-len(values)/500]}
}

// distribution is the model's emission, if each state has one distribution whatever came before.
func (s *study) distribution() emit.Cumulative {
	if in := ownInput(s.Model); in.Lags+in.Covariates+in.Memory > 0 {
		return nil
	}
	cumulative, _ := compiled(s.Model).(emit.Cumulative)
	return cumulative
}

// distributions has a card for each state, with one column's values in it.
func (s *study) distributions(c int) group {
	column, e := s.columns[c], s.distribution()
	g := group{Name: column.Name}
	if e == nil {
		g.Note = "This model gives a state no fixed distribution, so only the data is drawn."
	}
	values := make([][]float64, len(s.keys))
	for row, x := range column.Values {
		if shade := s.shadeOf[s.drawn[row]]; !math.IsNaN(x) {
			values[shade] = append(values[shade], x)
		}
	}
	ranges := rangesOf(values)
	whole, row := ownInput(s.Model).Columns[c].Discrete(), make([]float64, len(s.columns))
	for shade, state := range s.states {
		var cdf func(float64) float64
		if e != nil {
			cdf = func(x float64) float64 {
				row[c] = x
				return e.CDF(state, c, row, nil)
			}
		}
		key, own := s.keys[shade], values[shade]
		if column.Symbols != nil {
			g.Cards = append(g.Cards, symbolCard(key, column.Symbols, own, cdf))
			continue
		}
		marks := binsFor(ranges[shade].low, ranges[shade].high, len(own), whole).histogram(own, key, cdf)
		g.Cards = append(g.Cards, newCard(key.Name, chart.Axis{Label: column.Name, Whole: whole}, chart.Axis{Label: "% of its " + counted(len(own), "row")}, marks...))
	}
	return g
}

// rangesOf gives all sets of values one range, so that they can be compared, unless one would vanish in it.
func rangesOf(values [][]float64) []interval {
	ranges, all, narrowest := make([]interval, len(values)), interval{math.Inf(1), math.Inf(-1)}, math.Inf(1)
	for i, own := range values {
		if len(own) > 0 {
			ranges[i] = bulk(own)
			all = interval{min(all.low, ranges[i].low), max(all.high, ranges[i].high)}
		}
		if width := ranges[i].high - ranges[i].low; width > 0 {
			narrowest = min(narrowest, width)
		}
	}
	for i, own := range ranges {
		if all.low <= all.high && (own.low == own.high || narrowest > (all.high-all.low)/10) {
			ranges[i] = all
		}
	}
	return ranges
}

// symbolCard has a bar for each of the commonest symbols.
func symbolCard(key chart.Key, symbols []string, values []float64, cdf func(float64) float64) card {
	const most = 8
	seen := make([]float64, len(symbols))
	for _, symbol := range values {
		seen[int(symbol)] += 100 / float64(len(values))
	}
	order := heaviest(seen, most)
	if len(symbols) <= most { // a small alphabet keeps its order, so that states can be compared
		slices.Sort(order)
	}
	slices.Reverse(order)
	var names []string
	bars, dots := chart.Boxes{Colour: faded(key.Colour, 0.6)}, chart.Dots{Colour: dark, Width: 7}
	for place, symbol := range order {
		y := float64(place)
		names, bars.Boxes = append(names, symbols[symbol]), append(bars.Boxes, chart.Box{Right: seen[symbol], Low: y - 0.35, High: y + 0.35})
		if cdf != nil {
			dots.X, dots.Y = append(dots.X, 100*(cdf(float64(symbol))-cdf(float64(symbol-1)))), append(dots.Y, y)
		}
	}
	return newCard(key.Name, chart.Axis{Label: "% of its " + counted(len(values), "row"), Include: []float64{0}}, chart.Axis{Label: "symbol", Ticks: named(names)}, bars, dots)
}
