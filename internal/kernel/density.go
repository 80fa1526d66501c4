package kernel

// Each function here scores the columns of x, which are observations. Row i of dst comes
// from the i-th set of params, and each set begins with a constant that is added.

// Affine sets dst to constant + Σ weight × x. A set is the constant and a weight per row of x.
func Affine(dst, x Matrix, params []float64) {
	checkDensity(dst, x, params, 1+x.Rows)
	active.affine(dst, x, params)
}

// Gaussian sets dst to constant + Σ factor × (x - mean)². A set is the constant, and a mean
// and a factor per row of x.
func Gaussian(dst, x Matrix, params []float64) {
	checkDensity(dst, x, params, 1+2*x.Rows)
	active.gaussian(dst, x, params)
}

// FullGaussianScratch is the scratch that FullGaussian needs per row of x.
const FullGaussianScratch = 4 * Width

// FullGaussian sets dst to constant - |W (x - mean)|². A set is the constant, the mean, and
// the lower triangle of W row by row.
func FullGaussian(dst, x Matrix, params, scratch []float64) {
	checkDensity(dst, x, params, fullGaussianSize(x.Rows))
	need(len(scratch), x.Rows*FullGaussianScratch)
	active.fullGaussian(dst, x, params, scratch)
}

func fullGaussianSize(dims int) int { return 1 + dims + dims*(dims+1)/2 }

func checkDensity(dst, x Matrix, params []float64, size int) {
	dst.check(x.Cols)
	x.check(x.Cols)
	need(len(params), dst.Rows*size)
}

func affineGo(dst, x Matrix, params []float64) {
	for i := range dst.Rows {
		set, out := params[i*(1+x.Rows):], dst.Row(i)
		fill(out, set[0])
		for d := range x.Rows {
			weight := set[1+d]
			for j, v := range x.Row(d)[:len(out)] {
				out[j] += weight * v
			}
		}
	}
}

func gaussianGo(dst, x Matrix, params []float64) {
	for i := range dst.Rows {
		set := params[i*(1+2*x.Rows):]
		for j := 0; j < x.Cols; j += 4 {
			s0, s1, s2, s3 := set[0], set[0], set[0], set[0]
			for d := range x.Rows {
				mean, factor, v := set[1+2*d], set[2+2*d], (*[4]float64)(x.Values[d*x.Stride+j:])
				d0, d1, d2, d3 := v[0]-mean, v[1]-mean, v[2]-mean, v[3]-mean
				s0, s1, s2, s3 = s0+factor*d0*d0, s1+factor*d1*d1, s2+factor*d2*d2, s3+factor*d3*d3
			}
			out := dst.Values[i*dst.Stride+j:][:4]
			out[0], out[1], out[2], out[3] = s0, s1, s2, s3
		}
	}
}

func fullGaussianGo(dst, x Matrix, params, scratch []float64) {
	dims := x.Rows
	for i := range dst.Rows {
		set := params[i*fullGaussianSize(dims):]
		for j := 0; j < x.Cols; j += Width {
			for d, mean := range set[1 : 1+dims] {
				v, diff := vectorAt(x.Values, d*x.Stride+j), vectorAt(scratch, d*Width)
				for l := range Width {
					diff[l] = v[l] - mean
				}
			}
			out, triangle := vectorAt(dst.Values, i*dst.Stride+j), set[1+dims:]
			fill(out[:], set[0])
			for d := range dims {
				var z vector
				weightedSum(&z, triangle[:d+1], scratch)
				triangle = triangle[d+1:]
				for l := range Width {
					out[l] -= z[l] * z[l]
				}
			}
		}
	}
}
