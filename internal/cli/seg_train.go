package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/table"
	"github.com/gohmm/hmm/text/seg"
)

// segTraining holds the flags of "hmm seg train".
type segTraining struct {
	accurate, raw  bool
	init, encoding string
	rounds         positive
}

func segTrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train CORPUS... -o MODEL",
		Short: "Learn a segmenter from text that is cut into words",
		Long: `Learn a model from files with a sentence or a paragraph on each line, and spaces between words.
Tags, as in 迈向/v, are ignored.

With --raw the text has no spaces, and is learnt by Baum-Welch: from nothing, which cuts far worse
than the built-in model, or from --init, which helps if that model's corpus was small.`,
		Example: `  hmm seg train corpus.txt -o fast.seg
  hmm seg train corpus.txt --accurate -o accurate.seg
  hmm seg train archive.txt --raw --init fast.seg -o adapted.seg`,
		Args: arguments("CORPUS..."),
	}
	var t segTraining
	flags := cmd.Flags()
	path := addModelOutput(cmd)
	flags.BoolVar(&t.accurate, "accurate", false, "train a slower model that makes fewer mistakes")
	flags.BoolVar(&t.raw, "raw", false, "learn from text that has no spaces between words")
	flags.StringVar(&t.init, "init", "", "with --raw, adapt the model in `FILE`; \"default\" is the built-in one")
	flags.Var(&t.rounds, "iterations", "with --raw, run `K` rounds (default: 10, or 3 with --init)")
	addEncoding(cmd, &t.encoding)
	cmd.MarkFlagsMutuallyExclusive("accurate", "raw")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		if !t.raw && (t.init != "" || t.rounds != 0) {
			return wrongCall("--init and --iterations go with --raw")
		}
		if err := checkNotInput(*path, args...); err != nil {
			return err
		}
		train := t.fromCorpus
		if t.raw {
			train = t.fromRawText
		}
		m, err := train(cmd, args)
		if err != nil {
			return err
		}
		return saveWith(*path, m.Save, describeSegmenter(m))
	})
	return cmd
}

func (t *segTraining) fromCorpus(cmd *cobra.Command, paths []string) (*seg.Model, error) {
	sentences, err := readTexts(paths, t.encoding, seg.ReadCorpus)
	switch {
	case errors.Is(err, seg.ErrUnsegmented):
		return nil, fmt.Errorf("%w; to learn from such text, give --raw", err)
	case err != nil:
		return nil, err
	case t.accurate:
		return seg.TrainAccurate(cmd.Context(), sentences, seed(cmd))
	}
	return seg.Train(sentences)
}

func (t *segTraining) fromRawText(cmd *cobra.Command, paths []string) (*seg.Model, error) {
	lines, err := readTexts(paths, t.encoding, seg.ReadLines)
	if err != nil {
		return nil, err
	}
	if t.init == "" {
		return seg.Learn(cmd.Context(), lines, cmp.Or(int(t.rounds), 10))
	}
	m, err := loadSegmenter(t.init)
	if err != nil {
		return nil, err
	}
	return m.Adapt(cmd.Context(), lines, cmp.Or(int(t.rounds), 3))
}

func segEvalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval CORPUS",
		Short: "Score a segmenter against text that is cut into words",
		Long: `Take the spaces out of CORPUS, cut it again, and print precision, recall and F1. A word is correct
if both of its ends are. unseen counts the words of CORPUS that no dictionary of the segmenter has.`,
		Example: "  hmm seg eval test.txt --model accurate.seg",
		Args:    arguments("CORPUS"),
	}
	setup, out := addSegSetup(cmd), addOutput(cmd)
	setup.addNoHMM(cmd)
	list := cmd.Flags().String("vocabulary", "", "count as unseen the words that are not in `FILE`")
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		s, err := setup.build(out.path, args[0], *list)
		if err != nil {
			return err
		}
		known, err := readVocabulary(*list, setup.encoding)
		if err != nil {
			return err
		}
		sentences, err := readTexts(args, setup.encoding, seg.ReadCorpus)
		if err != nil {
			return err
		}
		q := s.Evaluate(sentences, known)
		columns := table.Floats([]float64{
			float64(q.Reference), float64(q.Predicted), float64(q.Correct), q.Precision(), q.Recall(), q.F1(), float64(q.Unknown.Total), q.Unknown.Accuracy(),
		}, "reference", "predicted", "correct", "precision", "recall", "f1", "unseen", "unseen_recall")
		return out.write(func(w *table.Writer) error { return w.Write(1, columns...) })
	})
	return cmd
}

// readVocabulary gives nil for no path.
func readVocabulary(path, encoding string) (known func(word string) bool, err error) {
	if path == "" {
		return nil, nil
	}
	lines, err := readTexts([]string{path}, encoding, seg.ReadLines)
	words := map[string]bool{}
	for _, line := range lines {
		for word := range strings.FieldsSeq(line) {
			words[word] = true
		}
	}
	return func(word string) bool { return words[word] }, err
}
