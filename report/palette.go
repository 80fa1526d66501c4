package report

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"strconv"

	"github.com/gohmm/hmm/report/chart"
)

// palette begins with the colours of Okabe and Ito, and goes on with four of Paul Tol's muted set.
// Both were made for readers who are colour-blind.
var palette = [...]color.NRGBA{
	{0x00, 0x72, 0xb2, 0xff}, {0xe6, 0x9f, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
	{0x56, 0xb4, 0xe9, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x00, 0x00, 0xff}, {0xf0, 0xe4, 0x42, 0xff},
	{0x33, 0x22, 0x88, 0xff}, {0x88, 0x22, 0x55, 0xff}, {0x99, 0x99, 0x33, 0xff}, {0x44, 0xaa, 0x99, 0xff},
}

var (
	blue, orange, vermilion = palette[0], palette[1], palette[5]
	dark, grey              = color.NRGBA{0x33, 0x38, 0x3f, 0xff}, color.NRGBA{0xa0, 0xa6, 0xad, 0xff}
)

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(opacity * 0xff)
	return c
}

// A colouring gives each state a shade, which is an index into keys. If the palette is too small,
// the rarest states share a last, grey one.
type colouring struct {
	shadeOf []uint8 // by state
	states  []int   // by shade, but for the shared one
	keys    []chart.Key
}

// newColouring takes a name and a weight for each state.
func newColouring(names []string, weights []float64) colouring {
	c := colouring{shadeOf: slices.Repeat([]uint8{uint8(len(palette))}, len(names)), states: heaviest(weights, len(palette))}
	slices.Sort(c.states)
	for shade, state := range c.states {
		c.shadeOf[state], c.keys = uint8(shade), append(c.keys, chart.Key{Name: names[state], Colour: palette[shade]})
	}
	if others := len(names) - len(c.states); others > 0 {
		c.keys = append(c.keys, chart.Key{Name: fmt.Sprintf("%d more", others), Colour: grey})
	}
	return c
}

// colourPath colours states by how much of a path they take, and gives the shade of each row.
func colourPath(names []string, path []int32) (colouring, []uint8) {
	rows := make([]float64, len(names))
	for _, state := range path {
		rows[state]++
	}
	c, shades := newColouring(stateLabels(names), rows), make([]uint8, len(path))
	for row, state := range path {
		shades[row] = c.shadeOf[state]
	}
	return c, shades
}

// heaviest gives the places of the largest weights, largest first.
func heaviest(weights []float64, most int) []int {
	order := make([]int, len(weights))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(weights[j], weights[i]) })
	return order[:min(len(order), most)]
}

// stateLabels writes "state 0" for a state that has only its number.
func stateLabels(names []string) []string {
	labels := slices.Clone(names)
	for state, name := range names {
		if name == strconv.Itoa(state) {
			labels[state] = "state " + name
		}
	}
	return labels
}
