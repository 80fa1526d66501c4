package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/text/tag"
)

func init() {
	register("tag", tagCommand)
	describers["tag"] = describeWith(tag.Load, describeTagger)
}

func tagCommand() *cobra.Command {
	cmd := group("tag", "Tag parts of speech, names and dialogue acts",
		tagTrainCommand(), tagDiscoverCommand(), tagRunCommand(), tagSpansCommand(), tagEvalCommand())
	cmd.Long = `Learn to tag the words of sentences, or the utterances of dialogues.

A FILE has a token on each line, then its tags, with tabs between them. A blank line ends a sentence.
CoNLL-U and CSV are read too, gzipped or not. For dialogues, a line has the speaker (optional), the
utterance and its act, and a blank line or the end of a file ends a dialogue.`
	cmd.Example = `  hmm tag train examples/tagged.tsv -o pos.tag
  echo 'the wombat sleeps' | hmm tag run pos.tag - --lines`
	return cmd
}

// tagInput holds the flags that say how to read tokens.
type tagInput struct{ tag.ReadOptions }

// addTagInput makes a command take the named arguments, of which the last is one or more files.
func addTagInput(cmd *cobra.Command, o tag.ReadOptions, names ...string) *tagInput {
	in, flags := &tagInput{o}, cmd.Flags()
	names[len(names)-1] += "..."
	cmd.Args = arguments(names...)
	if o.Tags {
		flags.StringVar(&in.TagColumn, "column", "", "the tags are in column `K`, by number from 1 or by name (default: 2; in CoNLL-U, upos)")
	}
	flags.StringVar(&in.TokenColumn, "token-column", "", "the tokens are in column `K` (default: 1; in CoNLL-U, form)")
	if !o.Dialogue {
		usage := map[bool]string{false: "words with spaces between them", true: "tagged words, as in the/DET dog/NOUN"}
		flags.BoolVar(&in.Lines, "lines", false, "each line is a sentence of "+usage[o.Tags])
	}
	addEncoding(cmd, &in.Encoding)
	return in
}

// each hands the reader of each file to use.
func (in *tagInput) each(paths []string, use func(*tag.Reader) error) error {
	for _, path := range paths {
		err := withFile(path, func(file *os.File, name string) error {
			r, err := tag.NewReader(file, name, in.ReadOptions)
			if err != nil {
				return err
			}
			return use(r)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// readAll joins files. If the first has dialogues, all are read as dialogues.
func (in *tagInput) readAll(paths []string) (*tag.Corpus, error) {
	c := new(tag.Corpus)
	err := in.each(paths, func(r *tag.Reader) error {
		in.Dialogue = in.Dialogue || len(c.Tokens) == 0 && r.Dialogue()
		return r.ReadAll(c)
	})
	if err == nil && len(c.Tokens) == 0 {
		err = fmt.Errorf("%s: there are no tokens", strings.Join(paths, ", "))
	}
	return c, err
}

// load reads the model that the tokens are for.
func (in *tagInput) load(path string) (err error) {
	in.Model, err = loadWith(path, tag.Load)
	return err
}

func describeTagger(m *tag.Model) string {
	what := map[tag.Kind]string{
		tag.Trigram:  "A trigram HMM that tags words",
		tag.Accurate: "An accurate model that tags words",
		tag.Acts:     "A model that tags utterances",
		tag.Intents:  "An HMM of intents discovered in utterances",
	}[m.Kind()]
	if m.Entities() {
		what += " as parts of entities"
	}
	if m.Speakers() {
		what += ", given their speakers"
	}
	tags := printable(m.Tags())
	return fmt.Sprintf("%s.\n%s: %s\n", what, counted(len(tags), "tag"), strings.Join(tags, " "))
}
