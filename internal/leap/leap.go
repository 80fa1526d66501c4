// Package leap extrapolates three successive values of an iteration towards its limit, by the
// squared scheme of SQUAREM (Varadhan and Roland, 2008).
package leap

import (
	"math"
	"reflect"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm/internal/nums"
)

// From extrapolates each float64 that exported fields, slices and interfaces lead to, and takes
// all else from the last value. A length of 1 gives the last value. If the error shrinks by a
// factor r with each iteration, a length of 1/(1-r) gives the limit.
//
// A slice of probabilities that add up to 1 stays one, and keeps its zeros.
func From[T any](first, second, last T, length float64) T {
	result := last
	extrapolate(reflect.ValueOf(&result).Elem(), reflect.ValueOf(&first).Elem(), reflect.ValueOf(&second).Elem(), length)
	return result
}

// extrapolate changes c, but nothing that it points to.
func extrapolate(c, a, b reflect.Value, length float64) {
	switch c.Kind() {
	case reflect.Float64:
		c.SetFloat(number(a.Float(), b.Float(), c.Float(), length))
	case reflect.Struct:
		for i := range c.NumField() {
			if field := c.Field(i); field.CanSet() {
				extrapolate(field, a.Field(i), b.Field(i), length)
			}
		}
	case reflect.Interface:
		if !c.IsNil() && !a.IsNil() && !b.IsNil() && a.Elem().Type() == c.Elem().Type() && b.Elem().Type() == c.Elem().Type() {
			inner := reflect.New(c.Elem().Type()).Elem()
			inner.Set(c.Elem())
			extrapolate(inner, a.Elem(), b.Elem(), length)
			c.Set(inner)
		}
	case reflect.Slice:
		if c.Len() == 0 || a.Len() != c.Len() || b.Len() != c.Len() {
			return
		}
		if last, ok := reflect.TypeAssert[[]float64](c); ok {
			c.Set(reflect.ValueOf(row(a.Interface().([]float64), b.Interface().([]float64), last, length)))
			return
		}
		c.Set(reflect.AppendSlice(reflect.Zero(c.Type()), c))
		for i := range c.Len() {
			extrapolate(c.Index(i), a.Index(i), b.Index(i), length)
		}
	}
}

func number(a, b, c, length float64) float64 {
	step, bend := b-a, (c-b)-(b-a)
	return a + length*(2*step+length*bend)
}

func row(a, b, c []float64, length float64) []float64 {
	result := make([]float64, len(c))
	for i := range result {
		result[i] = number(a[i], b[i], c[i], length)
	}
	if isDistribution(a) && isDistribution(b) && isDistribution(c) {
		for i, p := range c {
			if result[i] = max(result[i], p/10); p == 0 {
				result[i] = 0
			}
		}
		nums.Normalise(result)
	}
	return result
}

func isDistribution(x []float64) bool { return math.Abs(nums.Sum(x)-1) < 1e-9 && floats.Min(x) >= 0 }
