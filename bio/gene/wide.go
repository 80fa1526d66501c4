package gene

import "math"

// wide is fraction * 2^power. The odds of a genome's genes overflow a float64, and logarithms
// would cost an exponential for each pair of neighbours.
type wide struct {
	fraction float64
	power    int
}

func wideExp(x float64) wide {
	power := math.Floor(x / math.Ln2)
	return wide{math.Exp(x - power*math.Ln2), int(power)}
}

func (a wide) log() float64 { return math.Log(a.fraction) + float64(a.power)*math.Ln2 }

// plus is a + weight * b.
func (a wide) plus(b wide, weight float32) wide {
	power := max(a.power, b.power)
	return wide{a.fraction*halved(power-a.power) + float64(weight)*b.fraction*halved(power-b.power), power}
}

// halved is 2^-times, or 0 if that is too small for a float64.
func halved(times int) float64 { return math.Float64frombits(uint64(max(1023-times, 0)) << 52) }

func (a wide) times(b wide) wide {
	fraction, power := math.Frexp(a.fraction * b.fraction)
	return wide{fraction, a.power + b.power + power}
}

func (a wide) over(b wide) float64 { return math.Ldexp(a.fraction/b.fraction, a.power-b.power) }
