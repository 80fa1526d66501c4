package neural

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/pack"
	"github.com/gohmm/hmm/internal/valid"
	"github.com/gohmm/hmm/neural/internal/net"
)

var format = pack.Format{Kind: "neural", Version: 1}

// header is the section that says what the others hold.
type header struct {
	Settings      settings
	Shape         *net.Shape
	Means, Scales []float64
}

// Save writes the model in a binary format.
func (m *Model) Save(w io.Writer) error {
	h := header{Settings: m.settings}
	var weights []float32
	if n := m.network; n != nil {
		h.Shape, h.Means, h.Scales = &n.Shape, n.Means, n.Scales
		for _, w := range n.Weights {
			weights = append(weights, float32(w))
		}
	}
	var chain bytes.Buffer
	text, err := json.Marshal(h)
	if err := cmp.Or(err, m.chain.Save(&chain)); err != nil {
		return err
	}
	file := format.NewWriter()
	pack.Put(file, "header", text)
	pack.Put(file, "chain", chain.Bytes())
	pack.Put(file, "weights", weights)
	_, err = file.WriteTo(w)
	return err
}

// Load reads what Save wrote.
func Load(r io.Reader) (*Model, error) {
	file, err := format.Read(r)
	if err != nil {
		return nil, err
	}
	text, chain, weights := pack.Get[byte](file, "header"), pack.Get[byte](file, "chain"), pack.Get[float32](file, "weights")
	if err := file.Err(); err != nil {
		return nil, err
	}
	m, err := assemble(text, chain, weights)
	if err != nil {
		return nil, pack.Damaged(err.Error())
	}
	return m, nil
}

func assemble(text, chain []byte, weights []float32) (m *Model, err error) {
	var h header
	if err := json.Unmarshal(text, &h); err != nil {
		return nil, err
	}
	m = &Model{settings: h.Settings}
	if m.chain, err = hmm.Load(bytes.NewReader(chain)); err != nil {
		return nil, err
	}
	if err := m.check(); err != nil || h.Shape == nil {
		return m, err
	}
	n := &net.Net{Shape: *h.Shape, Means: h.Means, Scales: h.Scales}
	if err := n.Check(); err != nil {
		return nil, err
	}
	for _, w := range weights {
		n.Weights = append(n.Weights, float64(w))
	}
	m.network = net.NewRunner(n)
	return m, cmp.Or(
		valid.Count("states", m.chain.States(), n.Outputs), valid.Count("symbols", len(h.Settings.Symbols), n.Symbols),
		valid.Row("weights", n.Weights, n.Size(), valid.Location),
		valid.Row("means", n.Means, n.Columns, valid.Location), valid.Row("scales", n.Scales, n.Columns, valid.Scale),
	)
}
