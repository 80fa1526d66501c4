package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/speech/words"
	"github.com/gohmm/hmm/table"
)

func init() {
	register("speech", speechCommand)
	describers["speech"] = describeWith(words.Load, speechSummary)
}

func speechCommand() *cobra.Command {
	return group("speech", "Recognise spoken words, learnt from your own recordings",
		speechTrainCommand(), speechRunCommand(), speechAlignCommand(), speechEvalCommand())
}

func speechTrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train LIST -o MODEL",
		Short: "Learn words from recordings and their transcripts",
		Long: `Learn a recogniser. LIST is a table with the columns file and text: a WAV or FLAC file, relative to
LIST, and the words that are said in it. No times are needed.

Each word gets a model of its own. With --lexicon each phoneme does, and words that were never
recorded can be recognised too.`,
		Example: `  hmm speech train recordings/list.csv -o digits.hmm
  hmm speech train recordings/list.csv --lexicon digits.dict -o digits.hmm`,
		Args: arguments("LIST"),
	}
	options, in := words.Options{Note: warn}, addSpeechList(cmd)
	flags := cmd.Flags()
	path := addModelOutput(cmd)
	lexicon := flags.String("lexicon", "", "learn phonemes, by the pronunciations in `FILE` (CMUdict's format)")
	flags.Var((*positive)(&options.Components), "components", "at most `N` Gaussians in a state (default: 4, or 16 for phonemes)")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		list, err := in.read(args[0])
		if err != nil {
			return err
		}
		if err := checkNotInput(*path, append([]string{args[0], *lexicon}, list.paths...)...); err != nil {
			return err
		}
		if *lexicon != "" {
			if options.Lexicon, err = loadWith(*lexicon, words.ReadLexicon); err != nil {
				return err
			}
		}
		recordings, err := in.recordings(list)
		if err != nil {
			return err
		}
		options.Seed, options.Workers = seed(cmd), workers(cmd)
		m, err := words.Train(cmd.Context(), recordings, options)
		if err != nil {
			return err
		}
		return saveWith(*path, m.Save, speechSummary(m))
	})
	return cmd
}

func speechSummary(m *words.Model) string {
	const mostShown = 30
	list := func(title string, names []string) string {
		text := fmt.Sprintf("%s (%d): %s", title, len(names), strings.Join(names[:min(len(names), mostShown)], " "))
		if len(names) > mostShown {
			text += " ..."
		}
		return text + "\n"
	}
	text := fmt.Sprintf("A speech recogniser of %d states.\n", m.States()) + list("words", printable(m.Vocabulary()))
	if phonemes := m.Phonemes(); phonemes != nil {
		text += list("phonemes", printable(phonemes))
	}
	return text
}

// speechList is a table of recordings and their transcripts.
type speechList struct {
	names []string // as the table spells them
	paths []string
	texts []string
}

// listInput holds the flags that say how to read a speechList and its sounds.
type listInput struct {
	*audioInput
	table input
}

func addSpeechList(cmd *cobra.Command) *listInput {
	in := &listInput{addAudio(cmd), input{cmd: cmd, options: table.Options{Sequence: "file", Columns: []string{"text"}, Header: table.WithHeader}}}
	addEncoding(cmd, &in.table.options.Encoding)
	return in
}

func (in *listInput) read(path string) (list speechList, err error) {
	err = in.table.read(path, table.Shape{Kind: table.Symbols, Verbatim: true}, func(r *table.Reader) error {
		rows, err := r.ReadAll()
		if err != nil {
			return err
		}
		for row := range rows.Len {
			name, text := r.Sequences()[rows.Sequence[row]], ""
			if code := rows.Symbols[row]; code != table.Missing {
				text = r.Symbols()[code]
			}
			file := name
			if !filepath.IsAbs(name) {
				file = filepath.Join(filepath.Dir(path), strings.ReplaceAll(name, `\`, "/"))
			}
			if _, err := os.Stat(file); err != nil {
				return r.ErrorAt(rows.Line(row), -1, fmt.Errorf("there is no file %s; paths are relative to the list", file))
			}
			list.names, list.paths, list.texts = append(list.names, name), append(list.paths, file), append(list.texts, text)
		}
		return nil
	})
	return list, err
}

func (in *listInput) recordings(list speechList) ([]words.Recording, error) {
	sounds, err := in.readAll(list.paths)
	recordings := make([]words.Recording, len(sounds))
	for i, sound := range sounds {
		recordings[i] = words.Recording{Name: list.paths[i], Sound: sound, Text: list.texts[i]}
	}
	return recordings, err
}
