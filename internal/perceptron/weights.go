// Package perceptron scores classes by summing a weight for each of some hashed features, and
// learns the weights with an averaged perceptron.
package perceptron

import (
	"math"

	"github.com/gohmm/hmm/internal/pack"
)

// A word holds the weights of four classes, each a whole number within ±limit, stored plus zero.
// So one addition serves four classes, and a batch of words cannot carry from one to the next.
const (
	perWord  = 4
	laneBits = 16
	zero     = 1024
	limit    = zero - 1
	batch    = 1 << laneBits / (2 * zero)
	allZero  = zero * 0x0001_0001_0001_0001
)

// Weights has a row for each feature, with a weight for each class.
type Weights struct {
	index   Index
	classes int
	unit    float64 // what a stored 1 stands for
	words   []uint64
}

func (w *Weights) stride() int { return (w.classes + perWord - 1) / perWord }

// Round stores the rows of the features in an index, to a thousandth of the largest weight.
// It leaves out rows with no weight as large as least.
func Round(index *Index, rows []float32, classes int, least float32) *Weights {
	w := &Weights{classes: classes, unit: float64(max(largest(rows), 1e-9)) / limit}
	// In the order of their numbers, rows are read in turn, and the commonest stay together.
	features := make([]uint64, index.count)
	for _, slot := range index.slots {
		if slot != 0 {
			features[slot&numberMask-1] = slot
		}
	}
	w.words = make([]uint64, 0, index.count*w.stride())
	scale := 1 / w.unit
	for number, feature := range features {
		if row := rows[number*classes:][:classes]; largest(row) >= least {
			first := w.index.Add(feature) * w.stride()
			w.grow()
			words := w.words[first:]
			for class, weight := range row {
				words[class/perWord] += uint64(int64(math.RoundToEven(float64(weight)*scale))) << (class % perWord * laneBits)
			}
		}
	}
	return w
}

func largest(weights []float32) float32 {
	var size uint32 // without their signs, floats are in the order of their bits
	for _, x := range weights {
		size = max(size, math.Float32bits(x)&^(1<<31))
	}
	return math.Float32frombits(size)
}

// roomy makes room for n more by doubling, where append would copy a large slice five times as often.
func roomy[T any](s []T, n int) []T {
	if len(s)+n > cap(s) {
		return append(make([]T, 0, 2*len(s)+n), s...)
	}
	return s
}

// grow gives a row of zeros to each feature that has none.
func (w *Weights) grow() {
	size := w.index.count * w.stride()
	for w.words = roomy(w.words, size-len(w.words)); len(w.words) < size; {
		w.words = append(w.words, allZero)
	}
}

// Sum sets the score of each class to its total over the features. Unknown features weigh 0.
func (w *Weights) Sum(scores []float64, features []uint64) {
	clear(scores)
	if w.index.count == 0 {
		return
	}
	var slots [batch]uint64
	var rows [batch]int
	stride := w.stride()
	for ; len(features) > 0; features = features[min(len(features), batch):] {
		some := features[:min(len(features), batch)]
		// With no branch between them, the waits for memory overlap.
		for i, feature := range some {
			slots[i] = w.index.slots[w.index.home(feature)]
		}
		n := 0
		for i, feature := range some {
			slot := slots[i]
			if min(slot, (slot^feature)>>numberBits) != 0 { // another feature has its place
				slot = *w.index.probe(feature)
			}
			rows[n] = (int(slot&numberMask) - 1) * stride
			n += int((slot&numberMask + numberMask) >> numberBits) // 1 if it was found
		}
		w.addRows(scores, rows[:n])
	}
}

func (w *Weights) addRows(scores []float64, rows []int) {
	offset, unit := zero*len(rows), w.unit
	weigh := func(lane uint64) float64 { return float64(int(uint16(lane))-offset) * unit }
	for column := w.words; len(scores) > 0 && len(rows) > 0; column = column[1:] {
		var sum uint64
		for _, row := range rows {
			sum += column[row]
		}
		if len(scores) < perWord {
			for class := range scores {
				scores[class] += weigh(sum >> (class * laneBits))
			}
			return
		}
		scores[0] += weigh(sum)
		scores[1] += weigh(sum >> laneBits)
		scores[2] += weigh(sum >> (2 * laneBits))
		scores[3] += weigh(sum >> (3 * laneBits))
		scores = scores[perWord:]
	}
}

// Put adds the weights to a file, under a name of at most 18 bytes.
func (w *Weights) Put(file *pack.Writer, name string) {
	pack.Put(file, name+".index", w.index.slots)
	pack.Put(file, name+".unit", []float64{w.unit})
	pack.Put(file, name, w.words)
}

// Get uses in place what Put stored.
func Get(file *pack.File, name string, classes int) (*Weights, error) {
	w := &Weights{classes: classes, words: pack.Get[uint64](file, name)}
	w.index = Index{pack.Get[uint64](file, name+".index"), len(w.words) / w.stride()}
	unit := pack.Get[float64](file, name+".unit")
	if err := file.Err(); err != nil {
		return nil, err
	}
	if len(unit) != 1 || !(unit[0] > 0 && unit[0] < 1e3) || !w.index.sound() {
		return nil, pack.Damaged("its weights do not fit their index")
	}
	w.unit = unit[0]
	return w, nil
}
