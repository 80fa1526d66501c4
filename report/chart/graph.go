package chart

import (
	"io"
	"math"
)

// A Graph is a few nodes on a circle, and arrows between them.
type Graph struct {
	Title  string
	Nodes  []Node
	Arrows []Arrow
}

// A Node is a disc, with its name and a note beside it.
type Node struct {
	Key
	Note string
	Size float64 // from 0 to 1
}

// An Arrow has the colour of the node that it leaves.
type Arrow struct {
	From, To int
	Label    string
	Size     float64 // from 0 to 1
}

const graphWidth, graphHeight, graphRadius = 440, 370, 122

// SVG writes the graph as [Figure.SVG] does a figure.
func (g Graph) SVG(w io.Writer) error {
	height := float64(graphHeight)
	if len(g.Nodes) <= 2 { // they lie side by side
		height = 150
	}
	return writeSVG(w, g.Title, graphWidth, height, func(c canvas) { g.draw(c, point{graphWidth / 2, height / 2}) })
}

func (g Graph) draw(c canvas, centre point) {
	places, radii := make([]point, len(g.Nodes)), make([]float64, len(g.Nodes))
	for i, node := range g.Nodes {
		sin, cos := math.Sincos(math.Pi * (1 + 2*float64(i)/float64(len(g.Nodes))))
		away := func(by float64) point { return point{centre.x + by*cos, centre.y + by*sin} }
		places[i], radii[i] = away(graphRadius), 8+14*math.Sqrt(node.Size)
		c.stroke([][]point{{places[i]}}, node.Colour, 2*radii[i])

		at, a := away(graphRadius+radii[i]+gap+14*math.Abs(sin)), middle
		room := 80.0
		if math.Abs(cos) > 0.4 {
			a, room = anchor(0.5-math.Copysign(0.5, cos)), centre.x-math.Abs(at.x-centre.x)
		}
		c.text(clipped(node.Name, room, textSize), point{at.x, at.y - 7}, a, textSize)
		c.text(node.Note, point{at.x, at.y + 7}, a, textSize-2)
	}
	labels := make([]point, len(g.Arrows))
	for i, a := range g.Arrows {
		path := arc(places[a.From], places[a.To], radii[a.From]+2, radii[a.To]+12)
		colour, width := g.Nodes[a.From].Colour, 1+3*a.Size
		c.stroke([][]point{path}, colour, width)
		c.fill([][]point{arrowHead(path[len(path)-2], path[len(path)-1], 2.5+width)}, colour)
		labels[i] = path[len(path)*2/5]
	}
	for i, at := range labels { // above all the arrows
		if label := g.Arrows[i].Label; label != "" {
			half := textWidth(label)/2 - gap
			c.stroke([][]point{{{at.x - half, at.y}, {at.x + half, at.y}}}, white, textSize+1)
			c.text(label, at, middle, textSize-1)
		}
	}
}

// arc bends to its left, so that the way back does not cover it. It keeps clear of its ends.
func arc(from, to point, clearFrom, clearTo float64) (path []point) {
	const points, bend = 16, 0.5
	dx, dy := to.x-from.x, to.y-from.y
	first, last := clearFrom/math.Hypot(dx, dy), 1-clearTo/math.Hypot(dx, dy)
	for i := range points {
		t := first + (last-first)*float64(i)/(points-1)
		aside := bend * t * (1 - t)
		path = append(path, point{from.x + t*dx + aside*dy, from.y + t*dy - aside*dx})
	}
	return path
}

// arrowHead continues the line from one point through another.
func arrowHead(from, base point, half float64) []point {
	const length = 10
	sin, cos := math.Sincos(math.Atan2(base.y-from.y, base.x-from.x))
	return []point{{base.x + length*cos, base.y + length*sin}, {base.x - half*sin, base.y + half*cos}, {base.x + half*sin, base.y - half*cos}}
}
