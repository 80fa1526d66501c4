// Package cluster groups points, to give training somewhere to start.
package cluster

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/nums"
)

// Standardise gives each row of points a mean of 0 and a variance of 1, so that units do not
// matter, and puts missing values at the mean.
func Standardise(points kernel.Matrix) {
	for d := range points.Rows {
		row := points.Row(d)
		mean, variance := Moments(row)
		scale := 1 / math.Sqrt(variance)
		for j, x := range row {
			if row[j] = (x - mean) * scale; math.IsNaN(row[j]) || math.IsInf(row[j], 0) {
				row[j] = 0
			}
		}
	}
}

// Moments gives the mean and variance of the values that are not missing, or zeros.
func Moments(values []float64) (mean, variance float64) {
	count := 0.0
	for _, x := range values {
		if !math.IsNaN(x) {
			count++
			diff := x - mean
			mean += diff / count
			variance += (diff*(x-mean) - variance) / count
		}
	}
	return mean, variance
}

// KMeans labels the columns of points with k weighted clusters, by a few rounds of Lloyd's
// algorithm from a k-means++ start (Arthur and Vassilvitskii, 2007).
func KMeans(points kernel.Matrix, weights []float64, k int, rng *rand.Rand) []int {
	const rounds = 8
	c := clustering{points: points, labels: make([]int, points.Cols), distances: make([]float64, points.Cols)}
	c.scores.Resize(1, points.Cols)
	centres, odds := make([][]float64, k), slices.Clone(weights)
	for i := range centres {
		chosen := Draw(odds, rng)
		for d := range points.Rows {
			centres[i] = append(centres[i], points.Row(d)[chosen])
		}
		c.offer(i, centres[i])
		for j, w := range weights {
			odds[j] = w * c.distances[j]
		}
	}
	for range rounds {
		c.recentre(centres, weights)
		for i, centre := range centres {
			c.offer(i, centre)
		}
	}
	return c.labels
}

type clustering struct {
	points, scores kernel.Matrix
	labels         []int
	distances      []float64 // squared, to the nearest centre
}

// offer gives centre i the points that are nearer to it than to the earlier ones.
func (c *clustering) offer(i int, centre []float64) {
	params := []float64{0}
	for _, x := range centre {
		params = append(params, x, 1)
	}
	kernel.Gaussian(c.scores, c.points, params)
	for j, distance := range c.scores.Row(0) {
		if i == 0 || distance < c.distances[j] {
			c.labels[j], c.distances[j] = i, distance
		}
	}
}

func (c *clustering) recentre(centres [][]float64, weights []float64) {
	totals, sums := make([]float64, len(centres)), make([]float64, len(centres))
	for j, label := range c.labels {
		totals[label] += weights[j]
	}
	for d := range c.points.Rows {
		clear(sums)
		for j, x := range c.points.Row(d) {
			sums[c.labels[j]] += weights[j] * x
		}
		for i, total := range totals {
			if total > 0 {
				centres[i][d] = sums[i] / total
			}
		}
	}
}

// Draw picks an index with the given odds. It picks one with odds of zero only if all are.
func Draw(odds []float64, rng *rand.Rand) int {
	left, last := rng.Float64()*nums.Sum(odds), 0
	for i, x := range odds {
		if x > 0 {
			if last, left = i, left-x; left < 0 {
				break
			}
		}
	}
	return last
}

// Weights turns labels into a row of weights per cluster. A cluster with hardly any points
// also gets one point's worth spread over all, so that it starts out broad.
func Weights(labels []int, weights []float64, k int) kernel.Matrix {
	var m kernel.Matrix
	m.Resize(k, len(labels))
	sizes, total := make([]float64, k), 0.0
	for j, label := range labels {
		m.Row(label)[j] = weights[j]
		sizes[label], total = sizes[label]+weights[j], total+weights[j]
	}
	for i, size := range sizes {
		for j := 0; size < 2 && j < len(weights); j++ {
			m.Row(i)[j] += weights[j] / total
		}
	}
	return m
}

// Rank replaces each value by the number of smaller ones, which tames outliers and
// brings clusters of very different widths to one scale.
func Rank(values []float64) {
	sorted := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	slices.Sort(sorted)
	for j, x := range values {
		if !math.IsNaN(x) {
			place, _ := slices.BinarySearch(sorted, x)
			values[j] = float64(place)
		}
	}
}
