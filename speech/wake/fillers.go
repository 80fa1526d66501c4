package wake

import (
	"math/rand/v2"
	"slices"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/internal/cluster"
	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/speech/internal/acoustic"
)

// piece is some frames of a filterbank, of which those from start up to end are loud.
type piece struct {
	power      []float64
	start, end int
}

func (p piece) length() int { return p.end - p.start }

// stretches lists the runs of loud frames.
func stretches(power []float64) (runs []piece) {
	loud := acoustic.Loud(power)
	for t := range loud {
		if loud[t] && (t == 0 || !loud[t-1]) {
			runs = append(runs, piece{power: power, start: t})
		}
		if loud[t] {
			runs[len(runs)-1].end = t + 1
		}
	}
	return runs
}

// trimmed keeps at most so many frames to each side of the loud ones.
func (p piece) trimmed(margin int) piece {
	from, to := max(p.start-margin, 0), min(p.end+margin, len(p.power)/audio.Bands)
	return piece{p.power[from*audio.Bands : to*audio.Bands], p.start - from, p.end - from}
}

// cutUp cuts other sound into pieces of about the length of a word.
func cutUp(power []float64) (pieces []piece) {
	// What counts as loud is judged a few seconds at a time.
	const scene, usual, shortest, margin = 10 * audio.FrameRate * audio.Bands, 60, 10, 10
	for part := range slices.Chunk(power, scene) {
		for _, run := range stretches(part) {
			cuts := max((run.length()+usual/2)/usual, 1)
			for i := 0; i < cuts && run.length() >= shortest; i++ {
				p := piece{part, run.start + i*run.length()/cuts, run.start + (i+1)*run.length()/cuts}
				if cuts > 1 {
					pieces = append(pieces, p.trimmed(0))
				} else {
					pieces = append(pieces, p.trimmed(margin))
				}
			}
		}
	}
	return pieces
}

// group sorts pieces into kinds that sound alike, each of which will be a filler.
func group(pieces []piece, rng *rand.Rand) [][]piece {
	const piecesPerKind, mostKinds = 10, 12
	const energyWeight = 0.04 // brings the first feature to the scale of the others
	if len(pieces) == 0 {
		return nil
	}
	var outlines kernel.Matrix
	outlines.Resize(parts*audio.Dimensions, kernel.Pad(len(pieces)))
	var cepstrum audio.Cepstrum
	var features []float64
	weights := make([]float64, outlines.Cols)
	for i, p := range pieces {
		features, weights[i] = cepstrum.Flush(cepstrum.Append(features[:0], p.power)), 1
		for part, means := range evenTiming(p.length()).outline(features[p.start*audio.Dimensions:]) {
			means[0] *= energyWeight
			for d, mean := range means {
				outlines.Row(part*audio.Dimensions + d)[i] = mean
			}
		}
	}
	kinds := make([][]piece, min(1+len(pieces)/piecesPerKind, mostKinds))
	for i, kind := range cluster.KMeans(outlines, weights, len(kinds), rng)[:len(pieces)] {
		kinds[kind] = append(kinds[kind], pieces[i])
	}
	return slices.DeleteFunc(kinds, func(kind []piece) bool { return len(kind) == 0 })
}
