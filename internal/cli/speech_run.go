package cli

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/internal/textfile"
	"github.com/gohmm/hmm/metrics"
	"github.com/gohmm/hmm/speech/words"
	"github.com/gohmm/hmm/table"
)

// recognition holds the flags that run and eval share.
type recognition struct {
	grammar words.Grammar
	phrases string
	adapt   bool
	network *string
}

func addRecognition(cmd *cobra.Command) *recognition {
	r, flags := &recognition{network: addNetwork(cmd, "speech")}, cmd.Flags()
	flags.BoolVar(&r.grammar.Connected, "connected", false, "allow any number of words in a recording")
	flags.StringVar(&r.phrases, "phrases", "", "allow just the phrases in `FILE`, one on each line")
	flags.BoolVar(&r.adapt, "adapt", false, "the recordings are all of one speaker: adapt to that voice first")
	return r
}

func (r *recognition) run(model string, in *audioInput, paths []string) ([]words.Transcript, error) {
	m, err := loadSpeech(model, *r.network)
	if err != nil {
		return nil, err
	}
	if r.phrases != "" {
		if r.grammar.Phrases, err = loadWith(r.phrases, readPhrases); err != nil {
			return nil, err
		}
		model = r.phrases // the likelier cause of a fault in the grammar
	}
	recogniser, err := m.NewRecogniser(r.grammar)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", model, err)
	}
	if r.adapt {
		sounds, err := in.readAll(paths)
		if err != nil {
			return nil, err
		}
		_, transcripts, err := recogniser.Adapt(in.cmd.Context(), sounds, workers(in.cmd))
		return transcripts, err
	}
	transcripts := make([]words.Transcript, len(paths))
	return transcripts, in.each(paths, func(i int, s audio.Sound) (err error) {
		transcripts[i], err = recogniser.Recognise(s)
		return err
	})
}

func readPhrases(file io.Reader) ([]string, error) {
	decoded, err := textfile.Open(file, "")
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(decoded)
	return strings.Split(strings.ReplaceAll(string(text), "\r", "\n"), "\n"), err
}

func speechRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run MODEL AUDIO...",
		Short: "Print what is said in each recording",
		Long: `Print the columns file and text. AUDIO is a WAV or FLAC file, a folder of them, or - for standard input.

A recording is taken to hold one word, or one of the phrases that MODEL was trained on, unless
--connected or --phrases allows more. Silence gives an empty text.`,
		Example: `  hmm speech run digits.hmm clip.wav
  hmm speech run digits.hmm phone-number.wav --connected --times`,
		Args: someArguments("MODEL", "AUDIO"),
	}
	in, out, r := addAudio(cmd), addOutput(cmd), addRecognition(cmd)
	times := cmd.Flags().Bool("times", false, "print a row for each word, with its start, end and confidence")
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		paths, err := soundFiles(args[1:])
		if err != nil {
			return err
		}
		if err := checkNotInput(out.path, append([]string{r.phrases}, paths...)...); err != nil {
			return err
		}
		transcripts, err := r.run(args[0], in, paths)
		if err != nil {
			return err
		}
		nameStdin(paths)
		if *times {
			return writeWordTimes(out, paths, transcripts)
		}
		texts := make([]string, len(paths))
		for i, t := range transcripts {
			texts[i] = t.Text()
		}
		return out.write(func(w *table.Writer) error {
			return w.Write(len(paths), textColumn("file", paths), textColumn("text", texts))
		})
	})
	return cmd
}

// nameStdin replaces -, since a cell that begins with it would be guarded as a formula.
func nameStdin(paths []string) {
	if i := slices.Index(paths, "-"); i >= 0 {
		paths[i] = "stdin"
	}
}

// someArguments is arguments, with any number more of the last.
func someArguments(names ...string) cobra.PositionalArgs {
	names[len(names)-1] += "..."
	return arguments(names...)
}

func writeWordTimes(out *output, files []string, transcripts []words.Transcript) error {
	var sources []int32
	var texts []string
	var values []float64
	for i, t := range transcripts {
		for _, w := range t.Words {
			sources, texts = append(sources, int32(i)), append(texts, w.Text)
			values = append(values, w.Start, w.End, math.Round(1e4*w.Confidence)/1e4)
		}
	}
	columns := []table.Column{table.Codes("file", sources, files), textColumn("word", texts)}
	return out.write(func(w *table.Writer) error {
		return w.Write(len(texts), append(columns, table.Floats(values, "start", "end", "confidence")...)...)
	})
}

