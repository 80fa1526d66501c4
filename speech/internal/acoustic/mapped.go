package acoustic

import "github.com/gohmm/hmm/internal/kernel"

// Mapped returns features as a model from [Model.Adapt] sees them, for other scorers to take.
func (m *Model) Mapped(features []float64) []float64 {
	w, mapped := workspaces.Get().(*workspace), make([]float64, len(features))
	defer workspaces.Put(w)
	for at := 0; at < len(features); at += Block * dimensions {
		frames := min(Block, (len(features)-at)/dimensions)
		m.loadBlock(w, features[at:], frames)
		w.count(frames, -1)
		kernel.Scatter(mapped[at:], dimensions, w.rows, kernel.Matrix(w.batch.Values))
	}
	return mapped
}
