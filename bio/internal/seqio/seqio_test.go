package seqio

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

func zipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return b.String()
}

// rewrite reads FASTA a byte at a time, and writes it again.
func rewrite(text string) (string, error) {
	return rewriteFrom(iotest.OneByteReader(strings.NewReader(text)))
}

func rewriteFrom(file io.Reader) (string, error) {
	var out []byte
	for r := NewReader(file, "f"); ; {
		record, err := r.Next()
		if errors.Is(err, io.EOF) {
			return string(out), nil
		}
		if err != nil {
			return "", err
		}
		out = AppendFASTA(out, record)
	}
}

func TestFASTAAsPeopleSaveIt(t *testing.T) {
	long := strings.Repeat("ACDEFGHIKL", 6)
	clean := ">a first one\nMKVLAAGIZU*\n>empty\n>b\n" + strings.Repeat(long+"\n", 9)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean":      clean,
		"gzip":       zipped(clean[:9]) + zipped(clean[9:]),
		"crlf":       strings.ReplaceAll(clean, "\n", "\r\n"),
		"cr":         strings.ReplaceAll(clean, "\n", "\r"),
		"bom":        strings.ReplaceAll(clean, ">", "\ufeff>"),
		"utf16":      utf16,
		"lower":      strings.ToLower(clean),
		"blanks":     "\n; note\n" + strings.ReplaceAll(clean, "\n", " \n\n\t"),
		"gaps":       strings.ReplaceAll(clean, "K", "-K. "),
		"one line":   strings.ReplaceAll(clean, "L\n", "L"),
		"no-break":   strings.Replace(clean, "a first", "a\u00a0first", 1),
		"name apart": strings.ReplaceAll(clean, ">", "> "),
	} {
		if got, err := rewrite(text); got != clean {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
		if got, err := rewriteFrom(strings.NewReader(text)); got != clean {
			t.Errorf("%s, read at once: got %q, %v", name, got, err)
		}
	}
}

func TestFASTAErrors(t *testing.T) {
	whole := zipped(">a\n" + strings.Repeat("ACGT\n", 99))
	for text, want := range map[string]string{
		"\n\n":               "f: the file is empty",
		"@read\nACGT":        "looks like FASTQ",
		">a\nAC\nACGTACGT1":  "f: line 3: '1' in sequence a",
		">a\r\nAC>b\r\n":     "line 2: '>' within",
		">a\nAC\n>\nAC":      "line 3: the sequence has no name",
		whole[:len(whole)-9]: "cut short",
		whole[:4]:            "gzip",
	} {
		if _, err := rewrite(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestPlainLinesSeeEveryByte(t *testing.T) {
	for c := range 256 {
		for at := range 11 {
			line := []byte("AZAZAZAZAZA")
			line[at] = byte(c)
			l := Lines{rest: append(line, "\r\n>the next one"...)}
			want := ""
			if c >= 'A' && c <= 'Z' || c == '\n' {
				want = strings.ReplaceAll(string(line), "\n", "")
			}
			if got := l.appendPlain(nil); string(got) != want {
				t.Fatalf("%q gives %q", line, got)
			}
		}
	}
}

// FuzzFASTA checks that the result does not depend on how the bytes arrive, and can be read again.
func FuzzFASTA(f *testing.F) {
	f.Add(">a b\r\nACDEFGHIKLMN\r\nACDEFGHIKL\rac-d\n\n>c\nACDEFGHIKLM1\n")
	f.Add(">a\nACDEFGHIKLMN\nACDEFGHI\n>b\nACDEFGHIKLMNPQ*")
	f.Fuzz(func(t *testing.T, text string) {
		slow, errSlow := rewrite(text)
		fast, err := rewriteFrom(strings.NewReader(text))
		if slow != fast || (err == nil) != (errSlow == nil) {
			t.Fatalf("a byte at a time gives %q, %v; at once %q, %v", slow, errSlow, fast, err)
		}
		if _, again := rewrite(fast); err == nil && again != nil {
			t.Fatal(again)
		}
	})
}

func FuzzAlignment(f *testing.F) {
	f.Add("# STOCKHOLM 1.0\n#=GF ID x\n#=GS a DE y\na AC.\n#=GR a PP 98.\n#=GC RF xx.\n//\n")
	f.Add(">a\nAC-\n>b\nA.g\n")
	f.Fuzz(func(t *testing.T, text string) {
		a, err := NewAlignmentReader(strings.NewReader(text), "f").Next()
		for i := 0; err == nil && i < len(a.Rows); i++ {
			if len(a.Rows[i].Text) != a.Width() || a.Width() == 0 {
				t.Fatalf("row %d has %d columns of %d", i, len(a.Rows[i].Text), a.Width())
			}
		}
	})
}

func TestAlignmentsRoundTrip(t *testing.T) {
	const blocks = "# STOCKHOLM 1.0\n#=GF ID  x\n#=GS b DE the other\n#=GS b AC P1\n# remark\n" +
		"a AC.\n#=GR a PP 98.\nb A-g\n#=GC RF xx.\n\na DE\n#=GR a PP **\nb D-\n#=GC RF xx\n//\n"
	want := &Alignment{
		Notes: []Markup{{"ID", []byte("x")}},
		Rows: []Row{
			{Name: "a", Text: []byte("AC.DE"), Marks: []Markup{{"PP", []byte("98.**")}}},
			{Name: "b", Accession: "P1", Description: "the other", Text: []byte("A-gD-")},
		},
		Columns: []Markup{{"RF", []byte("xx.xx")}},
	}
	file := bytes.NewBufferString(blocks)
	if err := errors.Join(want.WriteStockholm(file), want.WriteFASTA(file)); err != nil {
		t.Fatal(err)
	}
	bare := &Alignment{Rows: []Row{{Name: "a", Text: []byte("AC.DE")}, {Name: "b", Description: "the other", Text: []byte("A-gD-")}}}
	r := NewAlignmentReader(file, "f")
	for _, want := range []*Alignment{want, want, bare, nil} {
		got, err := r.Next()
		if diff := cmp.Diff(want, got); diff != "" || (want == nil) != errors.Is(err, io.EOF) {
			t.Error(err, diff)
		}
	}
}

func TestAlignmentErrors(t *testing.T) {
	const head = "# STOCKHOLM 1.0\n"
	for text, want := range map[string]string{
		"":                             "empty",
		"CLUSTAL W":                    "looks like a Clustal",
		">a\nAC\n>b\nA":                "line 3: sequence b has 1 columns, but a has 2",
		head + "a AC\n":                "cut short",
		head + "//":                    "empty",
		head + "a AC\nb A\n//":         "line 3: sequence b has 1",
		head + "a AC\na AC\n//":        "already used on line 2",
		head + "a A?\n//":              "'?' in sequence a",
		head + "a AC\n#=GC RF x\n//":   "#=GC RF has 1",
		head + "a AC\n#=GR b PP 1\n//": "names b",
	} {
		if _, err := NewAlignmentReader(strings.NewReader(text), "f").Next(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestALongSequenceIsRefusedBeforeItsEnd(t *testing.T) {
	text := strings.NewReader(">a\nAC\n>b\n" + strings.Repeat("ACGT\n", 100_000))
	r := NewReader(text, "f")
	r.Longest = 2
	if _, err := r.Next(); err != nil {
		t.Fatal(err)
	}
	if _, err := r.Next(); !strings.Contains(fmt.Sprint(err), "line 3: sequence b is too long") || text.Len() == 0 {
		t.Errorf("got %v, with %d bytes unread", err, text.Len())
	}
}
