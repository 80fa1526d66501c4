package discriminant

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// For two groups the direction is the inverse covariance times the gap: here (2, -1).
func TestTwoGroups(t *testing.T) {
	directions, strengths, ok := Directions(mat.NewDense(2, 2, []float64{1, 0, -1, 0}), mat.NewSymDense(2, []float64{2, 1, 1, 2}))
	if !ok {
		t.Fatal("no directions")
	}
	d := directions[0]
	if math.Abs(math.Abs(d[0])-2/math.Sqrt(6))+math.Abs(d[0]+2*d[1])+math.Abs(strengths[0]-4./3) > 1e-12 {
		t.Errorf("got %v with strength %v", d, strengths[0])
	}
}
