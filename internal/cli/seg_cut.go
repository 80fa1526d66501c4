package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/internal/pack"
	"github.com/gohmm/hmm/table"
	"github.com/gohmm/hmm/text/seg"
)

func segCutCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cut [TEXT]",
		Short: "Put spaces between the words of a text",
		Long: `Print each line of the file TEXT, or of standard input, with one space between its words.

Numbers, Latin words and addresses stay whole. A line of --dict has a word, then perhaps its
frequency, then perhaps its tag.`,
		Example: `  echo 我爱自然语言处理 | hmm seg cut
  hmm seg cut news.txt --dict terms.txt -o words.txt
  hmm seg cut query.txt --search --json`,
		Args: arguments("[TEXT]"),
	}
	setup, flags := addSegSetup(cmd), cmd.Flags()
	setup.addNoHMM(cmd)
	out := addTextOutput(cmd, "write a line of JSON for each line, with the words' offsets in bytes")
	chars := flags.Bool("chars", false, "write JSON, with offsets in characters too")
	flags.BoolVar(&setup.Search, "search", false, "before each word, add the shorter words inside it, for a search index")
	flags.BoolVar(&setup.Tags, "tags", false, "add each word's usual part of speech")
	flags.BoolVar(&setup.Confidence, "confidence", false, "add the probability that each word is one")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		format := seg.Plain
		if *chars {
			format = seg.JSONWithChars
		} else if out.isJSON() {
			format = seg.JSON
		}
		return setup.onText(args, out.path, func(s *seg.Segmenter, text io.Reader) error {
			return writeFile(out.path, func(w io.Writer) error { return s.Stream(w, text, format, workers(cmd)) })
		})
	})
	return cmd
}

// onText hands use the segmenter and the optional argument TEXT.
func (s *segSetup) onText(args []string, output string, use func(*seg.Segmenter, io.Reader) error) error {
	path := append(args, "-")[0]
	segmenter, err := s.build(output, path)
	if err != nil {
		return err
	}
	return withText(path, s.encoding, func(text io.Reader) error {
		return use(segmenter, &encodingWatch{from: text, encoding: s.encoding, line: 1})
	})
}

// encodingWatch warns of the first line that is not in the expected encoding. Any bytes can be cut,
// so that is no error.
type encodingWatch struct {
	from      io.Reader
	encoding  string // that from has decoded, if any
	line      int
	unchecked []byte // the start of a character
	warned    bool
}

func (w *encodingWatch) Read(p []byte) (int, error) {
	n, err := w.from.Read(p)
	if w.warned {
		return n, err
	}
	if w.line == 1 && bytes.HasPrefix(p[:n], []byte(pack.Magic)) {
		return 0, errors.New("this is a model, not text; it goes with --model")
	}
	w.unchecked = append(w.unchecked, p[:n]...)
	text := w.unchecked
	whole := len(text)
	for i := max(whole-utf8.UTFMax+1, 0); i < whole && err == nil; i++ {
		if !utf8.FullRune(text[i:]) {
			whole = i
		}
	}
	if w.warned = !w.fits(text[:whole]); w.warned {
		w.warn(text[:whole])
	}
	w.line += bytes.Count(text, []byte("\n"))
	w.unchecked = slices.Delete(text, 0, whole)
	return n, err
}

// fits takes a NUL for a sign of UTF-16.
func (w *encodingWatch) fits(text []byte) bool {
	if w.encoding != "" {
		return !bytes.Contains(text, []byte("\ufffd"))
	}
	return utf8.Valid(text) && bytes.IndexByte(text, 0) < 0
}

func (w *encodingWatch) warn(text []byte) {
	number := w.line + slices.IndexFunc(bytes.Split(text, []byte("\n")), func(line []byte) bool { return !w.fits(line) })
	if w.encoding != "" {
		warn(fmt.Sprintf("line %d has bytes that are not %s, which become U+FFFD; is --encoding right?", number, w.encoding))
	} else {
		warn(fmt.Sprintf("line %d is not UTF-8, and is passed through as it is; %s", number, encodingHint))
	}
}

func segWordsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "words [TEXT]",
		Short: "List the new words of a text",
		Long: `Print a row for each word of TEXT that no dictionary has: word, count, and its mean confidence.

The likeliest come first. Look through them for names and terms to add with --dict.`,
		Example: "  hmm seg words novel.txt --min-count 5",
		Args:    arguments("[TEXT]"),
	}
	setup, out, least := addSegSetup(cmd), addOutput(cmd), new(positive)
	cmd.Flags().Var(least, "min-count", "leave out words that occur fewer than `N` times")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		return setup.onText(args, out.path, func(s *seg.Segmenter, text io.Reader) error {
			found, err := s.NewWords(text, workers(cmd))
			if err != nil {
				return err
			}
			var words []string
			var values []float64
			for _, w := range slices.DeleteFunc(found, func(w seg.NewWord) bool { return w.Count < int(*least) }) {
				words, values = append(words, w.Text), append(values, float64(w.Count), w.Confidence)
			}
			columns := append([]table.Column{textColumn("word", words)}, table.Floats(values, "count", "confidence")...)
			return out.write(func(w *table.Writer) error { return w.Write(len(words), columns...) })
		})
	})
	return cmd
}
