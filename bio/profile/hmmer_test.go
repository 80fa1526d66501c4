package profile

import (
	"bytes"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/gohmm/hmm/internal/testenv"
	"github.com/gohmm/hmm/internal/textfile"
)

// tutorial is where Debian's hmmer-examples puts the files of HMMER's tutorial.
const tutorial = "/usr/share/doc/hmmer/examples/tutorial/"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func contents(path string) string {
	return string(must(io.ReadAll(must(textfile.Open(bytes.NewReader(must(os.ReadFile(path))), "")))))
}

func profilesOf(text string) Source[*Profile]  { return ReadProfiles(strings.NewReader(text), "p") }
func sequencesOf(text string) Source[Sequence] { return ReadSequences(strings.NewReader(text), "s") }

func first[T any](s Source[T]) (item T, err error) {
	for item, err = range s.All() {
		break
	}
	return item, err
}

// hmmer runs one of its programs in a folder of files, and returns what reads a file there, or "-" for the output.
func hmmer(t *testing.T, files map[string]string, commands ...string) (read func(name string) string) {
	t.Helper()
	if testing.Short() {
		t.Skip("comparisons with HMMER are not short")
	}
	dir := t.TempDir()
	for name, text := range files {
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	for _, command := range commands {
		words := strings.Fields(command)
		cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
		if cmd.Dir = dir; cmd.Err != nil {
			testenv.Missing(t, "Debian's hmmer")
		}
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v: %s", command, err, out)
		}
		must(0, os.WriteFile(filepath.Join(dir, "-"), out, 0o600))
	}
	return func(name string) string { return contents(filepath.Join(dir, name)) }
}

func fromTutorial(t *testing.T, name string) string {
	if _, err := os.Stat(tutorial); err != nil {
		testenv.Missing(t, "Debian's hmmer-examples")
	}
	return contents(tutorial + name)
}

var runSpecific = regexp.MustCompile(`(?m)^(#|# .*|HMMER3.*|DATE .*|CKSUM .*|#=GF AU.*|#=GC PP_cons.*|\[ok\]|)\n`)

// alike requires the same text but for comments, and numbers that differ by at most two in the last digit.
func alike(t *testing.T, got, want string) {
	t.Helper()
	ours, theirs := strings.Split(runSpecific.ReplaceAllString(got, ""), "\n"), strings.Split(runSpecific.ReplaceAllString(want, ""), "\n")
	for i := range min(len(ours), len(theirs)) {
		a, b := strings.Fields(ours[i]), strings.Fields(theirs[i])
		same := ours[i] == theirs[i] || len(a) == len(b) && strings.Join(a, " ") != strings.Join(b, " ")
		for j := 0; same && j < len(a); j++ {
			same = a[j] == b[j] || near(a[j], b[j])
		}
		if !same {
			t.Fatalf("got\n%s\nwant\n%s", ours[i], theirs[i])
		}
	}
	if len(ours) != len(theirs) || len(theirs) < 3 {
		t.Fatalf("got %d lines, want %d", len(ours), len(theirs))
	}
}

func near(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	if _, decimals, has := strings.Cut(b, "."); has && !strings.Contains(b, "e") {
		return errA == nil && errB == nil && math.Abs(x-y) < 2.5*math.Pow10(-len(decimals))
	}
	return errA == nil && errB == nil && math.Abs(x-y) <= 0.1*y && (strings.ContainsAny(a+b, "e.") || y < 100 && math.Abs(x-y) <= 1)
}

// outputs gathers all that the command would write.
type outputs struct {
	report, table, domains []byte
	alignment              bytes.Buffer
}

func (o *outputs) add(r *Result) error {
	o.report = r.AppendReport(o.report, Layout{Width: 120})
	o.table, o.domains = r.AppendTable(o.table, o.table == nil), r.AppendDomainTable(o.domains, o.domains == nil)
	if a := r.Alignment(); a != nil {
		return a.WriteStockholm(&o.alignment)
	}
	return nil
}

func TestSearchGivesTheReferenceTables(t *testing.T) {
	if testing.Short() {
		t.Skip("whole proteomes are not short")
	}
	shared := func(name string) string { return contents(testenv.Shared(t, "data/bio/"+name+".gz")) }
	var out outputs
	must(0, Search(t.Context(), profilesOf(shared("pfam30.hmm")), sequencesOf(shared("ecoli.faa")), Options{Workers: 2}, out.add))
	alike(t, string(out.table), shared("ref/ecoli.tbl"))
	alike(t, string(out.domains), shared("ref/ecoli.domtbl"))
}

// mixedProteins has globins, repeats of fn3 and a kinase, with the oddities of real files.
func mixedProteins(t *testing.T) string {
	_, sevenless, _ := strings.Cut(fromTutorial(t, "7LESS_DROME"), ";\n     MT")
	sevenless = strings.NewReplacer(" ", "", "/", "").Replace(sevenless)
	return fromTutorial(t, "globins45.fa")[:1500] + "\n>sevenless a long receptor\n" + sevenless + ">empty\n" +
		">odd\nvlsegewqlvlhvwakveadvXXBZJghgqdiliU*lfkshpetlekfdrfkhlkteaemkasedlkkhgvtvltalgailkkkghheaelkplaqshatkh*\n"
}

