package chart

import (
	"bytes"
	"encoding/xml"
	"image/color"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestTicks(t *testing.T) {
	at := func(text string) float64 {
		date, err := time.Parse(time.DateTime, text)
		if err != nil {
			t.Fatal(err)
		}
		return float64(date.Unix())
	}
	dates := Axis{Dates: true}
	for _, c := range []struct {
		axis Axis
		span
		want string
	}{
		{Axis{}, span{0, 1}, "0.0 0.2 0.4 0.6 0.8 1.0"},
		{Axis{}, span{-11, 12}, "-10 -5 0 5 10"},
		{Axis{Whole: true}, span{0.5, 3.5}, "1 2 3"},
		{Axis{}, span{1e9, 1e9 + 2}, "1000000000.0 1000000000.5 1000000001.0 1000000001.5 1000000002.0"},
		{Axis{}, span{0, 2.1e-9}, "0 5e-10 1e-09 1.5e-09 2e-09"},
		{Axis{}, span{0, 2.1e100}, "0 5e+99 1e+100 1.5e+100 2e+100"},
		{dates, span{at("1999-01-04 00:00:00"), at("2018-12-31 00:00:00")}, "2000 2005 2010 2015"},
		{dates, span{at("2013-12-02 00:00:00"), at("2014-03-19 00:00:00")}, "2014-01 2014-02 2014-03"},
		{dates, span{at("2014-02-03 15:00:00"), at("2014-02-04 13:00:00")}, "18:00 2014-02-04 06:00 12:00"},
	} {
		var names []string
		for _, tick := range c.axis.ticks(c.span, 5) {
			names = append(names, tick.Name)
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%v gives %s, want %s", c.span, got, c.want)
		}
	}
}

func TestPNGHasMarksWhereTheAxesSay(t *testing.T) {
	red, blue := color.NRGBA{R: 0xff, A: 0xff}, color.NRGBA{B: 0xff, A: 0xff}
	f := Figure{Width: 200, Panels: []Panel{{Height: 100, Marks: []Mark{
		Boxes{Boxes: []Box{{Left: 0, Right: 4, Low: math.Inf(-1), High: 10}}, Colour: blue},
		Line{X: []float64{0, 6, 3, 6, 7, 10}, Y: []float64{0, 6, 3, 6, math.NaN(), 10}, Colour: red, Width: 3}, // it doubles back
	}}}}
	var file bytes.Buffer
	if err := f.PNG(&file); err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	for place, want := range map[point]color.NRGBA{{1, 7}: blue, {4.5, 4.5}: red, {6, 6}: red, {8.5, 8.5}: white, {10, 10}: red, {7, 1}: white} {
		p := f.layout().frames[0].at(place.x, place.y)
		if got := color.NRGBAModel.Convert(picture.At(int(p.x*density), int(p.y*density))); got != want {
			t.Errorf("at %v there is %v, want %v", place, got, want)
		}
	}
}

func TestSVGKeepsTextAndSurvivesAnyNumbers(t *testing.T) {
	const name = `<a>&"`
	for _, values := range [][]float64{nil, {math.NaN()}, {5}, {0, 0}, {-1e150, 1e150}, {1, 1 + 1e-15}, {0, 5e-324}, {1, math.Inf(1)}} {
		f := Figure{
			Title: name, Width: 300, X: Axis{Label: name + "\x00"}, Legend: []Key{{Name: name}},
			Panels: []Panel{{Y: Axis{Label: name}, Height: 50, Marks: []Mark{Line{X: values, Y: values}, Dots{X: values, Y: values}}}},
		}
		var file bytes.Buffer
		var parsed struct {
			Texts []string `xml:"text"`
		}
		if err := f.SVG(&file); err != nil {
			t.Fatal(err)
		}
		err := xml.Unmarshal(file.Bytes(), &parsed)
		if err != nil || !slices.Equal(parsed.Texts[:3], []string{name, name, name}) || strings.Contains(file.String(), "NaN") {
			t.Errorf("%v gives error %v and\n%s", values, err, &file)
		}
	}
}
