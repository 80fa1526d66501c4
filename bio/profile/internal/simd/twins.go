package simd

import "math"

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
	n := j.lanes
	for row, code := range j.residues {
		previous, current := j.cells[row*j.stride:], j.cells[(row+1)*j.stride:]
		odds, before, f := j.emissions[int(code)*j.stripes*n:], j.flanks[row], &j.flanks[row+1]
		var arriving, d, e float32
		for lane := range n {
			for q := range j.stripes {
				at, t := q*states*n+lane, j.links[q*links*n+lane:]
				oldM, oldI, oldD := previous[at], previous[at+insert*n], previous[at+deletion*n]
				m := flush((arriving + before.B*t[entry*n]) * odds[q*n+lane])
				arriving = oldM*t[mm*n] + oldI*t[im*n] + oldD*t[dm*n]
				current[at], current[at+insert*n], current[at+deletion*n] = m, flush(oldM+oldI*t[ii*n]), d
				d = flush(m*t[md*n] + d*t[dd*n])
				e += m * t[exit*n]
			}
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
	n, c := j.lanes, j.cells
	for row := len(j.residues) - 1; row >= 0; row-- {
		odds, after, f := j.emissions[int(j.residues[row])*j.stripes*n:], j.flanks[row+1], &j.flanks[row]
		var next, d, b float32
		for lane := n - 1; lane >= 0; lane-- {
			for q := j.stripes - 1; q >= 0; q-- {
				at, t := q*states*n+lane, j.links[q*links*n+lane:]
				emitted, i := c[at]*odds[q*n+lane], c[at+insert*n]
				c[at], c[at+insert*n] = i+next*t[mm*n]+d*t[md*n], flush(next*t[im*n]+i*t[ii*n])
				d, next = flush(next*t[dm*n]+d*t[dd*n]), emitted
				b += emitted * t[entry*n]
			}
		}
		f.N, f.B, f.J, f.C = after.N*j.loop+b*j.move, b, after.J*j.loop+b*j.move, after.C*j.loop
		f.E = f.C*j.finish + f.J*j.again
		for lane := range n {
			for q := range j.stripes {
				at := q*states*n + lane
				c[at] = flush(c[at] + f.E*j.links[(q*links+exit)*n+lane])
				if j.stride > 0 {
					p := j.forward[row*j.stride+at:]
					p[match*n], p[insert*n] = flush(p[match*n]*j.factor*c[at]), flush(p[insert*n]*j.factor*c[at+insert*n])
					j.usage[q*n+lane] += p[match*n]
				}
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
	n, nothing := j.lanes, float32(math.Inf(-1))
	for row := range j.residues {
		previous, current := j.cells[row*j.stride:], j.cells[(row+1)*j.stride:]
		begin, arriving, d, e := j.flanks[row].B, nothing, nothing, nothing
		for lane := range n {
			for q := range j.stripes {
				at, t := q*states*n+lane, j.links[q*links*n+lane:]
				oldM, oldI, oldD := previous[at], previous[at+insert*n], previous[at+deletion*n]
				m := max(arriving, begin+t[entry*n]) + current[at]
				arriving = max(oldM+t[mm*n], oldI+t[im*n], oldD+t[dm*n])
				current[at], current[at+deletion*n] = m, d
				current[at+insert*n] += max(oldM, oldI+t[ii*n])
				d, e = max(m+t[md*n], d+t[dd*n]), max(e, m)
			}
		}
		j.flanks[row+1].E = e
	}
}

// scaleGo multiplies the first row of cells by the factor.
func scaleGo(j *floatJob) {
	for i, cell := range j.cells[:states*j.stripes*j.lanes] {
		j.cells[i] = flush(cell * j.factor)
	}
}
