package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/internal/textfile"
	"github.com/gohmm/hmm/text/seg"
)

func init() {
	register("seg", segCommand)
	describers["seg"] = describeWith(seg.Load, describeSegmenter)
}

func segCommand() *cobra.Command {
	cmd := group("seg", "Cut Chinese text into words", segCutCommand(), segWordsCommand(), segTrainCommand(), segEvalCommand())
	cmd.Long = `Cut Chinese text, simplified or traditional, into words. It needs no training.

TEXT is a file of plain text, gzipped or not; without it, standard input is read. A CORPUS has a
sentence or a paragraph on each line, with spaces between its words.`
	cmd.Example = "  echo 我爱自然语言处理 | hmm seg cut"
	return cmd
}

// segSetup holds the flags that make a segmenter.
type segSetup struct {
	seg.Options
	model                               string
	dictionaries, added, removed, split []string
	encoding                            string
}

func addSegSetup(cmd *cobra.Command) *segSetup {
	s, flags := new(segSetup), cmd.Flags()
	flags.StringVar(&s.model, "model", "", "use the model in `FILE` (default: the built-in one)")
	flags.StringArrayVar(&s.dictionaries, "dict", nil, "add the words in `FILE`, in jieba's format; may be repeated")
	flags.StringArrayVar(&s.added, "add", nil, "add a `WORD`; may be repeated")
	flags.StringArrayVar(&s.removed, "remove", nil, "never cut out this `WORD`; may be repeated")
	flags.StringArrayVar(&s.split, "split", nil, "force `'A B'` apart; may be repeated")
	flags.BoolVar(&s.IgnoreCase, "ignore-case", false, "let your words match in upper and lower case")
	flags.BoolVar(&s.IgnoreWidth, "ignore-width", false, "let your words match in full and half width")
	addEncoding(cmd, &s.encoding)
	return s
}

func (s *segSetup) addNoHMM(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&s.KnownOnly, "no-hmm", false, "find only words that a dictionary has")
}

// build makes the segmenter, unless the output would replace one of its files or the other inputs.
func (s *segSetup) build(output string, inputs ...string) (*seg.Segmenter, error) {
	inputs = append(append(inputs, s.model), s.dictionaries...)
	if err := errors.Join(checkNotInput(output, inputs...), checkStdinOnce(inputs)); err != nil {
		return nil, wrongCall(err.Error())
	}
	m, err := loadSegmenter(s.model)
	if err != nil {
		return nil, err
	}
	segmenter := seg.New(m, s.Options)
	for _, path := range s.dictionaries {
		if err := withText(path, "", segmenter.LoadDictionary); errors.Is(err, seg.ErrNotUTF8) {
			return nil, fmt.Errorf("%w; save the dictionary as UTF-8", err)
		} else if err != nil {
			return nil, err
		}
	}
	for _, word := range s.added {
		err = errors.Join(err, segmenter.Add(seg.Entry{Word: word}))
	}
	for _, word := range s.removed {
		err = errors.Join(err, segmenter.Remove(word))
	}
	for _, parts := range s.split {
		err = errors.Join(err, segmenter.Split(strings.Fields(parts)...))
	}
	if err != nil {
		return nil, wrongCall(err.Error())
	}
	return segmenter, nil
}

// loadSegmenter gives the built-in model for no path, and for the word "default".
func loadSegmenter(path string) (*seg.Model, error) {
	if path == "" || path == "default" {
		return seg.Default(), nil
	}
	return loadWith(path, seg.Load)
}

// withText hands a file to use as UTF-8, and names it in any error.
func withText(path, encoding string, use func(io.Reader) error) error {
	err := withFile(path, func(file *os.File, name string) error {
		text, err := textfile.Open(file, encoding)
		if err == nil {
			err = use(text)
		}
		if failed, ok := errors.AsType[*os.PathError](err); err == nil || ok && failed.Op == "write" {
			return err
		}
		return fmt.Errorf("%s: %w", name, err)
	})
	if errors.Is(err, os.ErrNotExist) && !strings.ContainsAny(path, "./") && strings.ContainsFunc(path, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		return fmt.Errorf("%w; to give the text itself, pipe it in with echo", err)
	}
	return err
}

// readTexts joins what read makes of each file.
func readTexts[T any](paths []string, encoding string, read func(io.Reader) ([]T, error)) (all []T, err error) {
	for _, path := range paths {
		err := withText(path, encoding, func(text io.Reader) error {
			more, err := read(text)
			all = append(all, more...)
			return err
		})
		if errors.Is(err, seg.ErrNotUTF8) {
			err = fmt.Errorf("%w; %s", err, encodingHint)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

const encodingHint = "name its encoding, as in --encoding gbk"

func describeSegmenter(m *seg.Model) string {
	kind := "A fast"
	if m.Accurate() {
		kind = "An accurate"
	}
	return fmt.Sprintf("%s model that cuts text into words, with %s in its dictionary.\n", kind, counted(m.Words(), "word"))
}
