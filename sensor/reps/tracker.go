package reps

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"
	"strconv"
)

// mostPeople in a frame bounds the pairs that are compared.
const mostPeople = 500

// A pose is one person in one frame. Without a tracker, people have no id, or all have the same.
type pose struct {
	id    string
	cells []string // x, y and the confidence of each point
}

// extent gives the middle of the points that were seen, and their spread around it, or NaN.
func (p pose) extent() (middle complex128, size float64) {
	var sum complex128
	var squares, count float64
	for point := range slices.Chunk(p.cells, 3) {
		x, errX := strconv.ParseFloat(point[0], 64)
		y, errY := strconv.ParseFloat(point[1], 64)
		confidence, err := strconv.ParseFloat(point[2], 64)
		if errX == nil && errY == nil && (x != 0 || y != 0) && (err != nil || confidence >= leastConfidence) {
			sum, squares, count = sum+complex(x, y), squares+x*x+y*y, count+1
		}
	}
	middle = sum / complex(count, 0)
	return middle, math.Sqrt(max(squares/count-real(middle*cmplx.Conj(middle)), 0))
}

// A tracker follows the people who share an id. Estimators list people by their score, so the order
// changes from frame to frame.
type tracker struct {
	tracks map[string][]track
	frames float64
}

type track struct {
	place  complex128 // the latest
	frames float64    // in which it was seen
}

// name says who each pose of a frame is, by pairing the nearest first.
func (t *tracker) name(poses []pose) []string {
	t.frames++
	type pair struct {
		pose, track int
		distance    float64
	}
	var pairs []pair
	places := make([]complex128, len(poses))
	for i, p := range poses {
		var size float64
		places[i], size = p.extent()
		for k, last := range t.tracks[p.id] {
			// A track that is seldom seen may be a false detection, and must not take over a person.
			distance := cmplx.Abs(places[i]-last.place) + size*(1-last.frames/t.frames)
			if math.IsNaN(distance) {
				distance = math.Inf(1)
			}
			pairs = append(pairs, pair{i, k, distance})
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(a.distance, b.distance) })
	names, taken := make([]string, len(poses)), map[string]bool{}
	for _, p := range pairs {
		id := poses[p.pose].id
		if name := trackName(id, p.track); names[p.pose] == "" && !taken[name] {
			if names[p.pose], taken[name] = name, true; !cmplx.IsNaN(places[p.pose]) {
				t.tracks[id][p.track] = track{places[p.pose], t.tracks[id][p.track].frames + 1}
			}
		}
	}
	for i, p := range poses {
		if names[i] == "" {
			names[i] = trackName(p.id, len(t.tracks[p.id]))
			t.tracks[p.id] = append(t.tracks[p.id], track{places[i], 1})
		}
	}
	return names
}

func trackName(id string, track int) string {
	switch {
	case id == "":
		return strconv.Itoa(track + 1)
	case track == 0:
		return id
	}
	return id + "/" + strconv.Itoa(track+1)
}
