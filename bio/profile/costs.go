package profile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
	"sync"
)

// readCosts reads negative logarithms as probabilities, and returns the text after them.
func readCosts(dst []float64, text []byte) (rest []byte, err error) {
	sum, powers := 0.0, costPowers()
	for bytes.HasPrefix(text, []byte("   ")) {
		text = text[1:]
	}
	for i := range dst {
		if coarse, fine, ok := usualCost(text); ok {
			dst[i], text = powers.coarse[coarse]*powers.fine[fine], text[costWidth:]
		} else {
			var field []byte
			if field, text = cutField(text); len(field) == 0 {
				return nil, fmt.Errorf("expected %d numbers, found %d", len(dst), i)
			}
			if dst[i], err = parseCost(string(field)); err != nil {
				return nil, err
			}
		}
		sum += dst[i]
	}
	// The three states of a node each have transitions that sum to one.
	if sum > 3.05 || sum > 1.05 && len(dst) != len(Node{}.Transitions) {
		return nil, errors.New("these probabilities add up to more than 1")
	}
	return text, nil
}

func parseCost(field string) (probability float64, err error) {
	if field == "*" {
		return 0, nil
	}
	cost, err := strconv.ParseFloat(field, 64)
	if err != nil || !(cost >= -1e-4) {
		return 0, fmt.Errorf("%q is not the negative logarithm of a probability", field)
	}
	return math.Exp(-cost), nil
}

const costWidth = len("  1.23456")

// usualCost gives 123 and 456 for "  1.23456". Nearly every number has that form,
// and reading them is most of the time of a short scan.
func usualCost(text []byte) (coarse, fine uint64, ok bool) {
	if len(text) < costWidth || text[0] != ' ' || len(text) > costWidth && text[costWidth] != ' ' {
		return 0, 0, false
	}
	// Each byte becomes its digit, and is too large if it is anything else. The blank and the point must become 0.
	x := binary.LittleEndian.Uint64(text[1:]) ^ 0x30303030302e3020
	digit := func(place int) uint64 { return x >> (8 * place) & 0xf }
	return 100*digit(1) + 10*digit(3) + digit(4), 100*digit(5) + 10*digit(6) + digit(7), (x|(x+0x76767676767f767f))&0x8080808080808080 == 0
}

type powerTable struct{ coarse, fine [1000]float64 }

var costPowers = sync.OnceValue(func() *powerTable {
	t := new(powerTable)
	for i := range t.coarse {
		t.coarse[i], t.fine[i] = math.Exp(-float64(i)/1e2), math.Exp(-float64(i)/1e5)
	}
	return t
})
