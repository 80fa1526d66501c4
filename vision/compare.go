package vision

import (
	"fmt"
	"image"
	"maps"
	"math"
	"slices"

	"github.com/gohmm/hmm/metrics"
)

// A Match pairs a region of the truth with a predicted one. Its F1 is the Dice coefficient.
type Match struct {
	Truth, Region int // the values of their pixels; Region is -1 if none was left
	metrics.Matches
}

// A Comparison is how well labels agree with the truth.
type Comparison struct {
	Regions []Match       // one for each in the truth, by rising value
	Pixels  metrics.Tally // those in a region that is paired with their own
	// Merged says that the truth numbers each object, while the labels only tell objects from ground.
	// All its values but 0 then count as 1.
	Merged bool
}

// maxValues is the most regions that a label image may have.
const maxValues = 256

// Compare pairs the regions of two label images one to one, so that the most pixels agree.
// A pixel's value is its index in a palette, its grey, or its colour as 0xRRGGBB.
func Compare(labels, truth image.Image) (Comparison, error) {
	if a, b := labels.Bounds().Size(), truth.Bounds().Size(); a != b {
		return Comparison{}, fmt.Errorf("the labels are %d x %d pixels, but the truth is %d x %d", a.X, a.Y, b.X, b.Y)
	}
	predicted, regions := valuesOf(labels)
	known, classes := valuesOf(truth)
	c := Comparison{Merged: len(regions) <= 2 && len(classes) > 2 && classes[0] == 0}
	if c.Merged {
		for i, value := range known {
			known[i] = min(value, 1)
		}
		classes = []int32{0, 1}
	}
	if max(len(regions), len(classes)) > maxValues {
		return Comparison{}, fmt.Errorf("the labels have %d different values and the truth %d, but a label image has at most %d",
			len(regions), len(classes), maxValues)
	}

	n := max(len(regions), len(classes))
	overlaps, sizes := make([][]int, n), make([]int, n)
	for class := range overlaps {
		overlaps[class] = make([]int, n)
	}
	for i := range known {
		class, _ := slices.BinarySearch(classes, known[i])
		region, _ := slices.BinarySearch(regions, predicted[i])
		overlaps[class][region]++
		sizes[region]++
	}
	for class, region := range bestPairs(overlaps)[:len(classes)] {
		m := Match{int(classes[class]), -1, metrics.Matches{Correct: overlaps[class][region], Predicted: sizes[region]}}
		if region < len(regions) {
			m.Region = int(regions[region])
		}
		for _, pixels := range overlaps[class] {
			m.Reference += pixels
		}
		c.Regions = append(c.Regions, m)
		c.Pixels.Add(metrics.Tally{Correct: m.Correct, Total: m.Reference})
	}
	return c, nil
}

// valuesOf returns the value of each pixel, and the distinct ones in order.
func valuesOf(img image.Image) (values, distinct []int32) {
	at := rgbaOf(img)
	value := func(x, y int) int32 {
		c := at(x, y)
		return int32(c.R>>8)<<16 | int32(c.G>>8)<<8 | int32(c.B>>8)
	}
	switch img := img.(type) {
	case *image.Paletted:
		value = func(x, y int) int32 { return int32(img.ColorIndexAt(x, y)) }
	case *image.Gray:
		value = func(x, y int) int32 { return int32(img.GrayAt(x, y).Y) }
	case *image.Gray16:
		value = func(x, y int) int32 { return int32(img.Gray16At(x, y).Y) }
	}
	seen, last, bounds := map[int32]bool{}, int32(-1), img.Bounds()
	values = make([]int32, 0, bounds.Dx()*bounds.Dy())
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			if v := value(x, y); v != last {
				seen[v], last = true, v
			}
			values = append(values, last)
		}
	}
	return values, slices.Sorted(maps.Keys(seen))
}

// bestPairs gives each row of a square table its own column, for the highest total. It is the
// auction algorithm (Bertsekas), which is exact when n least bids add up to less than one unit of gain.
func bestPairs(gains [][]int) (columns []int) {
	n := len(gains)
	unit, top := n+1, 1
	for _, row := range gains {
		top = max(top, unit*slices.Max(row))
	}
	prices, columns := make([]int, n), make([]int, n)
	// Coarse bids first find prices from which the fine ones end quickly.
	for leastBid := top + 1; leastBid > 1; {
		leastBid = max(leastBid/4, 1)
		owners := slices.Repeat([]int{-1}, n)
		for next := range n {
			for row := next; row >= 0; {
				best, second := math.MinInt/2, math.MinInt/2
				for column, gain := range gains[row] {
					if worth := unit*gain - prices[column]; worth > best {
						best, second, columns[row] = worth, best, column
					} else {
						second = max(second, worth)
					}
				}
				prices[columns[row]] += min(best-second, top) + leastBid
				owners[columns[row]], row = row, owners[columns[row]]
			}
		}
	}
	return columns
}
