package simd

import (
	"math"
	"unsafe"
)

// The twins have one lane, so each stripe is a position. cellsOf and linksOf see a row that way.
func cellsOf[T number](row []T, length int) [][states]T {
	return unsafe.Slice((*[states]T)(row[:length*states]), length)
}

func linksOf[T number](row []T, length int) [][links]T {
	return unsafe.Slice((*[links]T)(row[:length*links]), length)
}

// flush drops what the assembly would, or a little more: subnormal numbers are slow on many processors.
func flush(x float32) float32 {
	if x < 0x1p-120 {
		return 0
	}
	return x
}

// forwardGo fills a row of cells and of flanks for each residue, after the first row of each.
// It stops after a row whose E is large, and returns the number of rows filled.
func forwardGo(j *floatJob) int {
	n := j.stripes
	weights := linksOf(j.links, n)
	for row, code := range j.residues {
		previous, current := cellsOf(j.cells[row*j.stride:], n), cellsOf(j.cells[(row+1)*j.stride:], n)
		before, f := j.flanks[row], &j.flanks[row+1]
		var arriving, d, e float32
		for k, odds := range j.emissions[int(code)*n:][:n] {
			old, c, t := &previous[k], &current[k], &weights[k]
			m := flush((arriving + before.B*t[entry]) * odds)
			arriving = old[match]*t[mm] + old[insert]*t[im] + old[deletion]*t[dm]
			c[match], c[insert], c[deletion] = m, flush(old[match]+old[insert]*t[ii]), d
			d = flush(m*t[md] + d*t[dd])
			e += m * t[exit]
		}
		f.N, f.E, f.J, f.C = before.N*j.loop, e, before.J*j.loop+e*j.again, before.C*j.loop+e*j.finish
		f.B = (f.N + f.J) * j.move
		if e > large {
			return row + 1
		}
	}
	return len(j.residues)
}

// backwardGo takes the residues from last to first, and steps its one row of cells and the flanks
// back over each. It stops after a row whose B is large, and returns the number of rows done.
// With a stride, it also multiplies those rows of forward into posteriors, and sums the matches in usage.
func backwardGo(j *floatJob) int {
	n := j.stripes
	cells, weights := cellsOf(j.cells, n), linksOf(j.links, n)
	for row := len(j.residues) - 1; row >= 0; row-- {
		odds, after, f := j.emissions[int(j.residues[row])*n:][:n], j.flanks[row+1], &j.flanks[row]
		var next, d, b float32
		for k := n - 1; k >= 0; k-- {
			c, t := &cells[k], &weights[k]
			emitted, i := c[match]*odds[k], c[insert]
			c[match], c[insert] = i+next*t[mm]+d*t[md], flush(next*t[im]+i*t[ii])
			d, next = flush(next*t[dm]+d*t[dd]), emitted
			b += emitted * t[entry]
		}
		f.N, f.B, f.J, f.C = after.N*j.loop+b*j.move, b, after.J*j.loop+b*j.move, after.C*j.loop
		f.E = f.C*j.finish + f.J*j.again
		forward := cellsOf(j.forward[row*j.stride:], n)
		for k := range cells {
			c, p := &cells[k], &forward[k]
			if c[match] = flush(c[match] + f.E*weights[k][exit]); j.stride > 0 {
				p[match], p[insert] = flush(p[match]*j.factor*c[match]), flush(p[insert]*j.factor*c[insert])
				j.usage[k] += p[match]
			}
		}
		if b > large {
			return len(j.residues) - row
		}
	}
	return len(j.residues)
}

// accuracyGo is the kernel of [Matrix.Accumulate], for the rows after the first.
func accuracyGo(j *floatJob) {
	n, nothing := j.stripes, float32(math.Inf(-1))
	weights := linksOf(j.links, n)
	for row := range j.residues {
		previous, current := cellsOf(j.cells[row*j.stride:], n), cellsOf(j.cells[(row+1)*j.stride:], n)
		begin, arriving, d, e := j.flanks[row].B, nothing, nothing, nothing
		for k := range current {
			old, c, t := &previous[k], &current[k], &weights[k]
			m := max(arriving, begin+t[entry]) + c[match]
			arriving = max(old[match]+t[mm], old[insert]+t[im], old[deletion]+t[dm])
			c[match], c[insert], c[deletion] = m, c[insert]+max(old[match], old[insert]+t[ii]), d
			d, e = max(m+t[md], d+t[dd]), max(e, m)
		}
		j.flanks[row+1].E = e
	}
}

// scaleGo multiplies the first row of cells by the factor.
func scaleGo(j *floatJob) {
	for i, cell := range j.cells[:states*j.stripes] {
		j.cells[i] = flush(cell * j.factor)
	}
}
