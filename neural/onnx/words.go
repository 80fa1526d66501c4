package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gohmm/hmm"
)

// passage is as many words of a sentence as the network takes at once.
type passage struct {
	ids    []float64 // between [CLS] and [SEP], with both
	firsts []int     // the first piece of each word
}

// RunWords gives a BERT-style network's output for each word of some sentences: that of the word's
// first piece. Vocabulary is the lines of its vocab.txt. A sentence of more than mostPieces, or 512
// if that is 0, is run in parts.
func (n *Network) RunWords(sentences [][]string, vocabulary []string, mostPieces int) (_ *hmm.Data, err error) {
	defer explain(&err)
	pieces, err := newWordPieces(vocabulary)
	if err := cmp.Or(n.checkForWords(len(vocabulary)), err); err != nil {
		return nil, err
	}
	fixed := max(n.model.InputsShapes[0].Dimensions[1], 0)
	if mostPieces = cmp.Or(fixed, mostPieces, 512); mostPieces < 3 {
		return nil, fmt.Errorf("%d pieces have no room for a word", mostPieces)
	}
	var passages []passage
	var lengths []int
	words := 0
	for _, sentence := range sentences {
		passages, lengths, words = append(passages, pieces.passages(sentence, mostPieces)...), append(lengths, len(sentence)), words+len(sentence)
	}
	if words == 0 {
		return nil, errors.New("there are no words")
	}
	results := make([][]float64, len(passages))
	for _, i := range byLength(len(passages), func(i int) int { return len(passages[i].ids) }) {
		if results[i], err = n.runPassage(passages[i], fixed, mostPieces); err != nil {
			return nil, err
		}
	}
	return outputs(slices.Concat(results...), words, lengths)
}

// checkForWords also compares the vocabulary with its embeddings, since GoMLX would clamp an index that is too high.
func (n *Network) checkForWords(vocabulary int) error {
	names, g := n.model.InputsNames, n.model.Proto.Graph
	for i, name := range names {
		known := slices.Contains([]string{"input_ids", "attention_mask", "token_type_ids"}, name)
		if shape := n.model.InputsShapes[i]; !known || !slices.Contains(names, "input_ids") || shape.Rank() != 2 || shape.Dimensions[0] > 1 {
			return fmt.Errorf("words need a network that takes input_ids, and perhaps attention_mask and token_type_ids, as batch × pieces; this one takes %s", n.describeInputs())
		}
	}
	for _, node := range g.Node {
		if node.OpType != "Gather" || node.Input[1] != "input_ids" {
			continue
		}
		for _, t := range g.Initializer {
			if t.Name == node.Input[0] && int(t.Dims[0]) < vocabulary {
				return fmt.Errorf("the vocabulary has %d pieces, and the network knows %d", vocabulary, t.Dims[0])
			}
		}
	}
	return nil
}

func (w *wordPieces) passages(sentence []string, mostPieces int) (list []passage) {
	for _, word := range sentence {
		ids := w.split(word)
		ids = ids[:min(len(ids), mostPieces-2)]
		if len(list) == 0 || len(list[len(list)-1].ids)+len(ids) >= mostPieces {
			list = append(list, passage{ids: []float64{float64(w.open)}})
		}
		p := &list[len(list)-1]
		p.firsts = append(p.firsts, len(p.ids))
		for _, id := range ids {
			p.ids = append(p.ids, float64(id))
		}
	}
	for i := range list {
		list[i].ids = append(list[i].ids, float64(w.close))
	}
	return list
}

func (n *Network) runPassage(p passage, fixed, mostPieces int) (rows []float64, err error) {
	const bucket = 8
	length := len(p.ids)
	if slices.Contains(n.model.InputsNames, "attention_mask") { // padding then does no harm, and leaves fewer shapes to compile
		length = min((length+bucket-1)/bucket*bucket, mostPieces)
	}
	length = max(length, fixed)
	var inputs [][]float64
	for _, name := range n.model.InputsNames {
		input := make([]float64, length)
		switch name {
		case "input_ids":
			copy(input, p.ids)
		case "attention_mask":
			copy(input, slices.Repeat([]float64{1}, len(p.ids)))
		}
		inputs = append(inputs, input)
	}
	values, width, err := n.call(inputs, []int{1, length}, length)
	for _, first := range p.firsts {
		rows = append(rows, values[first*width:][:width]...)
	}
	return rows, err
}