func TestOptionsActAsHMMERs(t *testing.T) {
	files := map[string]string{"s": mixedProteins(t), "p": fromTutorial(t, "fn3.hmm") + fromTutorial(t, "Pkinase.hmm") + fromTutorial(t, "globins4.hmm")}
	for flags, o := range map[string]Options{
		"":                             {},
		"-E 1e-50 --domE 1e-3":         {Report: Threshold{E: 1e-50}, ReportDomain: Threshold{E: 1e-3}},
		"-T 150 --incT 200 --domT 45":  {Report: Threshold{Bits: new(150.0)}, Include: Threshold{Bits: new(200.0)}, ReportDomain: Threshold{Bits: new(45.0)}},
		"--incE 1e-50 --incdomE 1e-12": {Include: Threshold{E: 1e-50}, IncludeDomain: Threshold{E: 1e-12}},
		"--nonull2 --nobias --seed 7":  {NoNull2: true, NoBiasFilter: true, Seed: 7},
		"--max":                        {MSVFilter: 1, ViterbiFilter: 1, ForwardFilter: 1, NoBiasFilter: true},
	} {
		t.Run(flags, func(t *testing.T) {
			read := hmmer(t, files, "hmmsearch --tblout t --domtblout d "+flags+" p s")
			var out outputs
			must(0, Search(t.Context(), profilesOf(files["p"]), sequencesOf(files["s"]), o, out.add))
			alike(t, string(out.table), read("t"))
			alike(t, string(out.domains), read("d"))
			alike(t, string(out.report), read("-"))
		})
	}
}

func TestScanWithCutoffsIsHMMERs(t *testing.T) {
	files := map[string]string{"s": mixedProteins(t), "p": fromTutorial(t, "fn3.hmm") + fromTutorial(t, "Pkinase.hmm")}
	read := hmmer(t, files, "hmmpress p", "hmmscan --cut_ga -Z 1000 --domZ 50 --tblout t --domtblout d p s")
	var out outputs
	must(0, Scan(t.Context(), profilesOf(files["p"]), sequencesOf(files["s"]), Options{Cutoffs: Gathering, Z: 1000, DomainZ: 50}, out.add))
	alike(t, string(out.table), read("t"))
	alike(t, string(out.domains), read("d"))
}

func TestDNASearchIsHMMERs(t *testing.T) {
	_, bases, _ := strings.Cut(fromTutorial(t, "dna_target.fa"), "\n")
	files := map[string]string{"p": fromTutorial(t, "MADE1.hmm"), "s": ">a\n" + bases[170_000:180_000] + "\n>b\nNNRY" + bases[300_000:310_000] + "\n"}
	read := hmmer(t, files, "hmmsearch p s")
	var out outputs
	must(0, Search(t.Context(), profilesOf(files["p"]), sequencesOf(files["s"]), Options{}, out.add))
	alike(t, string(out.report), read("-"))
}

// sameRows compares the aligned residues, however the file is wrapped.
func sameRows(t *testing.T, got *Alignment, stockholm string) {
	t.Helper()
	want := must(first(ReadAlignments(strings.NewReader(stockholm), "a")))
	var ours, theirs strings.Builder
	must(0, got.WriteFASTA(&ours))
	must(0, want.WriteFASTA(&theirs))
	alike(t, ours.String(), theirs.String())
}

func TestAlignmentsAreHMMERs(t *testing.T) {
	files := map[string]string{"s": fromTutorial(t, "globins45.fa"), "p": fromTutorial(t, "globins4.hmm")}
	read := hmmer(t, files, "hmmalign -o whole p s", "hmmalign --trim -o trimmed p s", "hmmsearch -A hits p s")
	p := must(first(profilesOf(files["p"])))
	sameRows(t, must(Align(t.Context(), p, sequencesOf(files["s"]), AlignOptions{Workers: 2})), read("whole"))
	sameRows(t, must(Align(t.Context(), p, sequencesOf(files["s"]), AlignOptions{Trim: true})), read("trimmed"))
	must(0, Search(t.Context(), From(p), sequencesOf(files["s"]), Options{}, func(r *Result) error {
		sameRows(t, r.Alignment(), read("hits"))
		return nil
	}))
}

func TestBuildIsHMMERs(t *testing.T) {
	const ragged = "# STOCKHOLM 1.0\n#=GF ID ragged\n" +
		"a ACDEFGHIK..LMNPQRSTVWY\nb ACDEF-HI-acLMNPQRSTVWY\nc ---EFGHIK.a-MN--------\nd ~~~~~~~~~..LMXPBRSTVWY\ne WCDEYGHLK..LMNPQ---VWF\n" +
		"#=GC RF .xxxxxxxxx.xxxxxxxxxx.\n//\n"
	for _, c := range []struct {
		flags, text string
		BuildOptions
	}{
		{"", fromTutorial(t, "fn3.sto"), BuildOptions{}},
		{"", fromTutorial(t, "MADE1.sto"), BuildOptions{}},
		{"-n g --symfrac 0.9", fromTutorial(t, "globins4.sto"), BuildOptions{Name: "g", SymbolFraction: new(0.9)}},
		{"--amino", ragged, BuildOptions{}},
		{"--amino --hand", ragged, BuildOptions{Hand: true}},
	} {
		var got strings.Builder
		must(must(Build(must(first(ReadAlignments(strings.NewReader(c.text), "a"))), c.BuildOptions)).WriteTo(&got))
		read := hmmer(t, map[string]string{"a": c.text, "ours": got.String()}, "hmmbuild "+c.flags+" p a", "hmmconvert ours")
		alike(t, got.String(), read("p"))
		alike(t, got.String(), read("-"))
	}
}
