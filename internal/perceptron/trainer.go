package perceptron

// Trainer learns Weights by the averaged perceptron (Collins, 2002). A feature takes no memory
// until its first update.
type Trainer struct {
	Weights           // as they are now
	late    []float32 // for each weight, the sum of its changes, each times when it was made
	now     int
	rows    []int // of the update at hand
}

// NewTrainer starts with no features. An update changes a weight by step.
func NewTrainer(classes int, step float64) *Trainer {
	return &Trainer{Weights: Weights{classes: classes, unit: step}}
}

// Tick marks the end of an example. The average is over ticks.
func (t *Trainer) Tick() { t.now++ }

// Update moves the weights of features towards the good class and away from the bad one.
// Either may be -1, for none.
func (t *Trainer) Update(features []uint64, good, bad int) {
	t.rows = t.rows[:0]
	for _, feature := range features {
		t.rows = append(t.rows, t.index.Add(feature))
	}
	t.grow()
	more := t.index.count*t.classes - len(t.late)
	t.late = roomy(t.late, more)[:len(t.late)+more]
	t.shift(good, 1)
	t.shift(bad, -1)
}

// shift changes the weight of a class in each of the rows.
func (t *Trainer) shift(class, by int) {
	if class < 0 {
		return
	}
	stride, change := t.stride(), uint64(by)<<(class%perWord*laneBits)
	for _, row := range t.rows {
		if words := t.words[row*stride:]; by*weightOf(words, class) < limit {
			words[class/perWord] += change
			t.late[row*t.classes+class] += float32(by * t.now)
		}
	}
}

func weightOf(words []uint64, class int) int {
	return int(uint16(words[class/perWord]>>(class%perWord*laneBits))) - zero
}

// Average ends training. It gives the mean of the weights over all ticks, without the features
// whose weights are all below least.
func (t *Trainer) Average(least float32) *Weights {
	for row := range t.index.count {
		words, means := t.words[row*t.stride():], t.late[row*t.classes:][:t.classes]
		for class, late := range means {
			means[class] = (float32(weightOf(words, class)) - late/float32(max(t.now, 1))) * float32(t.unit)
		}
	}
	return Round(&t.index, t.late, t.classes, least)
}
