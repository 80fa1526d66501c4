package hmm

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"slices"

	"github.com/gohmm/hmm/internal/pack"
)

// ErrOtherModel says that a filter belongs to a model with other parameters or names.
var ErrOtherModel = errors.New("the filter belongs to another model")

var filterFormat = pack.Format{Kind: "serve", Version: 1}

// Keeper saves and resumes the filters of one model. Making one takes as long as [Model.Save], so
// use it for all of them. Goroutines may share it.
type Keeper struct {
	model       *Model
	fingerprint [sha256.Size]byte
}

// NewKeeper returns a Keeper for the model's filters.
func (m *Model) NewKeeper() (*Keeper, error) {
	fingerprint, err := m.fingerprint()
	if err != nil {
		return nil, err
	}
	return &Keeper{m, fingerprint}, nil
}

// Save gives all that a filter knows, with a version and a checksum. Its size does not grow with the steps.
func (k *Keeper) Save(f *Filter) ([]byte, error) {
	if f.model != k.model {
		return nil, ErrOtherModel
	}
	file := filterFormat.NewWriter()
	pack.Put(file, "model", k.fingerprint[:])
	pack.Put(file, "steps", []int64{int64(f.steps), int64(f.blanks)})
	pack.Put(file, "stream", f.stream.Snapshot())
	pack.Put(file, "rows", slices.Concat(f.past, f.previous))
	if k.model.ownInput.Lags > 0 {
		f.gap.save(file)
	}
	var saved bytes.Buffer
	_, err := file.WriteTo(&saved)
	return saved.Bytes(), err
}

// Resume returns a filter that goes on exactly as the saved one would have. The model may have been
// saved and loaded in between; if it has changed, the error is [ErrOtherModel].
func (k *Keeper) Resume(saved []byte) (*Filter, error) {
	file, err := filterFormat.Open(saved)
	if err != nil {
		return nil, err
	}
	fingerprint, steps := pack.Get[byte](file, "model"), pack.Get[int64](file, "steps")
	stream, rows := pack.Get[float64](file, "stream"), pack.Get[float64](file, "rows")
	if err := file.Err(); err != nil {
		return nil, err
	}
	if !bytes.Equal(fingerprint, k.fingerprint[:]) {
		return nil, ErrOtherModel
	}
	f := k.model.NewFilter()
	if len(steps) != 2 || len(rows) != len(f.past)+len(f.previous) || !f.stream.Restore(stream) {
		return nil, pack.Damaged("the filter does not fit its model")
	}
	if k.model.ownInput.Lags > 0 && !f.gap.restore(file, k.model) {
		return nil, pack.Damaged("the filter's latest rows do not fit its model")
	}
	f.steps, f.blanks = int(steps[0]), int(steps[1])
	copy(f.previous, rows[copy(f.past, rows):])
	return f, nil
}
