package gene

import "math"

// A candidate is a reading frame with one of its starts.
type candidate struct {
	left, right int32 // on the forward strand, from 0; right is past the end
	orf         int32
	strand      uint8
	cutStart    bool
	classes     byClass // the share of each
	score       float32 // log odds, without regard to neighbours
	posterior   float32
}

// start is the candidate's first position on its own strand.
func (c *candidate) start(s *stretch) int {
	if c.strand == 0 {
		return int(c.left)
	}
	return s.length - int(c.right)
}

// A beam drops the starts that no neighbours could make up for, by margins in nats.
type beam struct {
	floor float32 // against having no gene
	// Against a start that gives a shorter gene, and so fits wherever this one does.
	behindShorter float32
	// Against a start that gives a longer gene, which may only be running into another.
	behindLonger float32
}

var (
	roughBeam = beam{-6, 20, 50} // before the start model is applied
	fineBeam  = beam{-2, 10, 40}
)

// prune takes the starts of one frame, shortest first.
func (b beam) prune(starts []candidate) []candidate {
	floor := b.floor
	for i := range starts {
		floor = max(floor, starts[i].score-b.behindLonger)
	}
	kept := starts[:0]
	for _, c := range starts {
		if c.score >= floor {
			kept, floor = append(kept, c), max(floor, c.score-b.behindShorter)
		}
	}
	return kept
}

// candidates lists the plausible genes of some reading frames of one strand.
func (m *Model) candidates(s *stretch, side uint8, from, to int) (found []candidate) {
	var starts []candidate
	for i := from; i < to; i++ {
		starts = m.scoreFrame(starts[:0], s, side, i)
		starts = roughBeam.prune(starts)
		for j := range starts {
			c := &starts[j]
			if c.score += c.classes.mix(); !c.cutStart {
				c.score += m.start.score(s.strands[side].around(c.start(s)))
			}
		}
		found = append(found, fineBeam.prune(starts)...)
	}
	return found
}

// scoreFrame walks back from a frame's end, and scores each start by its likeliest class.
func (m *Model) scoreFrame(starts []candidate, s *stretch, side uint8, index int) []candidate {
	on := &s.strands[side]
	o := on.orfs[index]
	add := func(start int, sums byClass, cutStart bool) {
		c := candidate{left: int32(start), right: int32(o.past()), orf: int32(index), strand: side, cutStart: cutStart, classes: sums}
		c.score = max(sums[0], sums[1], sums[2]) + m.spacing.Decay*float32(c.right-c.left) + m.coding.Ends[on.at(int(o.end))]
		cutEnds := 0
		if o.cutStop {
			cutEnds++
		}
		if cutStart {
			cutEnds++
		} else {
			c.score += m.coding.Ends[on.at(start)]
		}
		c.score += m.coding.lengthScore((int(o.end)-start)/3, cutEnds)
		if side == 1 {
			c.left, c.right = int32(s.length)-c.right, int32(s.length)-c.left
		}
		starts = append(starts, c)
	}
	text := on.codons[margin+o.first : margin+o.end]
	s0, s1, s2 := m.coding.Shares[0], m.coding.Shares[1], m.coding.Shares[2]
	for i := len(text) - 6; i >= 0; i -= 3 {
		pair := &m.coding.Pairs[pairOf(text[i], text[i+3])]
		s0, s1, s2 = s0+pair[0], s1+pair[1], s2+pair[2]
		if isStart(text[i]) && o.holdsGene(int(o.first)+i) {
			add(int(o.first)+i, byClass{s0, s1, s2}, false)
		}
	}
	if o.cutStart {
		add(int(o.first), byClass{s0, s1, s2}, true)
	}
	return starts
}

// mix turns the classes' scores into their shares, and returns what the others add to the best.
func (scores *byClass) mix() float32 {
	const negligible = -10
	best, total := max(scores[0], scores[1], scores[2]), float32(0)
	for k, score := range scores {
		switch behind := score - best; {
		case behind == 0:
			scores[k] = 1
		case behind < negligible:
			scores[k] = 0
		default:
			scores[k] = float32(math.Exp(float64(behind)))
		}
		total += scores[k]
	}
	for k := range scores {
		scores[k] /= total
	}
	return log32(float64(total))
}
