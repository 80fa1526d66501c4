package anomaly

import "math"

// The bins of a tally are 6% wide. They run from a score of 0.25 to one of 64.
const (
	tallyBins    = 96
	binsPerTwice = 12
	lowestScore  = 0.25
)

// A tally counts how high the score got in each block of rows, which tells how often any
// threshold would have been crossed.
type tally struct {
	Counts [tallyBins]float32 `json:"counts"`
	Peak   float64            `json:"peak"` // of the present block
}

func scoreAt(bin float64) float64 { return lowestScore * math.Exp2(bin/binsPerTwice) }

// close ends a block.
func (t *tally) close(kept float64) {
	for i, count := range t.Counts {
		if t.Counts[i] = count * float32(kept); count < leastWeight {
			t.Counts[i] = 0
		}
	}
	bin := binsPerTwice * math.Log2(max(t.Peak/lowestScore, 1))
	t.Counts[min(int(bin), tallyBins-1)]++
	t.Peak = 0
}

// threshold is the score that the given share of blocks reach. Where fewer than a few blocks
// would have, it goes on from the highest of them along a power law.
func (t *tally) threshold(share float64) float64 {
	const few, leastBlocks = 3, 10
	blocks := 0.0
	for _, count := range t.Counts {
		blocks += float64(count)
	}
	usual := math.Pow(usualShare/share, usualSlope)
	if blocks < leastBlocks {
		return usual
	}
	allowed := blocks * min(share, 0.5)
	if allowed >= few {
		return t.reachedBy(allowed)
	}
	high, median := t.reachedBy(few), t.reachedBy(blocks/2)
	slope := math.Log(high/median) / math.Log(blocks/2/few)
	return max(usual, high*math.Pow(few/allowed, max(usualSlope, min(slope, 4*usualSlope))))
}

// On plain noise, about this share of blocks reach a score of 1, and the share falls by a factor of e
// when the logarithm of the score rises by the slope.
const (
	usualShare = 0.002
	usualSlope = 0.08
)

// reachedBy is the score that so many blocks have reached.
func (t *tally) reachedBy(blocks float64) float64 {
	for bin := tallyBins - 1; bin >= 0; bin-- {
		count := float64(t.Counts[bin])
		if count >= blocks && count > 0 {
			return scoreAt(float64(bin+1) - blocks/count)
		}
		blocks -= count
	}
	return lowestScore
}
