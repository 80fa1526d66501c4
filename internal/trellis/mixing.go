package trellis

import (
	"math"
	"slices"
)

// mayForget tells whether the chain's shape lets it forget its past within the given number of
// steps. Left-to-right, periodic and never-switching chains do not.
func (c *Chain) mayForget(steps int) bool { return c.reach() <= steps/2 }

func (c *Chain) reach() int {
	c.measured.Do(func() { c.depth = c.mixingDepth() })
	return c.depth
}

// memory estimates how many steps the chain takes to forget when nothing is observed, from the
// mean of the eigenvalues other than 1, which its trace gives.
func (c *Chain) memory() int {
	rate := math.Abs(c.trace-1) / float64(max(c.states-1, 1))
	steps := math.Log(seamTolerance/10) / math.Log(min(rate, 0.999))
	return max(int(steps), 4*min(c.reach(), 1<<20))
}

// mixingDepth is the longest of the shortest routes from state 0 to another state, plus the
// same for the way back. It is math.MaxInt if a route is missing or the chain is periodic.
func (c *Chain) mixingDepth() int {
	if c.full() {
		return 1
	}
	successors, predecessors := make([][]int32, c.states), make([][]int32, c.states)
	for _, e := range c.edges {
		successors[e.From] = append(successors[e.From], e.To)
		predecessors[e.To] = append(predecessors[e.To], e.From)
	}
	out, back := distances(successors), distances(predecessors)
	if slices.Contains(out, -1) || slices.Contains(back, -1) {
		return math.MaxInt
	}
	period := 0
	for _, e := range c.edges {
		for detour := out[e.From] + 1 - out[e.To]; detour != 0; {
			period, detour = detour, period%detour
		}
	}
	if period != 1 {
		return math.MaxInt
	}
	return slices.Max(out) + slices.Max(back)
}

// distances counts the edges from state 0 to each state, or gives -1.
func distances(neighbours [][]int32) []int {
	distance := slices.Repeat([]int{-1}, len(neighbours))
	distance[0] = 0
	for queue := []int32{0}; len(queue) > 0; queue = queue[1:] {
		for _, next := range neighbours[queue[0]] {
			if distance[next] < 0 {
				distance[next] = distance[queue[0]] + 1
				queue = append(queue, next)
			}
		}
	}
	return distance
}
