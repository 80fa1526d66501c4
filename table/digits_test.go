package table

import (
	"math"
	"strconv"
	"strings"
	"testing"
)

func FuzzParsePlain(f *testing.F) {
	for _, seed := range []string{"-0", "+.5", "1.", ".", "1e", "9007199254740993", "18446744073709551617", "0.000000000000000000000000001", "1234567:", "1.2345678/", "9.999999999999999999e+18", "1e-27", "2e1_1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, ok := parsePlain([]byte(text), DecimalPoint)
		want, err := strconv.ParseFloat(text, 64)
		valid := err == nil && strings.Trim(text, "+-.0123456789eE") == ""
		if ok != valid || ok && math.Float64bits(got) != math.Float64bits(want) {
			t.Errorf("%q: got %v, %v; want %v, %v", text, got, ok, want, valid)
		}
	})
}
