package tag

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/perceptron"
	"github.com/gohmm/hmm/internal/trellis"
)

// bags is the evidence for intents: the words of each utterance, and one for the speaker's side.
type bags [][]uint64

func newBags(c *Corpus, speakers bool) bags {
	b := make(bags, len(c.Tokens))
	for i, t := range newTurns(c, speakers) {
		if b[i] = t.words; speakers {
			b[i] = append(b[i], both(bit(t.responder), 0))
		}
	}
	return b
}

func (b bags) features(f features, i int) features { return append(f[:0], b[i]...) }

func (b bags) situation(int) int { return 0 }

// numberedBags is utterances as the numbers of their words, without those that occur only once.
type numberedBags struct {
	index   perceptron.Index
	words   [][]int32
	ends    []int
	intents int
}

func numberWords(b bags, ends []int, intents int) *numberedBags {
	counts := map[uint64]int{}
	for _, words := range b {
		for _, word := range words {
			counts[word]++
		}
	}
	text := &numberedBags{words: make([][]int32, len(b)), ends: ends, intents: intents}
	for i, words := range b {
		for _, word := range words {
			if counts[word] > 1 {
				text.words[i] = append(text.words[i], int32(text.index.Add(word)))
			}
		}
	}
	return text
}

// count takes each utterance to have a certain intent.
func (text *numberedBags) count(intentOf func(utterance int) int) *trellis.Counts {
	n := text.intents
	counts := &trellis.Counts{Start: make([]float64, n), Edges: make([]float64, n*n), Emission: make([]float64, text.index.Len()*n)}
	from := 0
	for _, end := range text.ends {
		moves := counts.Start
		for i := from; i < end; i++ {
			intent := intentOf(i)
			moves[intent]++
			moves = counts.Edges[intent*n:]
			for _, word := range text.words[i] {
				counts.Emission[int(word)*n+intent]++
			}
		}
		from = end
	}
	return counts
}

// intentModel is one start of the search. It is its own source of scores, for one goroutine.
type intentModel struct {
	*numberedBags
	chain   linear    // without weights
	emitted []float64 // words × intents, in logarithms
	uses    []float64 // of each intent
	logLik  float64
	settled bool
	column  []float64
}

func (text *numberedBags) newModel(counts *trellis.Counts) *intentModel {
	n := text.intents
	m := &intentModel{numberedBags: text, chain: linear{tags: n, situations: 1}, logLik: math.Inf(-1), column: make([]float64, n)}
	m.chain.moves = make([]float64, (n+1)*(n+1))
	m.update(counts)
	return m
}

func (m *intentModel) climb(ctx context.Context, iterations int) {
	const tolerance = 1e-6
	for ; iterations > 0 && !m.settled; iterations-- {
		counts, logLiks, err := trellis.Job{Chain: m.chain.chain, Source: trellis.Compute(m), Ends: m.ends}.Count(ctx, len(m.emitted))
		if err != nil {
			return // the context ended
		}
		total := nums.Sum(logLiks)
		m.settled, m.logLik = math.Abs(total-m.logLik) < -tolerance*total, total
		m.update(counts)
	}
}

func (m *intentModel) update(counts *trellis.Counts) {
	const pseudocount = 0.1
	n := m.intents
	m.uses = slices.Clone(counts.Start)
	for from := range n + 1 {
		row := counts.Start
		if from < n {
			row = counts.Edges[from*n:][:n]
			add(m.uses, row)
		}
		total := nums.Sum(row) + float64(n)*pseudocount
		for to, count := range row {
			m.chain.moves[from*(n+1)+to] = math.Log((count + pseudocount) / total)
		}
	}
	m.chain.link()

	m.emitted = counts.Emission
	totals := make([]float64, n)
	for row := range slices.Chunk(m.emitted, n) {
		for intent := range row {
			row[intent] += pseudocount
			totals[intent] += row[intent]
		}
	}
	for row := range slices.Chunk(m.emitted, n) {
		for intent, count := range row {
			row[intent] = math.Log(count / totals[intent])
		}
	}
}

func (m *intentModel) NewScorer() trellis.Scorer { return m }

func (m *intentModel) Score(dst kernel.Matrix, w *trellis.Window) {
	for cell, row := range w.Rows() {
		clear(m.column)
		for _, word := range m.words[row] {
			add(m.column, m.emitted[int(word)*len(m.column):][:len(m.column)])
		}
		for intent, score := range m.column {
			dst.Values[intent*dst.Stride+cell] = score
		}
	}
}

func (m *intentModel) Learn(sums []float64, w *trellis.Window, weights kernel.Matrix) {
	for cell, row := range w.Rows() {
		for intent := range m.column {
			m.column[intent] = weights.Values[intent*weights.Stride+cell]
		}
		for _, word := range m.words[row] {
			add(sums[int(word)*len(m.column):][:len(m.column)], m.column)
		}
	}
}

func (*intentModel) Close() {}

func (m *intentModel) commonestFirst() []int {
	order := make([]int, m.intents)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(m.uses[b], m.uses[a]) })
	return order
}

// linear gives the model in the form that tags, with the commonest intent first.
func (m *intentModel) linear() *linear {
	n := m.intents
	order := append(m.commonestFirst(), n)
	l := &linear{tags: n, situations: 1}
	for _, from := range order {
		for _, to := range order {
			l.moves = append(l.moves, m.chain.moves[from*(n+1)+to])
		}
	}
	var rows []float32
	for row := range slices.Chunk(m.emitted, n) {
		middle := (slices.Max(row) + slices.Min(row)) / 2 // only differences matter, and small numbers round better
		for _, intent := range order[:n] {
			rows = append(rows, float32(row[intent]-middle))
		}
	}
	l.weights = perceptron.Round(&m.index, rows, n, 0)
	l.link()
	return l
}

// add is for rows so short that calling a kernel would cost more than the sum.
func add(to, row []float64) {
	for i, x := range row[:len(to)] {
		to[i] += x
	}
}
