package emit

import (
	"cmp"
	"slices"

	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/valid"
)

// TiedGaussian is [FullGaussian] with one covariance for all states.
type TiedGaussian struct {
	Means      [][]float64 `json:"means"`      // states × columns
	Covariance [][]float64 `json:"covariance"` // columns × columns
}

// Type implements [Family].
func (TiedGaussian) Type() string { return "gaussian_tied" }

// Input implements [Family].
func (TiedGaussian) Input(columns int) Input { return each(Real, columns) }

// Guess implements [Family].
func (TiedGaussian) Guess(h Hint) Family {
	full, _ := FullGaussian{}.Guess(h).(FullGaussian)
	return h.Refine(TiedGaussian{full.Means, full.Covariances[0]})
}

// Compile implements [Family].
func (g TiedGaussian) Compile() (Emission, error) {
	states, columns, err := valid.Shape("means", g.Means)
	if err != nil {
		return nil, err
	}
	if _, _, err := factorise("covariance", g.Covariance, columns); err != nil {
		return nil, err
	}
	full, err := FullGaussian{g.Means, slices.Repeat([][][]float64{g.Covariance}, states)}.compile()
	if err != nil {
		return nil, err
	}
	return tiedGaussian{full}, nil
}

type tiedGaussian struct{ *fullGaussian }

func (e tiedGaussian) Family(states []int) Family {
	return TiedGaussian{pick(e.means, states), e.covariances[0].rows()}
}

func (e tiedGaussian) Size() Size {
	size, d := e.fullGaussian.Size(), e.columns
	size.Parameters = size.States*d + d*(d+1)/2
	return size
}

func (e tiedGaussian) Update(sums []float64, p Prior) (Family, []int) {
	own, _ := e.update(sums, Prior{})
	pooled, total := newSquare(e.columns), 0.0
	for i, covariance := range own.Covariances {
		if first, _ := e.sumsOf(sums, i); first[0] >= noEvidence {
			total += first[0]
			for k, x := range slices.Concat(covariance...) {
				pooled.values[k] += (x - pooled.values[k]) * (first[0] / total)
			}
		}
	}
	var floored []int
	if total == 0 {
		pooled = e.covariances[0]
	} else if p.Floors != nil && pooled.floor(p.Floors) {
		floored = nums.UpTo(len(e.means))
	}
	return TiedGaussian{own.Means, pooled.rows()}, floored
}

// SphericalGaussian is [Gaussian] with one variance for all columns of a state.
// It suits columns that are in the same units.
type SphericalGaussian struct {
	Means     [][]float64 `json:"means"`     // states × columns
	Variances []float64   `json:"variances"` // one per state
}

// Type implements [Family].
func (SphericalGaussian) Type() string { return "gaussian_spherical" }

// Input implements [Family].
func (SphericalGaussian) Input(columns int) Input { return each(Real, columns) }

// Guess implements [Family].
func (SphericalGaussian) Guess(h Hint) Family {
	return h.Refine(SphericalGaussian{repeated(h.Prior.Means, h.Weights.Rows), slices.Repeat([]float64{1}, h.Weights.Rows)})
}

// Compile implements [Family].
func (g SphericalGaussian) Compile() (Emission, error) {
	states, columns, err := valid.Shape("means", g.Means)
	err = cmp.Or(err, valid.Table("means", g.Means, states, columns, valid.Location), valid.Row("variances", g.Variances, states, valid.Variance))
	if err != nil {
		return nil, err
	}
	diagonal := Gaussian{Means: g.Means}
	for _, variance := range g.Variances {
		diagonal.Variances = append(diagonal.Variances, slices.Repeat([]float64{variance}, columns))
	}
	return sphericalGaussian{diagonal.compile(make([]float64, states))}, nil
}

type sphericalGaussian struct{ *gaussian }

func (e sphericalGaussian) Family(states []int) Family {
	g := SphericalGaussian{Means: pick(e.means, states)}
	for _, i := range states {
		g.Variances = append(g.Variances, e.variances[i][0])
	}
	return g
}

func (e sphericalGaussian) Size() Size {
	size := e.gaussian.Size()
	size.Parameters = size.States * (size.Columns + 1)
	return size
}

func (e sphericalGaussian) Update(sums []float64, p Prior) (Family, []int) {
	own, _ := e.update(sums, Prior{})
	next := SphericalGaussian{Means: own.Means}
	var floored []int
	for i, variances := range own.Variances {
		pooled, total := 0.0, 0.0
		for d, variance := range variances {
			if weight, _, _ := columnSumsAt(sums, i, len(variances)).column(d); weight >= noEvidence {
				total += weight
				pooled += (variance - pooled) * (weight / total)
			}
		}
		if total == 0 {
			pooled = variances[0]
		} else if p.Floors != nil && pooled < slices.Min(p.Floors) {
			pooled, floored = slices.Min(p.Floors), append(floored, i)
		}
		next.Variances = append(next.Variances, pooled)
	}
	return next, floored
}