func writePhonemeTimes(out *output, files []string, transcripts []words.Transcript) error {
	var sources []int32
	var texts, phonemes []string
	var values []float64
	for i, t := range transcripts {
		for _, w := range t.Words {
			for _, p := range w.Phonemes {
				sources, texts, phonemes = append(sources, int32(i)), append(texts, w.Text), append(phonemes, p.Text)
				values = append(values, p.Start, p.End)
			}
		}
	}
	columns := []table.Column{table.Codes("file", sources, files), textColumn("word", texts), textColumn("phoneme", phonemes)}
	return out.write(func(w *table.Writer) error {
		return w.Write(len(texts), append(columns, table.Floats(values, "start", "end")...)...)
	})
}

func speechAlignCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "align MODEL (LIST | AUDIO TEXT)",
		Short: "Find when each word or phoneme of a transcript is said",
		Long: `Print a row for each word, with its start and end in seconds. Give one recording and its words,
or a table with the columns file and text, as for training.`,
		Example: `  hmm speech align digits.hmm pin.wav "four one nine two"
  hmm speech align digits.hmm recordings/list.csv --phonemes`,
		Args: someArguments("MODEL", "LIST"),
	}
	in, out := addSpeechList(cmd), addOutput(cmd)
	phonemes := cmd.Flags().Bool("phonemes", false, "print a row for each phoneme; the model must have been trained with --lexicon")
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		m, err := loadWith(args[0], words.Load)
		if err != nil {
			return err
		}
		write := writeWordTimes
		if *phonemes {
			if write = writePhonemeTimes; m.Phonemes() == nil {
				return wrongCall(args[0] + " is a model of whole words; for phonemes, train with --lexicon")
			}
		}
		list := speechList{args[1:2], args[1:2], []string{strings.Join(args[2:], " ")}}
		if len(args) == 2 {
			if isSoundName(args[1]) {
				return wrongCall(fmt.Sprintf("TEXT is missing: give the words that are said in %s", args[1]))
			}
			if list, err = in.read(args[1]); err != nil {
				return err
			}
		}
		if err := checkNotInput(out.path, list.paths...); err != nil {
			return err
		}
		transcripts := make([]words.Transcript, len(list.paths))
		err = in.each(list.paths, func(i int, s audio.Sound) (err error) {
			transcripts[i], err = m.Align(s, list.texts[i])
			return err
		})
		if err != nil {
			return err
		}
		nameStdin(list.names)
		return write(out, list.names, transcripts)
	})
	return cmd
}

func speechEvalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval MODEL LIST",
		Short: "Measure the word error rate",
		Long: `Recognise the recordings of LIST, a table with the columns file and text, and compare.

wer is substitutions, deletions and insertions over words. accuracy is the share of files with none.`,
		Example: "  hmm speech eval digits.hmm recordings/test.csv",
		Args:    arguments("MODEL", "LIST"),
	}
	in, out, r := addSpeechList(cmd), addOutput(cmd), addRecognition(cmd)
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		list, err := in.read(args[1])
		if err != nil {
			return err
		}
		if err := checkNotInput(out.path, append([]string{r.phrases}, list.paths...)...); err != nil {
			return err
		}
		transcripts, err := r.run(args[0], in.audioInput, list.paths)
		if err != nil {
			return err
		}
		var all words.Errors
		var files metrics.Tally
		for i, t := range transcripts {
			e := words.Compare(list.texts[i], t.Text())
			all.Add(e)
			files.Count(e.Total() == 0)
		}
		if all.Words > files.Total && !r.grammar.Connected && r.phrases == "" && 2*all.Deletions > all.Words-files.Total {
			warn("many words were missed; for recordings of several words, give --connected")
		}
		values := []float64{
			float64(files.Total), float64(all.Words), float64(all.Substitutions), float64(all.Deletions), float64(all.Insertions), all.Rate(), files.Accuracy(),
		}
		return out.write(func(w *table.Writer) error {
			return w.Write(1, table.Floats(values, "files", "words", "substitutions", "deletions", "insertions", "wer", "accuracy")...)
		})
	})
	return cmd
}
