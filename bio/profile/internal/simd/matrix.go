package simd

import (
	"math"

	"github.com/gohmm/hmm/internal/nums"
)

// Flanks holds a row's states outside the model proper: N before the first match, B and E at the
// start and end of each, J between two, and C after the last.
type Flanks struct {
	N, B, E, J, C float32
	Exponent      int32 // the whole row is to be multiplied by this power of two
}

// Matrix is the memory for comparing one sequence with a [Model]. Row i is the state after i residues.
// Its zero value is ready, and it can be used again.
//
// Rows are scaled by powers of two. A cell 2^-126 of the largest in its row is lost, which is harmless
// with many hits allowed, since state J offers each later match a start at the present scale.
type Matrix struct {
	Forward, Backward []Flanks

	model    *Model
	mode     Mode
	residues []byte
	cells    []float32
	stride   int // between rows of cells; 0 if only one is kept
	behind   []float32
	usage    []float32
	job      floatJob
}

// floatJob is the argument of the kernels forward, backward, accuracy and scale.
type floatJob struct {
	stripes, stride                      int
	links, spansUp, spansDown, emissions []float32
	cells, forward, usage                []float32
	residues                             []byte
	flanks                               []Flanks
	loop, move, again, finish, factor    float32
}

// large is the value past which a kernel stops for its row to be scaled down.
const large = 1 << 32

// Score returns the Forward log odds in nats. It keeps the flanks, but only one row of cells.
func (x *Matrix) Score(m *Model, mode Mode, residues []byte) float64 {
	return x.forward(m, mode, residues, 0)
}

// Fill is like Score, and keeps all the cells.
func (x *Matrix) Fill(m *Model, mode Mode, residues []byte) float64 {
	return x.forward(m, mode, residues, states*m.padded())
}

// Cells returns the cells of row i and position k. For position 0 they mean nothing.
func (x *Matrix) Cells(i, k int) (matched, inserted, deleted float32) {
	at, n := i*x.stride+int(x.model.Links[k].place), x.model.lanes
	return x.cells[at], x.cells[at+insert*n], x.cells[at+deletion*n]
}

func (x *Matrix) newJob(c *chain[float32]) *floatJob {
	m := x.model
	x.job = floatJob{
		stripes: m.stripes, stride: x.stride,
		links: c.links, spansUp: c.spansUp, spansDown: c.spansDown, emissions: m.odds,
		loop: x.mode.Loop, move: x.mode.Move, again: x.mode.Again, finish: x.mode.Finish,
	}
	return &x.job
}

func (x *Matrix) forward(m *Model, mode Mode, residues []byte, stride int) float64 {
	length, width := len(residues), states*m.padded()
	x.model, x.mode, x.residues, x.stride = m, mode, residues, stride
	x.cells = aligned(x.cells, length*stride+width)
	clear(x.cells[:width])
	x.Forward = nums.Resize(x.Forward, length+1)
	x.Forward[0] = Flanks{N: 1, B: mode.Move}
	j := x.newJob(&m.chain)
	for i := 0; i < length; {
		j.cells, j.flanks, j.residues = x.cells[i*stride:], x.Forward[i:], residues[i:min(length, i+m.rowsPerCall())]
		for range m.path.forward(j) {
			i++
			x.Forward[i].Exponent = x.Forward[i-1].Exponent
		}
		if row := &x.Forward[i]; row.E > large {
			j.cells = x.cells[i*stride:]
			x.scaleDown(row, row.E)
		}
	}
	return math.Log(x.total()) + math.Ln2*float64(x.Forward[length].Exponent)
}

// total is the Forward odds, at the scale of the last row.
func (x *Matrix) total() float64 {
	return float64(x.Forward[len(x.residues)].C) * float64(x.mode.Move)
}

// scaleDown divides the flanks, and the first row of the job's cells, by about size.
func (x *Matrix) scaleDown(row *Flanks, size float32) {
	_, exponent := math.Frexp(float64(size))
	f := float32(math.Ldexp(1, -exponent))
	*row = Flanks{row.N * f, row.B * f, row.E * f, row.J * f, row.C * f, row.Exponent + int32(exponent)}
	x.job.factor = f
	x.model.path.scale(&x.job)
}

// Weight turns the product of a value in Forward's row i and one in Backward's row j into a probability.
func (x *Matrix) Weight(i, j int) float64 {
	exponent := x.Forward[i].Exponent + x.Backward[j].Exponent - x.Forward[len(x.residues)].Exponent
	const bias, mantissaBits = 1023, 52
	return math.Float64frombits(uint64(min(max(exponent, -bias), bias)+bias)<<mantissaBits) / x.total()
}

