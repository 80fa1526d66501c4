package tag

import (
	"testing"

	"github.com/gohmm/hmm/internal/testenv"
)

// eachBenchmark runs for both kinds of model on English parts of speech and Chinese names.
func eachBenchmark(b *testing.B, run func(b *testing.B, training, dev *Corpus, o Options)) {
	for _, set := range [][2]string{{"ewt", "train.tsv.gz"}, {"uner-zh", "train.tsv"}} {
		folder := testenv.Shared(b, "data/text/"+set[0])
		training, dev := readFile(b, folder+"/"+set[1], "2"), readFile(b, folder+"/dev.tsv", "2")
		for _, kind := range []Kind{Trigram, Accurate} {
			b.Run(set[0]+"/"+kind.String(), func(b *testing.B) { run(b, training, dev, Options{Accurate: kind == Accurate, Workers: 1}) })
		}
	}
}

func BenchmarkTrain(b *testing.B) {
	eachBenchmark(b, func(b *testing.B, training, _ *Corpus, o Options) {
		for b.Loop() {
			train(b, training, o)
		}
	})
}

func BenchmarkTag(b *testing.B) {
	eachBenchmark(b, func(b *testing.B, training, dev *Corpus, o Options) {
		m := train(b, training, o)
		for b.Loop() {
			_, err := m.TagAll(dev, 1)
			check(b, err)
		}
		b.ReportMetric(float64(b.N*len(dev.Tokens))/b.Elapsed().Seconds()/1e6, "Mtokens/s")
	})
}
