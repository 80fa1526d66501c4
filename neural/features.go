package neural

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/cluster"
	"github.com/gohmm/hmm/internal/jsonfile"
	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/valid"
)

// Hidden gives the network's last hidden layer at each row, as data for an ordinary model.
func (m *Model) Hidden(d *hmm.Data, workers int) (*hmm.Data, error) {
	if m.network == nil {
		return nil, errNoNetwork
	}
	if err := checkInput(m.network.Shape, d); err != nil {
		return nil, err
	}
	units := m.network.RunHidden(rowsOf(d), piecesOf(d), workers)
	for i := range units {
		units[i] += 0 // a unit that is shut would print as -0
	}
	return hmm.Numbers(units, m.network.Features(), d.Lengths()...)
}

// A Codebook turns rows of numbers into symbols. It never changes, and goroutines may share it.
type Codebook struct{ centres [][]float64 }

// NewCodebook finds up to so many typical rows of some features, by k-means on a sample.
func NewCodebook(features *hmm.Data, symbols int, seed uint64) (*Codebook, error) {
	const mostSymbols, rowsPerSymbol = 1024, 200
	if symbols < 2 || symbols > mostSymbols {
		return nil, fmt.Errorf("a codebook has from 2 to %d symbols, not %d", mostSymbols, symbols)
	}
	width, rng := features.Columns(), rand.New(rand.NewPCG(seed, 0))
	rows := slices.DeleteFunc(slices.Collect(slices.Chunk(features.Values(), width)), floats.HasNaN)
	if len(rows) == 0 {
		return nil, errors.New("there is no whole row of numbers to make a codebook from")
	}
	rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	rows = rows[:min(len(rows), rowsPerSymbol*symbols)]
	var points kernel.Matrix
	points.Resize(width, kernel.Pad(len(rows)))
	weights := make([]float64, points.Cols)
	for i, row := range rows {
		weights[i] = 1
		for c, x := range row {
			points.Row(c)[i] = x
		}
	}
	labels, book := cluster.KMeans(points, weights, symbols, rng), new(Codebook)
	for symbol := range symbols {
		centre, members := make([]float64, width), 0.0
		for i, row := range rows {
			if labels[i] == symbol {
				floats.Add(centre, row)
				members++
			}
		}
		if members > 0 {
			floats.Scale(1/members, centre)
			book.centres = append(book.centres, centre)
		}
	}
	return book, nil
}

// Symbols is their number.
func (c *Codebook) Symbols() int { return len(c.centres) }

// Quantise gives each row the symbol of the nearest typical one. A row with a missing value is missing.
func (c *Codebook) Quantise(features *hmm.Data) (*hmm.Data, error) {
	if width := len(c.centres[0]); features.Values() == nil || features.Columns() != width {
		return nil, fmt.Errorf("the codebook takes %d columns of numbers, and the features have %d", width, features.Columns())
	}
	halves := make([]float64, len(c.centres))
	for i, centre := range c.centres {
		halves[i] = floats.Dot(centre, centre) / 2
	}
	symbols := make([]int32, 0, features.Rows())
	for row := range slices.Chunk(features.Values(), features.Columns()) {
		nearest, best := hmm.Missing, math.Inf(-1)
		for i, centre := range c.centres {
			if closeness := floats.Dot(row, centre) - halves[i]; closeness > best {
				nearest, best = i, closeness
			}
		}
		symbols = append(symbols, int32(nearest))
	}
	return hmm.Symbols(symbols, features.Lengths()...)
}

var codebookHeader = jsonfile.Header{Kind: "neural features", Format: 1}

type codebookFile struct {
	jsonfile.Header
	Centres [][]float64 `json:"centres"`
}

// Save writes the codebook as JSON.
func (c *Codebook) Save(w io.Writer) error {
	return jsonfile.Save(w, codebookFile{codebookHeader, c.centres})
}

// LoadCodebook reads what Save wrote.
func LoadCodebook(r io.Reader) (*Codebook, error) {
	file, err := jsonfile.Load[codebookFile](r, codebookHeader)
	if err != nil || len(file.Centres) == 0 {
		return nil, cmp.Or(err, errors.New("centres is missing or empty"))
	}
	if err := valid.Table("centres", file.Centres, len(file.Centres), len(file.Centres[0]), valid.Location); err != nil {
		return nil, err
	}
	return &Codebook{file.Centres}, nil
}
