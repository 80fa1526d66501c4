package kernel

import "math"

// lowestPeak bounds the scale of a step, so that even a sweep that underflows stays finite.
const lowestPeak = 0x1p-500

// cursor locates one group at one step.
type cursor struct{ lane, carry, frame, cell, scores, emitted int }

func (s *Sweep) at(t, g int) cursor {
	carry := g * s.Matrix.vectors * Width
	frame, cell := t*s.FrameStride+carry, (t*s.Groups+g)*s.CellStride
	if len(s.Keys) > 0 {
		record := int(s.Keys[t]+1) * s.KeyStride
		return cursor{g * Width, carry, frame, cell, record, record}
	}
	return cursor{g * Width, carry, frame, cell, cell, frame}
}

func forwardGo(s *Sweep) {
	m := &s.Matrix
	for t := range s.Steps {
		for g := range s.Groups {
			c := s.at(t, g)
			peak, total, low := vectorAt(s.Peak, c.lane), vectorAt(s.Total, c.lane), vectorAt(s.Low, c.lane)
			var scale vector
			for l := range Width {
				_, exp := splitNormal(peak[l])
				scale[l], peak[l] = Pow2(-exp), lowestPeak
				total[l] += exp
			}
			alphas := s.Alpha.Mant[Width+c.frame:]
			for v := range m.vectors {
				predicted, score := vectorAt(s.Carry.Mant, c.carry+v*Width), vectorAt(s.Scores.Mant, c.scores+v*s.VectorStride)
				emitted, alpha := vectorAt(s.Emitted.Mant, c.frame+v*Width), vectorAt(alphas, v*Width)
				for l := range Width {
					emitted[l] = score[l] * scale[l]
					alpha[l] = predicted[l] * emitted[l]
					peak[l] = larger(peak[l], alpha[l])
				}
			}
			m.spreadMax(peak)
			for v := range m.vectors {
				next := vectorAt(s.Carry.Mant, c.carry+v*Width)
				m.denseSum(next, alphas, v)
				for l := range Width {
					low[l] = smaller(low[l], next[l])
				}
			}
		}
	}
}

func backwardGo(s *Sweep) {
	m := &s.Matrix
	var beta vector
	for t := s.Steps - 1; t >= 0; t-- {
		for g := range s.Groups {
			c := s.at(t, g)
			for v := range m.vectors {
				i := c.frame + v*Width
				m.denseSum(&beta, s.Onward.Mant[Width+c.frame+s.FrameStride:], v)
				alpha, emitted := vectorAt(s.Alpha.Mant, Width+i), vectorAt(s.Emitted.Mant, i)
				posterior, onward := vectorAt(s.Posterior, c.cell+v*s.VectorStride), vectorAt(s.Onward.Mant, Width+i)
				for l := range Width {
					posterior[l] = smaller(alpha[l]*beta[l], 1)
					onward[l] = emitted[l] * beta[l]
				}
			}
		}
	}
}

// rescale takes the largest exponent of Carry × Scores out of the step, and returns it.
func (s *Sweep) rescale(c cursor, step int) (top vector) {
	if s.Tame && step > 0 {
		return top
	}
	fill(top[:], math.Inf(-1))
	for v := range s.Matrix.vectors {
		predicted, score := vectorAt(s.Carry.Exp, c.carry+v*Width), vectorAt(s.Scores.Exp, c.scores+v*s.VectorStride)
		for l := range Width {
			top[l] = larger(top[l], predicted[l]+score[l])
		}
	}
	s.Matrix.spreadMax(&top)
	total := vectorAt(s.Total, c.lane)
	for l := range Width {
		total[l] += top[l]
		top[l] = larger(top[l], -math.MaxFloat64) // -Inf minus -Inf would be NaN
	}
	return top
}

func forwardWideGo(s *Sweep) {
	m := &s.Matrix
	for t := range s.Steps {
		for g := range s.Groups {
			c := s.at(t, g)
			var top vector
			if len(s.Keys) == 0 {
				top = s.rescale(c, t)
			}
			for v := range m.vectors {
				e := s.Scores.vectorAt(c.scores + v*s.VectorStride)
				if len(s.Keys) == 0 {
					score := e
					e = s.Emitted.vectorAt(c.frame + v*Width)
					*e.mant = *score.mant
					for l := range Width {
						e.exp[l] = score.exp[l] - top[l]
					}
				}
				s.Alpha.vectorAt(Width+c.frame+v*Width).setProduct(s.Carry.vectorAt(c.carry+v*Width), e)
			}
			for v := range m.vectors {
				next := s.Carry.vectorAt(c.carry + v*Width)
				m.largestExponent(next.exp, s.Alpha.Exp[c.frame:], v)
				m.sparseSum(next, s.Alpha.From(c.frame), v, nil, nil)
			}
		}
	}
}

func backwardWideGo(s *Sweep) {
	m := &s.Matrix
	var mant, exp, share vector
	beta := wideVector{&mant, &exp}
	for t := s.Steps - 1; t >= 0; t-- {
		for g := range s.Groups {
			c := s.at(t, g)
			later := s.Onward.From(c.frame + s.FrameStride)
			for v := range m.vectors {
				i := c.frame + v*Width
				m.largestExponent(beta.exp, later.Exp, v)
				alpha := s.Alpha.vectorAt(Width + i)
				for l := range Width {
					share[l] = alpha.mant[l] * Pow2(alpha.exp[l]+exp[l])
				}
				m.sparseSum(beta, later, v, s.Counts, &share)
				posterior := vectorAt(s.Posterior, c.cell+v*s.VectorStride)
				for l := range Width {
					posterior[l] = smaller(share[l]*mant[l], 1)
				}
				s.Onward.vectorAt(Width+i).setProduct(beta, s.Emitted.vectorAt(c.emitted+v*Width))
			}
		}
	}
}

func viterbiGo(s *Sweep) {
	m := &s.Matrix
	for t := range s.Steps {
		for g := range s.Groups {
			c := s.at(t, g)
			top := s.rescale(c, t)
			for v := range m.vectors {
				predicted, score := vectorAt(s.Carry.Exp, c.carry+v*Width), vectorAt(s.Scores.Exp, c.scores+v*s.VectorStride)
				alpha := vectorAt(s.Alpha.Exp, Width+c.frame+v*Width)
				for l := range Width {
					alpha[l] = predicted[l] + (score[l] - top[l])
				}
			}
			for v := range m.vectors {
				best := vectorAt(s.Carry.Exp, c.carry+v*Width)
				source := (*[Width]int32)(s.Pointers[t*s.frame()+c.carry+v*Width:])
				if m.Terms() > 0 {
					m.sparseMax(best, source, s.Alpha.Exp[c.frame:], v)
				} else {
					m.denseMax(best, source, s.Alpha.Exp[Width+c.frame:], v)
				}
			}
		}
	}
}

// larger and smaller skip the care that max and min take over NaN and signed zeros.
func larger(a, b float64) float64 {
	if b > a {
		return b
	}
	return a
}

func smaller(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}
