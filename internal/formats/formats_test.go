package formats

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gohmm/hmm/internal/pack"
	"github.com/gohmm/hmm/internal/testenv"
	"github.com/gohmm/hmm/internal/textfile"
)

// A sample is a file of a released format. It is never written again: a new version adds one.
type sample struct {
	path string // from the root of the checkout
	use  func(file []byte) (result string, err error)
	want string
}

var samples = []sample{
	{"internal/formats/testdata/durations.json", useModel, "-4.034478"},
	{"internal/formats/testdata/drivers.json", useModel, "-10.852059"},
	{"testdata/ab-ba.stats", useStatistics, "[[0.819884 0.180116] [0.265513 0.734487]]"},
	{"testdata/w.checkpoint", useCheckpoint, "unchanged: true"},
	{"testdata/format1.filter", useFilter, "[0.245533 0.754467]"},
	{"classify/testdata/format1.json", useClassifier, "b a [0.0914 0.9086]"},
	{"sensor/activity/testdata/format1.json", useActivities, "[0 0 0 1 1 1]"},
	{"sensor/health/testdata/format1.json", useWear, "[0.4083 0.5917] 1.6755"},
	{"sensor/anomaly/testdata/model.json", useNormal, "false true 2"},
	{"internal/formats/testdata/watchers.json", useWatchers, "false true 5"},
	{"internal/formats/testdata/watcher.json", useWatcher, "false true 5"},
	{"text/seg/testdata/fast-1.seg.gz", useSegmenter, "[我们 今天 在 学校 学习 中文]"},
	{"text/seg/testdata/accurate-1.seg.gz", useSegmenter, "[我们 今天 在 学校 学习 中文]"},
	{"text/tag/testdata/trigram.tag", useTagger, "[D N V]"},
	{"text/tag/testdata/accurate.tag", useTagger, "[O B-PER O]"},
	{"text/tag/testdata/acts.tag", useTagger, "[greet greet bye]"},
	{"text/tag/testdata/intents.tag", useTagger, "[0 1 0]"},
	{"speech/words/testdata/whistles.hmm", useRecogniser, "fe"},
	{"speech/wake/testdata/head.hmm", useWakeWord, "0 detections"},
	{"bio/gene/testdata/thr.genes.gz", useGeneModel, "[337 2801 3734]"},
	{"neural/testdata/nile.hmm", useNetwork, "[1 1 1 0 0 0]"},
	{"internal/formats/testdata/codebook.json", useCodebook, "[1 1 1 0 0 0]"},
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(path string) []byte {
	file := must(os.ReadFile(filepath.Join("..", "..", path)))
	return must(io.ReadAll(must(textfile.Open(bytes.NewReader(file), ""))))
}

func TestStoredFilesGiveTheirResults(t *testing.T) {
	for _, s := range samples {
		if got, err := s.use(read(s.path)); err != nil || got != s.want {
			t.Errorf("%s: got %q, %v; want %q", s.path, got, err, s.want)
		}
	}
}

func TestANewerFormatIsRefusedByName(t *testing.T) {
	for _, s := range samples {
		file := read(s.path)
		if bytes.HasPrefix(file, []byte(pack.Magic)) {
			binary.LittleEndian.PutUint32(file[len(pack.Magic)+4:], 99)
			file = testenv.Resealed(file)
		} else {
			at := regexp.MustCompile(`"format": ?\d+`).FindIndex(file)
			file = slices.Concat(file[:at[0]], []byte(`"format": 99, "novelty": 1`), file[at[1]:])
		}
		if _, err := s.use(file); !strings.Contains(fmt.Sprint(err), "format 99") {
			t.Errorf("%s: got %v", s.path, err)
		}
	}
}

// A changed file, with its checksum mended, is refused or else works without a panic.
func FuzzChangedFile(f *testing.F) {
	var files [][]byte
	for i, s := range samples {
		files = append(files, read(s.path))
		f.Add(uint8(i), uint32(len(files[i])/2), []byte("9999"))
	}
	f.Fuzz(func(_ *testing.T, which uint8, at uint32, change []byte) {
		i := int(which) % len(files)
		file := slices.Clone(files[i])
		copy(file[at%uint32(len(file)):], change)
		_, _ = samples[i].use(testenv.Resealed(file))
	})
}
