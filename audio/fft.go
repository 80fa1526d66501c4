package audio

import (
	"math"
	"math/bits"
	"math/cmplx"
)

const half = fftSize / 2

// fft finds the power spectrum of fftSize real samples. It is here because the general transform
// of gonum took half of all the time of listening.
type fft struct {
	turns [half]complex128 // the first half of the roots of unity
	z     [half]complex128
}

func (f *fft) init() {
	for k := range f.turns {
		f.turns[k] = cmplx.Rect(1, -2*math.Pi*float64(k)/fftSize)
	}
}

// power fills dst, except for 0 Hz. It takes pairs of samples for complex numbers, transforms those by
// Cooley and Tukey's method, two stages at a time, and then parts the even samples' spectrum from the odd.
func (f *fft) power(dst *[half]float64, x *[fftSize]float64) {
	const mask = half - 1 // spares the checks of bounds
	z, turns := &f.z, &f.turns
	for i := 0; i < half; i += 2 {
		j := int(bits.Reverse8(uint8(i))) & (mask - 1)
		a, b := complex(x[j], x[j+1]), complex(x[j+half], x[j+half+1])
		z[i&mask], z[(i+1)&mask] = a+b, a-b
	}
	for size := 2; size < half; size *= 4 {
		step := half / (2 * size)
		for k := range size {
			inner, outer := turns[2*k*step&mask], turns[k*step&mask]
			for i := k; i < half; i += 4 * size {
				p, q, r, s := &z[i&mask], &z[(i+size)&mask], &z[(i+2*size)&mask], &z[(i+3*size)&mask]
				b, d := *q*inner, *s*inner
				sum, difference := (*r+d)*outer, (*r-d)*outer
				difference = complex(imag(difference), -real(difference))
				*p, *q, *r, *s = *p+b+sum, *p-b+difference, *p+b-sum, *p-b-difference
			}
		}
	}
	for k := 1; k < half; k++ {
		a, b := z[k], cmplx.Conj(z[(half-k)&mask])
		odd := (a - b) * turns[k]
		re, im := real(a+b)+imag(odd), imag(a+b)-real(odd)
		dst[k] = (re*re + im*im) / 4
	}
}
