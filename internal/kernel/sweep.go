package kernel

// Sweep describes a run of steps of one recursion.
//
// A frame holds one step: Groups × vectors × Width values. In the Lanes layout each group is
// eight sequences; in the Row layout there is one group, and it is one sequence. Peak, Total
// and Low hold a vector per group, whose lanes are all equal in the Row layout (Low excepted).
type Sweep struct {
	Matrix        Transitions
	Steps, Groups int

	// Vector v of group g at step t is at (t×Groups+g)×CellStride + v×VectorStride.
	Scores                   Wide      // read by the forward sweeps
	Posterior                []float64 // written by the backward sweeps
	CellStride, VectorStride int

	// Keys, if not empty, makes Scores a table in the Row layout: step t reads at (Keys[t]+1)×KeyStride,
	// and beyond the last state it reads what comes next. The caller vouches for the keys, and for
	// Tame. The wide sweeps then never rescale, and keep no Emitted: BackwardWide takes the table there.
	Keys      []int32
	KeyStride int

	// Tame promises that no finite score is beyond about ±1000, so that ForwardWide and Viterbi
	// lose nothing if they rescale at the first step alone.
	Tame bool

	Carry Wide      // one frame: the prediction for the next step
	Total []float64 // the scale taken out of Carry: a power of two, or a logarithm for Viterbi
	Peak  []float64 // Forward: the largest value of the last step, which scales the next
	Low   []float64 // Forward: lowered to the smallest prediction made

	// Frames, FrameStride apart; with a stride of 0 only the last one is kept. Alpha and Onward
	// begin and end with a spare vector, which sparse sweeps may read and which must not hold
	// NaN, +Inf or an infinite mantissa.
	Alpha       Wide // prediction × Emitted
	Emitted     Wide // the scores, times the step's scale
	Onward      Wide // beta × Emitted; the backward sweeps read frame Steps and write the others
	FrameStride int

	Pointers []int32   // Viterbi: a frame per step, of each next state's best source
	Counts   []float64 // BackwardWide, if not empty: a vector per term, of expected uses
}

// Forward runs the forward recursion in scaled probabilities on a Dense matrix.
func Forward(s *Sweep) {
	s.checkForward(mantissas)
	need(min(len(s.Peak), len(s.Low)), s.Groups*Width)
	active.forward[s.Matrix.layout](s)
}

// Backward runs the backward recursion, last step first, on a reversed Dense matrix and the
// frames that Forward left. It reuses their scales, so Alpha × beta needs no normalising.
func Backward(s *Sweep) {
	s.checkBackward(mantissas)
	active.backward[s.Matrix.layout](s)
}

// ForwardWide is Forward in numbers that cannot underflow, on a Sparse matrix.
func ForwardWide(s *Sweep) {
	s.checkForward(both)
	active.forwardWide[s.Matrix.layout](s)
}

// BackwardWide is Backward for the frames that ForwardWide left, on a reversed Sparse matrix.
func BackwardWide(s *Sweep) {
	s.checkBackward(both)
	if len(s.Counts) > 0 {
		need(len(s.Counts), s.Matrix.Terms()*Width)
	}
	active.backwardWide[s.Matrix.layout](s)
}

// Viterbi runs the max-plus recursion on a Dense or a Sparse matrix. It leaves Emitted alone.
func Viterbi(s *Sweep) {
	s.checkForward(exponents)
	need(len(s.Pointers), s.Steps*s.frame())
	if s.Matrix.Terms() > 0 {
		active.viterbiSparse[s.Matrix.layout](s)
	} else {
		active.viterbi[s.Matrix.layout](s)
	}
}

// parts says which halves of its Wide arguments a sweep uses.
type parts int

const (
	mantissas parts = iota
	exponents
	both
)

func (p parts) length(w Wide) int {
	switch p {
	case mantissas:
		return len(w.Mant)
	case exponents:
		return len(w.Exp)
	}
	return min(len(w.Mant), len(w.Exp))
}

func (s *Sweep) frame() int { return s.Groups * s.Matrix.vectors * Width }

// extents gives the lengths that the strided arguments and the frames must have.
func (s *Sweep) extents() (strided, frames int) {
	if s.Steps <= 0 || s.frame() <= 0 {
		panic("kernel: empty sweep")
	}
	return (s.Steps*s.Groups-1)*s.CellStride + (s.Matrix.vectors-1)*s.VectorStride + Width,
		(s.Steps-1)*s.FrameStride + s.frame()
}

func (s *Sweep) checkForward(p parts) {
	strided, frames := s.extents()
	emitted := frames
	if len(s.Keys) > 0 {
		need(len(s.Keys), s.Steps)
		if strided = s.frame(); p == both {
			emitted = 0
		}
	}
	need(p.length(s.Scores), strided)
	need(p.length(s.Carry), s.frame())
	need(p.length(s.Alpha), frames+2*Width)
	need(len(s.Total), s.Groups*Width)
	if p != exponents {
		need(p.length(s.Emitted), emitted)
	}
}

func (s *Sweep) checkBackward(p parts) {
	strided, frames := s.extents()
	need(len(s.Posterior), strided)
	need(p.length(s.Alpha), frames+2*Width)
	if len(s.Keys) > 0 && p == both {
		need(len(s.Keys), s.Steps)
	} else {
		need(p.length(s.Emitted), frames)
	}
	need(p.length(s.Onward), frames+s.FrameStride+2*Width)
}
