package profile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

const fingerConsensus = "YKCPECGKSFSRSDNLTRHQRTH"

func finger() string { return contents("testdata/finger.hmm") }

// randomProteins draws from the background.
func randomProteins(count, length int) []Sequence {
	r, all := rand.New(rand.NewPCG(3, 4)), make([]Sequence, count)
	var pool []byte
	for x, p := range Protein.Background() {
		pool = append(pool, bytes.Repeat([]byte{Protein.letters()[x]}, int(p*2000))...)
	}
	for i := range all {
		all[i].Name = fmt.Sprint("random", i)
		for range length {
			all[i].Residues = append(all[i].Residues, pool[r.IntN(len(pool))])
		}
	}
	return all
}

func TestProfilesAreWrittenAsRead(t *testing.T) {
	for name, text := range map[string]string{
		"clean":  finger(),
		"pasted": strings.Replace(finger(), "DESC ", "DESC\u00a0", 1),
		"crlf":   "\ufeff" + strings.ReplaceAll(finger(), "\n", "\r\n"),
		"spaced": strings.ReplaceAll(strings.ReplaceAll(finger(), "  2.", "\t2."), "\n  ", "\n\n"),
	} {
		var got strings.Builder
		if must(must(first(profilesOf(text))).WriteTo(&got)); got.String() != finger() {
			t.Errorf("%s: got\n%s", name, &got)
		}
	}
}

