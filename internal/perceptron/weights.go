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
	for _, slot := range index.slots {
		if slot == 0 {
			continue
		}
		if row := rows[int(slot&numberMask-1)*classes:][:classes]; largest(row) >= least {
			words := w.row(slot)
			for class, weight := range row {
				words[class/perWord] += uint64(int64(math.RoundToEven(float64(weight)/w.unit))) << (class % perWord * laneBits)
			}
		}
	}
	return w
}

func largest(weights []float32) (size float32) {
	for _, x := range weights {
		if x > size || -x > size {
			size = max(x, -x)
		}
	}
	return size
}

// row gives a feature's words, making them if need be.
func (w *Weights) row(feature uint64) []uint64 {
	stride := w.stride()
	first := w.index.Add(feature) * stride
	for len(w.words) < first+stride {
		w.words = append(w.words, allZero)
	}
	return w.words[first:][:stride]
}

// Sum sets the score of each class to its total over the features. Unknown features weigh 0.
func (w *Weights) Sum(scores []float64, features []uint64) {
	clear(scores)
	var rows [batch]int
	n, stride := 0, w.stride()
	for _, feature := range features {
		if number := w.index.Find(feature); number >= 0 {
			rows[n] = number * stride
			if n++; n == batch {
				w.addRows(scores, rows[:])
				n = 0
			}
		}
	}
	w.addRows(scores, rows[:n])
}

func (w *Weights) addRows(scores []float64, rows []int) {
	offset := zero * len(rows)
	for first := 0; first < len(scores) && len(rows) > 0; first += perWord {
		sum, column := uint64(0), w.words[first/perWord:]
		for _, row := range rows {
			sum += column[row]
		}
		for class := first; class < min(first+perWord, len(scores)); class++ {
			scores[class] += float64(int(uint16(sum))-offset) * w.unit
			sum >>= laneBits
		}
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
