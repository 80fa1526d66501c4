package tag

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/gohmm/hmm/internal/testenv"
)

// samples gives a small model of each kind, and the corpus that it learnt.
func samples(t testing.TB) map[*Model]*Corpus {
	words, names, dialogues := slashed(t, "the/D dog/N runs/V", "a/D cat/N sleeps/V"), slashed(t, "Ada/B-PER King/I-PER left/O", "meet/O Ada/B-PER"), simulate(1, 3)
	intents, err := Discover(t.Context(), dialogues, 2, Options{})
	check(t, err)
	return map[*Model]*Corpus{
		train(t, words, Options{}): words, train(t, names, Options{Accurate: true}): names,
		train(t, dialogues, Options{Dialogue: true}): dialogues, intents: dialogues,
	}
}

func TestStoredModels(t *testing.T) {
	for m, c := range samples(t) {
		path := "testdata/" + m.Kind().String() + ".tag"
		stored, err := os.ReadFile(path)
		check(t, err)
		want, err := m.TagAll(c, 1)
		check(t, err)
		for _, file := range [][]byte{saved(t, m), stored} {
			loaded, err := Load(bytes.NewReader(file))
			check(t, err)
			if got, err := loaded.TagAll(c, 1); err != nil || !slices.Equal(got, want) || !bytes.Equal(saved(t, loaded), file) {
				t.Errorf("%v: got %v, %v; want %v and the same file again", m.Kind(), got, err, want)
			}
			_, err = Load(bytes.NewReader(file[:len(file)-1]))
			wantError(t, err, "damaged")
		}
	}
}

func FuzzLoad(f *testing.F) {
	for m := range samples(f) {
		f.Add(saved(f, m))
	}
	f.Fuzz(func(_ *testing.T, file []byte) {
		// With the checksum mended, the checks of the tables alone must prevent a panic.
		if m, err := Load(bytes.NewReader(testenv.Resealed(file))); err == nil {
			m.Tags()
			m.Tag([]string{"the", "Ada", "wombat", "1", "yes"})
		}
	})
}
