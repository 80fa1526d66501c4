package gene

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gohmm/hmm/metrics"
)

func TestLearnsSimulatedSpecies(t *testing.T) {
	for name, s := range map[string]species{
		"mycoplasma":          {Mycoplasma, "AGGAGG", 7},
		"leaderless archaeon": {Bacterial, "TTTATA", 25},
	} {
		contigs, truth := s.simulate(100)
		m := mustTrain(t, contigs, Options{})
		if a := Compare(locations(m.Find(contigs, 1)), truth); m.Code() != s.code || a.Stops.F1() < 0.99 || a.Exact.F1() < 0.95 {
			t.Errorf("%s: code %d and %+v", name, m.Code(), a)
		}
		if testing.Short() {
			break
		}
	}
}

var sample, sampleTruth = bacterium.simulate(40)

var sampleModel = sync.OnceValue(func() *Model {
	m, _ := Train(sample, Options{Code: Bacterial})
	return m
})

func TestSameResultInEveryGuise(t *testing.T) {
	m, bases := sampleModel(), sample[0].Bases
	var file bytes.Buffer
	err := mustTrain(t, sample, Options{Code: Bacterial, Workers: 3}).Save(&file)
	check(t, err)
	loaded, err := Load(&file)
	check(t, err)
	if *loaded != *m {
		t.Error("the model depends on the workers, or changes when saved")
	}
	mirrored := locations(m.Find([]Contig{{"c", mirror(bases)}}, 1))
	slices.Reverse(mirrored)
	for i, l := range mirrored {
		mirrored[i] = Location{"c", len(bases) + 1 - l.Right, len(bases) + 1 - l.Left, !l.Reverse}
	}
	rna := bytes.ReplaceAll(bytes.ToLower(bases), []byte("t"), []byte("u"))
	for name, got := range map[string][]Location{"mirrored": mirrored, "rna": locations(m.Find([]Contig{{"empty", nil}, {"c", rna}}, 3))} {
		if diff := cmp.Diff(sampleTruth, got); diff != "" {
			t.Error(name, diff)
		}
	}
}

func TestCutGenes(t *testing.T) {
	at := slices.IndexFunc(sampleTruth, func(l Location) bool { return !l.Reverse && l.Right-l.Left > 800 })
	start := sampleTruth[at].Left - 1
	bases := slices.Clone(sample[0].Bases[start-50 : sampleTruth[at].Right+15])
	describe := func(bases []byte) (genes []string) {
		var text strings.Builder
		check(t, WriteFASTA(&text, sampleModel().Find([]Contig{{"c", bases}}, 1), func(Gene) []byte { return nil }))
		return strings.Fields(strings.ReplaceAll(text.String(), " ", ","))
	}
	end := len(bases) - 15
	gapped := slices.Concat(bases[:351], []byte("NNNNNNNNNN"), bases[361:700])
	for name, c := range map[string]struct {
		bases []byte
		want  []string
	}{
		"no stop":          {bases[:400], []string{">c_1,51..398,+,partial=01"}},
		"no stop, reverse": {mirror(bases[:400]), []string{">c_1,3..350,-,partial=10"}},
		"neither end":      {bases[100:400], []string{">c_1,2..298,+,partial=11"}},
		"no start":         {bases[end-301:], []string{">c_1,2..301,+,partial=10"}},
		"a run of N":       {gapped, []string{">c_1,51..350,+,partial=01", ">c_2,363..698,+,partial=11"}},
	} {
		if diff := cmp.Diff(c.want, describe(c.bases)); diff != "" {
			t.Error(name, diff)
		}
	}
	bases[54] = 'R'
	if genes := sampleModel().Find([]Contig{{"c", bases}}, 1); len(genes) != 1 || !bytes.HasPrefix(genes[0].Protein(), []byte("MX")) {
		t.Errorf("an ambiguous base gives %+v", genes)
	}
}

func TestDNAWithoutGenes(t *testing.T) {
	random, noise := rand.New(rand.NewPCG(5, 6)), make([]byte, 30_000)
	for i := range noise {
		noise[i] = "ACGT"[random.IntN(4)]
	}
	for _, bases := range []string{"", "ATG", strings.Repeat("N", 500), strings.Repeat("TAAC", 500), string(noise)} {
		contigs := []Contig{{"c", []byte(bases)}}
		if genes := mustTrain(t, contigs, Options{Code: Bacterial}).Find(contigs, 1); len(genes) > len(bases)/10_000 {
			t.Errorf("%d genes in %.20s", len(genes), bases)
		}
	}
}

func TestTranslation(t *testing.T) {
	// NCBI's table 11, in its order: TCAG.
	const want = "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"
	var all []byte
	for c := range codons {
		all = append(all, "TCAG"[c>>4], "TCAG"[c>>2&3], "TCAG"[c&3])
	}
	for code, want := range map[Code]string{Bacterial: want, Mycoplasma: strings.Replace(want, "C*W", "CWW", 1)} {
		g := Gene{Location: Location{Reverse: true}, CutStart: true, code: code, bases: mirror(all)}
		if got := string(g.Protein()); got != strings.ReplaceAll(want, "*", "") {
			t.Errorf("code %d gives %s", code, got)
		}
	}
	if _, err := Train(nil, Options{Code: 2}); err == nil {
		t.Error("code 2 was accepted")
	}
}

func TestCompare(t *testing.T) {
	const gff = "##gff-version 3\na%3Bb\t.\tgene\t1\t9\t.\t+\t.\tID=g\n" +
		"a%3Bb\t.\tCDS\t1\t50\t.\t+\t0\tID=x\na%3Bb\t.\tCDS\t50\t98\t.\t+\t0\tID=x\n" +
		"a%3Bb\t.\tCDS\t200\t298\t.\t-\t0\t.\na%3Bb\t.\tCDS\t400\t498\t.\t-\t0\t.\n##FASTA\n>a\n"
	reference, err := ReadLocations(strings.NewReader(gff), "f")
	check(t, err)
	predicted, err := ReadLocations(strings.NewReader("a;b 1 98 +\na;b 200 268 -\na;b 400 498 +\nz 1 98 +"), "f")
	check(t, err)
	want := Accuracy{metrics.Matches{Correct: 2, Predicted: 4, Reference: 3}, metrics.Matches{Correct: 1, Predicted: 4, Reference: 3}}
	if got := Compare(predicted, reference); got != want {
		t.Errorf("got %+v", got)
	}
}
