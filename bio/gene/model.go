// Package gene finds the protein-coding genes of bacteria and archaea.
//
// The model is a generalised hidden Markov model: a genome is a chain of genes, on either strand,
// and of the gaps or overlaps between them. [Train] learns it from the bare genome, and
// [Model.Find] reports the genes that are more likely there than not.
package gene

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/gohmm/hmm/internal/pack"
)

// A Model knows the genes of one species. It never changes, so goroutines can share it.
type Model struct {
	code    Code
	coding  codingModel
	start   startModel
	spacing spacingModel
}

// Code is the model's genetic code.
func (m *Model) Code() Code { return m.code }

// Describe sums the model up for a person.
func (m *Model) Describe() string {
	var text strings.Builder
	fmt.Fprintf(&text, "A gene model for genetic code %d, for \"hmm gene find --model\".\n\n", m.code)
	fmt.Fprintf(&text, "Genes have %.0f codons on average, and there is one in every %.0f bases.\n", 2*m.coding.Scale, 0.5/m.spacing.Rate)
	shares := m.coding.Shares
	for k, share := range shares {
		shares[k] = float32(100 * math.Exp(float64(share)))
	}
	fmt.Fprintf(&text, "Their classes of codon usage hold %.0f%%, %.0f%% and %.0f%% of them.\n", shares[0], shares[1], shares[2])
	fmt.Fprintf(&text, "%.0f%% have a ribosome site or a promoter just before their start.\n", 100*(1-m.start.NoSite))
	return text.String()
}

var format = pack.Format{Kind: "gene", Version: 1}

// Save writes the model, with a version and a checksum.
func (m *Model) Save(to io.Writer) error {
	w := format.NewWriter()
	pack.Put(w, "code", []int32{int32(m.code)})
	pack.Put(w, "coding", []codingModel{m.coding})
	pack.Put(w, "start", []startModel{m.start})
	pack.Put(w, "spacing", []spacingModel{m.spacing})
	_, err := w.WriteTo(to)
	return err
}

// Load reads what [Model.Save] wrote.
func Load(r io.Reader) (*Model, error) {
	file, err := format.Read(r)
	if err != nil {
		return nil, err
	}
	code, coding := pack.Get[int32](file, "code"), pack.Get[codingModel](file, "coding")
	start, spacing := pack.Get[startModel](file, "start"), pack.Get[spacingModel](file, "spacing")
	if err := file.Err(); err != nil {
		return nil, err
	}
	if len(code) != 1 || len(coding) != 1 || len(start) != 1 || len(spacing) != 1 || Code(code[0]).check() != nil {
		return nil, pack.Damaged("its tables are not those of a gene model")
	}
	return &Model{code: Code(code[0]), coding: coding[0], start: start[0], spacing: spacing[0]}, nil
}
