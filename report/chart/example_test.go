package chart_test

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"log"

	"github.com/gohmm/hmm/report/chart"
)

func Example() {
	flow := chart.Line{X: []float64{1897, 1898, 1899, 1900}, Y: []float64{1030, 1100, 774, 840}, Colour: color.NRGBA{B: 0xb2, A: 0xff}, Width: 2}
	figure := chart.Figure{
		Title: "The Nile", Width: 400, X: chart.Axis{Label: "year", Whole: true},
		Panels: []chart.Panel{{Y: chart.Axis{Label: "volume"}, Height: 150, Marks: []chart.Mark{flow}}},
	}
	var file bytes.Buffer
	if err := figure.PNG(&file); err != nil { // or figure.SVG
		log.Fatal(err)
	}
	size, err := png.DecodeConfig(&file)
	fmt.Println(size.Width, err)
	// Output: 800 <nil>
}
