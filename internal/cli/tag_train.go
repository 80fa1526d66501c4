package cli

import (
	"fmt"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/text/tag"
)

func tagTrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train FILE... -o MODEL",
		Short: "Learn a tagger from tagged sentences or dialogues",
		Long: `Learn a tagger from files with a token and a tag on each line, or from CoNLL-U.

Tags such as B-PER, I-PER and O are taken for entities, and tokens of several words for utterances.
The default model for words is a trigram HMM; --accurate is slower and makes fewer mistakes.`,
		Example: `  hmm tag train examples/tagged.tsv -o pos.tag
  hmm tag train treebank.conllu --column xpos --accurate -o penn.tag
  hmm tag train dialogues/*.txt -o acts.tag`,
	}
	in := addTagInput(cmd, tag.ReadOptions{Tags: true}, "FILE")
	accurate := cmd.Flags().Bool("accurate", false, "train a slower model that makes fewer mistakes")
	cmd.Flags().BoolVar(&in.Dialogue, "dialogue", false, "the tokens are utterances, however short")
	makeTagger(cmd, in, func(c *tag.Corpus, o tag.Options) (*tag.Model, string, error) {
		o.Accurate, o.Dialogue = *accurate, in.Dialogue
		m, err := tag.Train(cmd.Context(), c, o)
		return m, "", err
	})
	return cmd
}

func tagDiscoverCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "discover FILE... --intents N -o MODEL",
		Short: "Find the intents in dialogues that have no tags",
		Long: `Sort utterances into N intents, by their words and by what comes before and after them.

Each line has an utterance, or a speaker, a tab and an utterance. A blank line ends a dialogue.
The intents are numbered from 0, commonest first, and the summary gives the typical words of each.`,
		Example: `  hmm tag discover chats.tsv --intents 8 -o intents.tag
  hmm tag run intents.tag chats.tsv`,
	}
	in, intents := addTagInput(cmd, tag.ReadOptions{Dialogue: true}, "FILE"), new(positive)
	cmd.Flags().Var(intents, "intents", "find `N` intents")
	cobra.CheckErr(cmd.MarkFlagRequired("intents"))
	makeTagger(cmd, in, func(c *tag.Corpus, o tag.Options) (*tag.Model, string, error) {
		m, err := tag.Discover(cmd.Context(), c, int(*intents), o)
		if err != nil {
			return nil, "", err
		}
		found, err := m.TagAll(c, o.Workers)
		return m, describeIntents(c.Tokens, found, int(*intents)), err
	})
	return cmd
}

// makeTagger completes a command that learns a model, saves it, and prints a summary with some details.
func makeTagger(cmd *cobra.Command, in *tagInput, learn func(*tag.Corpus, tag.Options) (*tag.Model, string, error)) {
	path := addModelOutput(cmd)
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		if err := checkNotInput(*path, args...); err != nil {
			return err
		}
		debug.SetGCPercent(400) // nearly all that training allocates stays in use, so collecting it is wasted
		c, err := in.readAll(args)
		if err != nil {
			return err
		}
		m, details, err := learn(c, tag.Options{Seed: seed(cmd), Workers: workers(cmd)})
		if err != nil {
			return err
		}
		token, sentence := "token", "sentence"
		if m.Dialogue() {
			token, sentence = "utterance", "dialogue"
		}
		return saveWith(*path, m.Save, fmt.Sprintf("Learnt from %s in %s.\n%s%s", counted(len(c.Tokens), token), counted(len(c.Ends), sentence), describeTagger(m), details))
	})
}

func describeIntents(utterances, found []string, intents int) string {
	keywords, counts := tag.Keywords(utterances, found, 8), map[string]int{}
	for _, intent := range found {
		counts[intent]++
	}
	rows := [][]string{{"intent", "utterances", "typical words"}}
	for i := range intents {
		intent := strconv.Itoa(i)
		rows = append(rows, []string{intent, strconv.Itoa(counts[intent]), strings.Join(printable(keywords[intent]), " ")})
	}
	return "\n" + aligned(rows)
}
