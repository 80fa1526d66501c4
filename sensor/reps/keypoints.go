package reps

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// A Keypoint is the columns, counted from 0, of one point of a body. Confidence is -1 if there is
// none. A point is missing if it is at (0, 0), or if its confidence is below 0.2.
type Keypoint struct{ X, Y, Confidence int }

const (
	leastConfidence = 0.2
	cocoPoints      = 17
)

// FindKeypoints recognises columns with names such as left_wrist_x, wristY, x9 and conf9. Without
// such names, 34 or 51 columns are taken for COCO's 17 points: x, y and any confidence, point by point.
func FindKeypoints(names []string, width int) (points []Keypoint) {
	var stems []string
	byStem := map[string]*Keypoint{}
	for k, name := range names {
		stem, part := splitName(name)
		if byStem[stem] == nil {
			stems, byStem[stem] = append(stems, stem), &Keypoint{-1, -1, -1}
		}
		switch p := byStem[stem]; part {
		case "":
		case "x":
			p.X = k
		case "y":
			p.Y = k
		default:
			p.Confidence = k
		}
	}
	for _, stem := range stems {
		if p := byStem[stem]; p.X >= 0 && p.Y >= 0 {
			points = append(points, *p)
		}
	}
	if size := width / cocoPoints; points == nil && (width == 2*cocoPoints || width == 3*cocoPoints) {
		for k := 0; k < width; k += size {
			if points = append(points, Keypoint{k, k + 1, -1}); size == 3 {
				points[k/size].Confidence = k + 2
			}
		}
	}
	return points
}

// splitName takes from a name the word that says which part of a keypoint it is, if there is one.
func splitName(name string) (stem, part string) {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) || unicode.IsDigit(r) != unicode.IsDigit(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	words := strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	parts := []string{"x", "y", "c", "s", "v", "conf", "confidence", "score", "prob", "likelihood", "vis", "visible", "visibility"}
	for i, word := range slices.Backward(words) {
		if slices.Contains(parts, word) {
			return strings.Join(slices.Delete(words, i, i+1), " "), word
		}
	}
	return name, ""
}

// dropDoubtful marks where a point is missing. Its confidence is of no further use.
func (p Keypoint) dropDoubtful(columns [][]float64) {
	xs, ys := columns[p.X], columns[p.Y]
	for t := range xs {
		if xs[t] == 0 && ys[t] == 0 || p.Confidence >= 0 && columns[p.Confidence][t] < leastConfidence {
			xs[t], ys[t] = math.NaN(), math.NaN()
		}
		if p.Confidence >= 0 {
			columns[p.Confidence][t] = math.NaN()
		}
	}
}

// centre measures the points from their middle, so that a moving camera does not shift them.
func centre(columns [][]float64, points []Keypoint) {
	const leastPoints = 5
	var xs, ys [][]float64
	for _, p := range points {
		if columns[p.X] != nil && columns[p.Y] != nil {
			xs, ys = append(xs, columns[p.X]), append(ys, columns[p.Y])
		}
	}
	if len(xs) < leastPoints {
		return
	}
	for _, axis := range [][][]float64{xs, ys} {
		for t := range axis[0] {
			middle := 0.0
			for _, values := range axis {
				middle += values[t] / float64(len(axis))
			}
			for _, values := range axis {
				values[t] -= middle
			}
		}
	}
}
