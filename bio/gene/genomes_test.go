package gene

import (
	"io"
	"os"
	"testing"

	"github.com/gohmm/hmm/internal/testenv"
)

func readShared[T any](t testing.TB, name string, read func(io.Reader, string) (T, error)) T {
	t.Helper()
	file, err := os.Open(testenv.Shared(t, "data/bio/"+name))
	check(t, err)
	defer func() { check(t, file.Close()) }()
	value, err := read(file, name)
	check(t, err)
	return value
}

func TestRealGenomesAgainstProdigal(t *testing.T) {
	if testing.Short() {
		t.Skip("whole genomes are slow")
	}
	for name, code := range map[string]Code{"ecoli": Bacterial, "caulobacter": Bacterial, "mgenitalium": Mycoplasma} {
		contigs, reference := readShared(t, name+".fna.gz", ReadContigs), readShared(t, name+".cds.tsv.gz", ReadLocations)
		m := mustTrain(t, contigs, Options{Workers: 2})
		ours := Compare(locations(m.Find(contigs, 2)), reference)
		theirs := Compare(readShared(t, "ref/"+name+".prodigal.gff.gz", ReadLocations), reference)
		if m.Code() != code || ours.Stops.Recall() < theirs.Stops.Recall()-0.01 ||
			ours.Stops.Precision() < theirs.Stops.Precision()-0.01 || ours.Exact.Recall() < theirs.Exact.Recall()-0.01 {
			t.Errorf("%s: code %d and %+v; Prodigal has %+v", name, m.Code(), ours, theirs)
		}
	}
}

func BenchmarkEColi(b *testing.B) {
	contigs := readShared(b, "ecoli.fna.gz", ReadContigs)
	for b.Loop() {
		mustTrain(b, contigs, Options{}).Find(contigs, 1)
	}
}
