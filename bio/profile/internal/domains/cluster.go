package domains

import (
	"cmp"
	"math"
	"slices"
)

const (
	leastSupport   = samples / 4 // a domain is in this many of the samples,
	leastEndpoint  = 0.02        // and reaches as far as this part of them agree on
	diagonalLeeway = 4
)

type envelope struct{ from, to, support int }

// mostlyShared reports whether an overlap is four fifths of the shorter of two lengths.
func mostlyShared(overlap, a, b int) bool { return 5*overlap >= 4*min(a, b) }

// linked reports whether two segments are the same domain.
func linked(a, b *segment) bool {
	near := func(x, y int) bool { return max(x-y, y-x) <= diagonalLeeway }
	// The overlap in the model is one short, as in HMMER.
	return mostlyShared(min(a.to, b.to)-max(a.from, b.from)+1, a.to-a.from+1, b.to-b.from+1) &&
		mostlyShared(min(a.modelEnd, b.modelEnd)-max(a.modelStart, b.modelStart), a.modelEnd-a.modelStart+1, b.modelEnd-b.modelStart+1) &&
		(near(a.from-a.modelStart, b.from-b.modelStart) || near(a.to-a.modelEnd, b.to-b.modelEnd))
}

// envelopes clusters sampled segments by single linkage, and returns the well supported domains in order.
func envelopes(segments []segment) []envelope {
	slices.SortFunc(segments, func(a, b segment) int { return a.from - b.from })
	// The segments in no cluster yet form a list, whose head is the last entry.
	head := len(segments)
	next := make([]int, head+1)
	for i := range segments {
		next[i] = i + 1
	}
	var found []envelope
	var cluster []segment
	for next[head] != head {
		cluster, next[head] = append(cluster[:0], segments[next[head]]), next[next[head]]
		for member := 0; member < len(cluster); member++ {
			a, before := cluster[member], head
			for i := next[head]; i != head && segments[i].from <= a.to; i = next[i] {
				if linked(&a, &segments[i]) {
					cluster, next[before] = append(cluster, segments[i]), next[i]
				} else {
					before = i
				}
			}
		}
		if e, ok := consensus(cluster); ok {
			found = append(found, e)
		}
	}
	slices.SortStableFunc(found, func(a, b envelope) int { return cmp.Compare(a.from, b.from) })
	return undominated(found)
}

func consensus(cluster []segment) (e envelope, ok bool) {
	if len(cluster) < leastSupport {
		return e, false
	}
	var seen [samples]bool
	for _, s := range cluster {
		if !seen[s.sample] {
			seen[s.sample] = true
			e.support++
		}
	}
	enough := int(math.Ceil(float64(float32(e.support) * leastEndpoint)))
	e.from = widest(cluster, enough, -1, func(s *segment) int { return s.from })
	e.to = widest(cluster, enough, 1, func(s *segment) int { return s.to })
	modelStart := widest(cluster, enough, -1, func(s *segment) int { return s.modelStart })
	modelEnd := widest(cluster, enough, 1, func(s *segment) int { return s.modelEnd })
	return e, e.support >= leastSupport && e.from <= e.to && modelStart <= modelEnd
}

// widest returns the endpoint farthest to one side that occurs often enough, or else the commonest.
func widest(cluster []segment, enough, side int, endpoint func(*segment) int) int {
	low, high := math.MaxInt, 0
	for i := range cluster {
		at := endpoint(&cluster[i])
		low, high = min(low, at), max(high, at)
	}
	counts := make([]int, high-low+1)
	for i := range cluster {
		counts[endpoint(&cluster[i])-low]++
	}
	for i := range counts {
		if side > 0 {
			i = len(counts) - 1 - i
		}
		if counts[i] >= enough {
			return low + i
		}
	}
	return low + slices.Index(counts, slices.Max(counts))
}

// undominated drops the less supported of any two envelopes that cover much the same residues.
func undominated(all []envelope) (kept []envelope) {
	dropped := make([]bool, len(all))
	for i, a := range all {
		for j := i + 1; j < len(all) && all[j].from <= a.to; j++ {
			if b := all[j]; mostlyShared(min(a.to, b.to)-b.from+1, a.to-a.from+1, b.to-b.from+1) {
				if a.support > b.support {
					dropped[j] = true
				} else {
					dropped[i] = true
				}
			}
		}
		if !dropped[i] {
			kept = append(kept, a)
		}
	}
	return kept
}