func TestUsualCostsAreExact(t *testing.T) {
	got := make([]float64, 1)
	for _, text := range []string{"  0.00000", "  9.99999", "  1.23456 ", "  1.234567", " 11.23456", "  1e00000", "  1.2e-03"} {
		if _, err := readCosts(got, []byte(text)); err != nil || math.Abs(got[0]/must(parseCost(strings.TrimSpace(text)))-1) > 1e-14 {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for at := range costWidth {
		for c := range 256 {
			text := []byte("  1.23456")
			isDigit, usual := func(c byte) bool { return '0' <= c && c <= '9' }, text[at]
			text[at] = byte(c)
			if _, _, ok := usualCost(text); ok != (text[at] == usual || isDigit(usual) && isDigit(text[at])) {
				t.Fatalf("%q is usual: %v", text, ok)
			}
		}
	}
}

func TestBadInputIsNamed(t *testing.T) {
	edit := func(from, to string) string { return strings.ReplaceAll(finger(), from, to) }
	var dna strings.Builder
	must(must(Build(&Alignment{Rows: []Row{{Text: []byte("ACGTTGCA")}}}, BuildOptions{Name: "box"})).WriteTo(&dna))
	for _, c := range []struct{ profiles, sequences, want string }{
		{"", ">a\nA", "p: there is no profile"},
		{">a\nA", finger(), "the profile file comes first"},
		{"HMMER2.0", ">a\nA", "hmmconvert"},
		{finger()[:2000], ">a\nA", "p: line 28: expected 20 numbers"},
		{strings.TrimSuffix(finger(), "//\n"), ">a\nA", "ends in the middle"},
		{edit("LENG  23", "LENG  22"), ">a\nA", "expected // after the 22 nodes"},
		{edit("LENG  23", "LENG  2000000000"), ">a\nA", "LENG from 1 to"},
		{edit("STATS", "#"), ">a\nA", "p: profile finger has no STATS"},
		{edit("GA ", "#"), ">a\nA", "no GA cutoffs"},
		{edit("2.68618", "nan"), ">a\nA", `"nan" is not`},
		{finger() + dna.String(), ">a\nA", "box is DNA, but finger is amino"},
		{strings.Replace(dna.String(), "STATS", "GA 1\nSTATS", 1), ">a\nAC\n>b\nACE", "s: line 3: sequence b has 'E' at 3"},
		{finger(), ">a\n" + strings.Repeat("A", maxResidues+1), "the limit is"},
	} {
		for _, run := range []func(context.Context, Source[*Profile], Source[Sequence], Options, func(*Result) error) error{Search, Scan} {
			err := run(t.Context(), profilesOf(c.profiles), sequencesOf(c.sequences), Options{Cutoffs: Gathering}, new(outputs).add)
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %s", err, c.want)
			}
		}
	}
}

// A search in several batches and blocks, on several workers, gives what one pass over a pipe does.
func TestResultsDoNotDependOnHowWorkIsCut(t *testing.T) {
	var fasta strings.Builder
	for i, s := range randomProteins(2*blockBytes/200, 1) {
		fmt.Fprintf(&fasta, ">%s\n%s%s\n", s.Name, s.Residues, fingerConsensus[:i%100/99*23])
	}
	big := must(first(profilesOf(finger())))
	for big.Len() < batchNodes && !testing.Short() {
		big.Nodes = append(big.Nodes, big.Nodes[12])
	}
	small := must(first(profilesOf(finger())))
	var cut, whole outputs
	must(0, Search(t.Context(), From(small, big, small), sequencesOf(fasta.String()), Options{Workers: 3}, cut.add))
	pipe := struct{ io.Reader }{strings.NewReader(fasta.String())}
	must(0, Search(t.Context(), From(small, big, small), ReadSequences(pipe, "s"), Options{}, whole.add))
	if !bytes.Equal(cut.report, whole.report) || bytes.Count(cut.table, []byte("random99 ")) < 2 {
		t.Errorf("got\n%s\nand\n%s", cut.table, whole.table)
	}
}

func TestScanReadsProfilesAgainForEachBatch(t *testing.T) {
	if testing.Short() {
		t.Skip("a batch is not short")
	}
	padding := Sequence{Name: "padding", Residues: bytes.Repeat([]byte("*"), maxResidues)}
	sequences := []Sequence{{Name: "early", Residues: []byte(fingerConsensus)}}
	for range batchBytes/maxResidues + 1 {
		sequences = append(sequences, padding)
	}
	var found []string
	sequences = append(sequences, Sequence{Name: "late", Residues: []byte(fingerConsensus)})
	must(0, Scan(t.Context(), profilesOf(finger()+finger()), From(sequences...), Options{Workers: 2}, func(r *Result) error {
		for range r.Hits {
			found = append(found, fmt.Sprint(r.Query.Name, r.Z))
		}
		return nil
	}))
	if got := strings.Join(found, " "); got != "early2 early2 late2 late2" {
		t.Error(got)
	}
}

func TestSearchStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Search(ctx, profilesOf(finger()), sequencesOf(">a\nA"), Options{}, new(outputs).add); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestEValuesCountChanceHits(t *testing.T) {
	p := must(Build(must(first(ReadAlignments(strings.NewReader(contents("testdata/finger.sto")), "a"))), BuildOptions{}))
	o := Options{MSVFilter: 1, ViterbiFilter: 1, ForwardFilter: 0.1, NoBiasFilter: true}
	must(0, Search(t.Context(), From(p), From(randomProteins(600, 100)...), o, func(r *Result) error {
		if n := len(r.Hits); n < 4 || n > 30 {
			t.Errorf("%d hits have E <= 10", n)
		}
		return nil
	}))
}

func TestEveryRepeatOfALongProteinIsFound(t *testing.T) {
	const repeats = 1000
	protein := Sequence{Name: "long", Residues: bytes.Repeat([]byte(fingerConsensus+"TGEKPAAGSNDW"), repeats)}
	must(0, Search(t.Context(), profilesOf(finger()), From(protein), Options{}, func(r *Result) error {
		if reported, _ := r.Hits[0].count(); reported != repeats {
			t.Errorf("found %d domains", reported)
		}
		return nil
	}))
}

func TestAlignKeepsEveryResidue(t *testing.T) {
	texts := []string{"", "*", "W", "YKCPECGKSF**SRSDNLTRHQRTH*", strings.Repeat(fingerConsensus, 12), "W"}
	var sequences []Sequence
	for _, text := range texts {
		sequences = append(sequences, Sequence{Name: "same", Residues: []byte(text)})
	}
	var file bytes.Buffer
	must(0, must(Align(t.Context(), must(first(profilesOf(finger()))), From(sequences...), AlignOptions{})).WriteStockholm(&file))
	for i, row := range must(first(ReadAlignments(&file, "a"))).Rows {
		if got := strings.NewReplacer("-", "", ".", "").Replace(strings.ToUpper(string(row.Text))); got != texts[i] {
			t.Errorf("got %s, want %s", row.Text, texts[i])
		}
	}
}

// use runs a profile through everything, which must not panic.
func use(t *testing.T, p *Profile) {
	sequences := sequencesOf(">a\nACGTACGTTTGACA\n>b\nC*NC\n>c\n**\n>d\n" + fingerConsensus + "AC*" + fingerConsensus)
	_ = Search(t.Context(), From(p), sequences, Options{MSVFilter: 1, ViterbiFilter: 1, ForwardFilter: 1}, new(outputs).add)
	_, _ = Align(t.Context(), p, sequences, AlignOptions{})
}

func TestForbiddenStatesAreNoTrouble(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 50 {
		p := must(first(profilesOf(finger())))
		part := r.Float64()
		for k := range p.Nodes {
			for _, probabilities := range [][]float64{p.Nodes[k].Match, p.Nodes[k].Transitions[:]} {
				for i := range probabilities {
					if r.Float64() < part {
						probabilities[i] = [...]float64{0, 0, 1e-30, 1e-50}[r.IntN(4)]
					}
				}
			}
		}
		use(t, p)
	}
}

func FuzzRead(f *testing.F) {
	var small strings.Builder
	must(must(Build(&Alignment{Rows: []Row{{Text: []byte("ACG")}}}, BuildOptions{Name: "box"})).WriteTo(&small))
	f.Add(small.String())
	f.Add(strings.ReplaceAll(small.String(), "0.00000", "*"))
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := first(profilesOf(text)); err == nil {
			use(t, p)
		}
	})
}

func FuzzBuild(f *testing.F) {
	for _, text := range []string{">a\nAC-T\n>b\n-CGT\n>c\n~~G~", ">a\nX", ">a\n*", ">a\nW-\n>b\n-W\n>c\n--", ">a\nWWWWWWWW"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		a, err := first(ReadAlignments(strings.NewReader(text), "a"))
		if err != nil {
			return
		}
		if p, err := Build(a, BuildOptions{Name: "x"}); err == nil {
			var file strings.Builder
			must(p.WriteTo(&file))
			use(t, must(first(profilesOf(file.String()))))
		}
	})
}
