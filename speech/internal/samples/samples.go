// Package samples gives tests sound: public recordings, and words in an invented voice.
package samples

import (
	"archive/tar"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/internal/testenv"
	"github.com/gohmm/hmm/internal/textfile"
)

// A Clip is a file of an archive.
type Clip struct {
	Name string
	audio.Sound
}

// Archive reads the sounds of a .tar.gz file under the shared data/signal, in order of their names.
// It skips a short test.
func Archive(t *testing.T, name string) (clips []Clip) {
	t.Helper()
	if testing.Short() {
		t.Skip("skipped: it takes seconds")
	}
	file, err := os.Open(testenv.Shared(t, "data/signal/"+name))
	Check(t, err)
	defer func() { Check(t, file.Close()) }()
	unzipped, err := textfile.Open(file, "")
	Check(t, err)
	archive := tar.NewReader(unzipped)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return slices.SortedFunc(slices.Values(clips), func(a, b Clip) int { return strings.Compare(a.Name, b.Name) })
		}
		if Check(t, err); path.Ext(header.Name) == ".wav" {
			r, err := audio.NewReader(archive)
			Check(t, err)
			sound, err := r.ReadAll(0)
			Check(t, err)
			clips = append(clips, Clip{path.Clean(header.Name), sound})
		}
	}
}

// Check ends a test at an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Letter is how long each character takes in Say, in seconds.
const Letter = 0.1

// Say whistles a text. Each letter from a to h is a pair of tones, a little different for each seed,
// and any other character is a pause.
func Say(text string, seed int) audio.Sound {
	const rate = audio.FeatureRate
	rng, sound := rand.New(rand.NewPCG(uint64(seed), 0)), audio.Sound{Rate: rate}
	pitch, volume := 0.97+0.06*rng.Float64(), 0.05+0.2*rng.Float64()
	for _, letter := range text {
		k := float64(letter - 'a')
		low, high := pitch*(300+130*k), pitch*(1600+200*math.Mod(3*k, 8))
		for i := range int(Letter * rate) {
			x := 0.01 * rng.NormFloat64()
			if turn := 2 * math.Pi * float64(i) / rate; k >= 0 && k < 8 {
				x += math.Sin(low*turn) + math.Sin(high*turn)
			}
			sound.Samples = append(sound.Samples, float32(volume*x))
		}
	}
	return sound
}
