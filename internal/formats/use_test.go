package formats

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/bio/gene"
	"github.com/gohmm/hmm/classify"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/neural"
	"github.com/gohmm/hmm/sensor/activity"
	"github.com/gohmm/hmm/sensor/anomaly"
	"github.com/gohmm/hmm/sensor/health"
	"github.com/gohmm/hmm/speech/wake"
	"github.com/gohmm/hmm/speech/words"
	"github.com/gohmm/hmm/text/seg"
	"github.com/gohmm/hmm/text/tag"
)

// step is six rows that begin at 0 and end at 5.
func step(columns int) *hmm.Data {
	var values []float64
	for _, x := range []float64{0, 0.1, 0, 5, 5.1, 5} {
		values = append(values, slices.Repeat([]float64{x}, columns)...)
	}
	return must(hmm.Numbers(values, columns))
}

func useModel(file []byte) (string, error) {
	m, err := hmm.Load(bytes.NewReader(file))
	if err != nil {
		return "", err
	}
	score, err := m.Score(step(len(m.Input().Columns)))
	return fmt.Sprintf("%.6f", score), err
}

// modelW is the model that the statistics, the checkpoint and the filter belong to.
func modelW() *hmm.Model {
	return must(hmm.New(hmm.Params{
		Start: []float64{0.6, 0.4}, Transitions: [][]float64{{0.9, 0.1}, {0.2, 0.8}},
		Emission: emit.Categorical{Probabilities: [][]float64{{0.8, 0.2}, {0.3, 0.7}}},
	}))
}

func useStatistics(file []byte) (string, error) {
	s, err := hmm.LoadStatistics(bytes.NewReader(file))
	if err != nil {
		return "", err
	}
	next, err := hmm.Maximize(s, hmm.Spec{Init: modelW(), Plain: true})
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%.6f", next.Model.Transitions()), nil
}

// Whether training takes a checkpoint up depends on the processor, so this only saves it again.
func useCheckpoint(file []byte) (string, error) {
	c, err := hmm.LoadCheckpoint(bytes.NewReader(file))
	if err != nil {
		return "", err
	}
	var again bytes.Buffer
	err = c.Save(&again)
	return fmt.Sprint("unchanged: ", bytes.Equal(again.Bytes(), file)), err
}

func useFilter(file []byte) (string, error) {
	f, err := must(modelW().NewKeeper()).Resume(file)
	if err != nil {
		return "", err
	}
	belief, err := f.UpdateSymbol(1)
	return fmt.Sprintf("%.6f", belief), err
}

func useClassifier(file []byte) (string, error) {
	m, err := classify.Load(bytes.NewReader(file))
	if err != nil {
		return "", err
	}
	p, err := m.Classify(must(hmm.Numbers([]float64{5, 5.1, 0, 0.1}, 1, 2, 2)), 1)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s %s %.4f", m.Labels()[p[0].Class], m.Labels()[p[1].Class], p[0].Probabilities), nil
}

func useActivities(file []byte) (string, error) {
	m, err := activity.Load(bytes.NewReader(file))
	if err != nil {
		return "", err
	}
	labels, err := m.Label(step(1), 1)
	return fmt.Sprint(labels), err
}

func useWear(file []byte) (string, error) {
	m, err := health.Load(bytes.NewReader(file))
	if err != nil {
		return "", err
	}
	outlooks, err := m.Predict(must(hmm.Numbers([]float64{1, 1.5, 2}, 1)), 1)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%.4f %.4f", outlooks[0].Stages, outlooks[0].Remaining(0.5)), nil
}

// watch shows a watcher a value that it knows, and then one between its states at 0 and 20.
func watch(w *anomaly.Watcher) (string, error) {
	usual, errUsual := w.Update(1000, 20.5)
	odd, errOdd := w.Update(1001, 10)
	return fmt.Sprint(usual.Alarm, odd.Alarm, w.Rows()), cmp.Or(errUsual, errOdd)
}

