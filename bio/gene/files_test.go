package gene

import (
	"bytes"
	"compress/gzip"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The file is "hmm gene train" on thr.fna, gzipped.
func TestStoredModelOpens(t *testing.T) {
	zipped, err := os.ReadFile("testdata/thr.genes.gz")
	check(t, err)
	file, err := gzip.NewReader(bytes.NewReader(zipped))
	check(t, err)
	m, err := Load(file)
	check(t, err)
	fasta, err := os.ReadFile("testdata/thr.fna")
	check(t, err)
	contigs, err := ReadContigs(bytes.NewReader(fasta), "thr.fna")
	check(t, err)
	want := []Location{{"thr", 337, 2799, false}, {"thr", 2801, 3733, false}, {"thr", 3734, 5020, false}}
	if diff := cmp.Diff(want, locations(m.Find(contigs, 1))); diff != "" {
		t.Error(diff)
	}
}

// Whatever the contigs and their names, the GFF3 of their genes reads back.
func FuzzGenomeToGFF(f *testing.F) {
	f.Add(">a;b%\nnn" + string(sample[0].Bases[:900]) + "\n>c\n")
	f.Fuzz(func(t *testing.T, fasta string) {
		contigs, err := ReadContigs(strings.NewReader(fasta), "f")
		if err != nil {
			return
		}
		var gff bytes.Buffer
		genes := sampleModel().Find(contigs, 1)
		check(t, WriteGFF(&gff, contigs, genes))
		got, err := ReadLocations(&gff, "f")
		check(t, err)
		if diff := cmp.Diff(locations(genes), got); diff != "" {
			t.Error(diff)
		}
	})
}

func FuzzReadLocations(f *testing.F) {
	f.Add("a 1 98 +\n")
	f.Add("##gff-version 3\na\t.\tCDS\t1\t50\t.\t-\t0\tID=x\n")
	f.Fuzz(func(t *testing.T, text string) {
		all, _ := ReadLocations(strings.NewReader(text), "f")
		for _, l := range all {
			if l.Left < 1 || l.Right < l.Left {
				t.Errorf("accepted %+v", l)
			}
		}
	})
}