// Reverse runs Backward. After Fill, it also turns the match and insert cells into posterior probabilities.
func (x *Matrix) Reverse() {
	m, length := x.model, len(x.residues)
	x.behind, x.usage = aligned(x.behind, states*m.padded()), aligned(x.usage, m.padded())
	clear(x.behind)
	clear(x.usage)
	// The last row follows from an empty one beyond it, whatever the residue.
	x.Backward = nums.Resize(x.Backward, length+2)
	x.Backward[length+1] = Flanks{C: x.mode.Move / x.mode.Loop}
	j := x.newJob(&m.chain)
	j.cells, j.usage = x.behind, x.usage
	for i := length + 1; i > 0; {
		from := i - 1
		j.residues = x.residues[:1]
		if from < length {
			// One factor must serve all the rows of a call.
			for from > max(0, i-m.rowsPerCall()) && x.Forward[from-1].Exponent == x.Forward[from].Exponent {
				from--
			}
			j.residues = x.residues[from:i]
		}
		j.forward, j.flanks, j.factor = x.cells[from*x.stride:], x.Backward[from:], float32(x.Weight(from, i))
		for range m.path.backward(j) {
			i--
			x.Backward[i].Exponent = x.Backward[i+1].Exponent
		}
		if row := &x.Backward[i]; row.B > large {
			x.scaleDown(row, row.B)
		}
	}
}

// ExcessOdds sums, over the residues that match states are expected to emit, the amount by which
// the state's odds for a code exceed 1. It follows Fill and Reverse.
func (x *Matrix) ExcessOdds(code int) float32 {
	var s0, s1, s2, s3 float32 // several, to hide the latency of addition
	odds := x.model.odds[code*len(x.usage):][:len(x.usage)]
	i := 0
	for ; i+4 <= len(odds); i += 4 {
		u, o := x.usage[i:i+4], odds[i:i+4]
		s0 += u[0] * (o[0] - 1)
		s1 += u[1] * (o[1] - 1)
		s2 += u[2] * (o[2] - 1)
		s3 += u[3] * (o[3] - 1)
	}
	for ; i < len(odds); i++ {
		s0 += x.usage[i] * (odds[i] - 1)
	}
	return s0 + s1 + s2 + s3
}

// Accumulate follows Fill and Reverse. It replaces each cell by the greatest sum of posterior
// probabilities on a path to it. Paths start with the B of a row of flanks, and each row's best goes to its E.
func (x *Matrix) Accumulate(flanks []Flanks) {
	m, length := x.model, len(x.residues)
	fill(x.cells[:x.stride], float32(math.Inf(-1)))
	j := x.newJob(&m.allowed)
	for i := 0; i < length; i += len(j.residues) {
		j.cells, j.flanks, j.residues = x.cells[i*x.stride:], flanks[i:length+1], x.residues[i:min(length, i+m.rowsPerCall())]
		m.path.accuracy(j)
	}
}

// Outside gives the probabilities that residue i is emitted before, between and after the matches.
// It follows Reverse.
func (x *Matrix) Outside(i int) (n, j, c float32) {
	f, b, weight := &x.Forward[i-1], &x.Backward[i], x.Weight(i-1, i)*float64(x.mode.Loop)
	return float32(weight * float64(f.N) * float64(b.N)), float32(weight * float64(f.J) * float64(b.J)), float32(weight * float64(f.C) * float64(b.C))
}

// Residues is the sequence that the matrix was last filled for.
func (x *Matrix) Residues() []byte { return x.residues }

// Mode is the mode that the matrix was last filled in.
func (x *Matrix) Mode() Mode { return x.mode }

// FoldEnds adds the match and delete cells of row i to sums, position 1 to the first and so on round
// and round, and then makes them running sums.
func (x *Matrix) FoldEnds(i int, sums []float32) {
	row, deleted := x.cells[i*x.stride:][:x.stride], deletion*x.model.lanes
	for rest := x.model.Links[1:]; len(rest) > 0; rest = rest[min(len(rest), len(sums)):] {
		for q := range min(len(rest), len(sums)) {
			at := int(rest[q].place)
			sums[q] += row[at] + row[at+deleted]
		}
	}
	total := 0.0
	for q, sum := range sums {
		total += float64(sum)
		sums[q] = float32(total)
	}
}
