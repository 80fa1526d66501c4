package seg

import (
	_ "embed" // the default model
	"io"
	"sync"

	"github.com/gohmm/hmm/text/seg/internal/crf"
	"github.com/gohmm/hmm/text/seg/internal/lexicon"
)

// Model is what a [Segmenter] knows of a language. It never changes, and goroutines may share it.
type Model struct {
	lexicon  *lexicon.Lexicon
	accurate *crf.Model // nil in a fast model
}

//go:embed default.seg
var defaultFile string

var shipped struct {
	once  sync.Once
	model Model
}

// Default is the model for Chinese, simplified or traditional, that is part of the package. It is
// made from jieba's word frequencies (see NOTICE), and takes no time to load.
func Default() *Model {
	shipped.once.Do(func() {
		f, err := lexicon.Format().Embedded(defaultFile)
		if err == nil {
			shipped.model.lexicon, err = lexicon.Get(f, "")
		}
		if err != nil {
			panic("seg: the default model: " + err.Error())
		}
	})
	return &shipped.model
}

// Load reads a model that Save wrote.
func Load(r io.Reader) (*Model, error) {
	f, err := lexicon.Format().Read(r)
	if err != nil {
		return nil, err
	}
	m := new(Model)
	if m.lexicon, err = lexicon.Get(f, ""); err == nil {
		err = m.lexicon.Check()
	}
	if err == nil && crf.IsIn(f) {
		m.accurate, err = crf.Get(f, m.lexicon.Alphabet)
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

// Save writes the model, in a binary form with a version and a checksum.
func (m *Model) Save(to io.Writer) error {
	w := lexicon.Format().NewWriter()
	m.lexicon.Put(w, "")
	if m.accurate != nil {
		m.accurate.Put(w)
	}
	_, err := w.WriteTo(to)
	return err
}

// Words is the size of the model's dictionary.
func (m *Model) Words() int { return m.lexicon.Words() }

// Accurate tells whether the model is from [TrainAccurate].
func (m *Model) Accurate() bool { return m.accurate != nil }
