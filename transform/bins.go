package transform

import (
	"math"
	"slices"
	"strconv"
)

// Quantiles returns the edges of bins that hold equal shares of the values, as nearly as equal
// values allow. No bin is empty, so there may be fewer than were asked for. NaN is left out.
func Quantiles(values []float64, bins int) (edges []float64) {
	values = slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	slices.Sort(values)
	for ; bins > 1 && len(values) > 1; bins-- {
		cut := max(len(values)/bins, 1)
		for cut < len(values) && values[cut] == values[cut-1] {
			cut++
		}
		if cut == len(values) { // the share ends among the largest values, which get a bin of their own
			if cut, _ = slices.BinarySearch(values, values[cut-1]); cut == 0 {
				break
			}
		}
		edges, values = append(edges, roundBetween(values[cut-1], values[cut])), values[cut:]
	}
	return edges
}

// roundBetween gives a number of few digits, from low up to but not including high.
func roundBetween(low, high float64) float64 {
	for digits := 1; digits < 17; digits++ {
		x, _ := strconv.ParseFloat(strconv.FormatFloat(low+(high-low)/2, 'g', digits, 64), 64)
		if x >= low && x < high {
			return x
		}
	}
	return low
}

// Bins names the bins as intervals, such as (-1,2.5]. It is nil if there are no edges.
func (c Column) Bins() (names []string) {
	if len(c.Edges) == 0 {
		return nil
	}
	low := "-inf"
	for _, edge := range c.Edges {
		high := strconv.FormatFloat(edge, 'g', -1, 64)
		names, low = append(names, "("+low+","+high+"]"), high
	}
	return append(names, "("+low+",inf)")
}

// within gives the middle of a bin. The outer two count as being of average width.
func (c Column) within(bin int) float64 {
	last := len(c.Edges) - 1
	width := max(math.Abs(c.Edges[0]), 1)
	if last > 0 {
		width = (c.Edges[last] - c.Edges[0]) / float64(last)
	}
	switch bin {
	case 0:
		return c.Edges[0] - width/2
	case last + 1:
		return c.Edges[last] + width/2
	}
	return (c.Edges[bin-1] + c.Edges[bin]) / 2
}