func useNormal(file []byte) (string, error) {
	m, err := anomaly.Load(bytes.NewReader(file))
	if err != nil {
		return "", err
	}
	return watch(m.NewWatcher())
}

func useWatchers(file []byte) (string, error) {
	watchers, err := anomaly.Resume(bytes.NewReader(file))
	if err != nil || watchers["pump"] == nil {
		return "", err
	}
	return watch(watchers["pump"])
}

func useWatcher(file []byte) (string, error) {
	var w anomaly.Watcher
	if err := json.Unmarshal(file, &w); err != nil {
		return "", err
	}
	return watch(&w)
}

func useSegmenter(file []byte) (string, error) {
	m, err := seg.Load(bytes.NewReader(file))
	if err != nil {
		return "", err
	}
	return fmt.Sprint(seg.New(m, seg.Options{}).Cut("我们今天在学校学习中文")), nil
}

func useTagger(file []byte) (string, error) {
	m, err := tag.Load(bytes.NewReader(file))
	if err != nil {
		return "", err
	}
	return fmt.Sprint(m.Tag([]string{"the", "Ada", "sleeps"})), nil
}

// whistle is the word "fe" of the tests of package words: two pairs of tones, between pauses.
func whistle() *audio.Reader {
	const rate = audio.FeatureRate
	var samples []byte
	noise := rand.New(rand.NewPCG(1, 1))
	for _, hertz := range [][2]float64{{}, {}, {950, 3000}, {820, 2400}, {}, {}} {
		for i := range rate / 10 {
			turn := 2 * math.Pi * float64(i) / rate
			x := math.Sin(hertz[0]*turn) + math.Sin(hertz[1]*turn) + 0.01*noise.NormFloat64()
			samples = binary.LittleEndian.AppendUint16(samples, uint16(int16(5000*x)))
		}
	}
	return must(audio.NewRawReader(bytes.NewReader(samples), audio.PCM{Rate: rate, Channels: 1, Encoding: audio.Int16}))
}

func useRecogniser(file []byte) (string, error) {
	m, err := words.Load(bytes.NewReader(file))
	if err != nil {
		return "", err
	}
	r, err := m.NewRecogniser(words.Grammar{})
	if err != nil {
		return "", err
	}
	transcript, err := r.Recognise(must(whistle().ReadAll(audio.FeatureRate)))
	return transcript.Text(), err
}

// The tests of package wake have the word itself.
func useWakeWord(file []byte) (string, error) {
	m, err := wake.ReadModel(bytes.NewReader(file))
	if err != nil {
		return "", err
	}
	found := 0
	err = m.Listen(whistle(), wake.DefaultSensitivity, func(wake.Detection) error { found++; return nil })
	return fmt.Sprint(found, " detections"), err
}

var operon = sync.OnceValue(func() []gene.Contig {
	return must(gene.ReadContigs(bytes.NewReader(read("bio/gene/testdata/thr.fna")), "thr.fna"))
})

func useGeneModel(file []byte) (string, error) {
	m, err := gene.Load(bytes.NewReader(file))
	if err != nil {
		return "", err
	}
	var starts []int
	for _, g := range m.Find(operon(), 1) {
		starts = append(starts, g.Left)
	}
	return fmt.Sprint(starts), nil
}

func useNetwork(file []byte) (string, error) {
	m, err := neural.Load(bytes.NewReader(file))
	if err != nil {
		return "", err
	}
	path, err := m.Decode(must(hmm.Numbers([]float64{1200, 1150, 1200, 750, 700, 750}, 1)), 1)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(path.States), nil
}

func useCodebook(file []byte) (string, error) {
	c, err := neural.LoadCodebook(bytes.NewReader(file))
	if err != nil {
		return "", err
	}
	symbols, err := c.Quantise(step(1))
	if err != nil {
		return "", err
	}
	return fmt.Sprint(symbols.Symbols()), nil
}
