package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/neural"
	"github.com/gohmm/hmm/text/tag"
)

// bertTagger holds the flags of neural tag.
type bertTagger struct {
	options            neural.ChainOptions
	vocabulary, config string
	mostPieces         positive
}

func neuralTagCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tag NETWORK.onnx FILE...",
		Short: "Tag words with a BERT-style token classifier",
		Long: `Print each token, a tab and its tag, with a blank line after each sentence. FILE is as for "hmm tag run".

Words are split into the pieces of a WordPiece vocabulary, and each gets the outputs of its first.
The names of the tags, and the most pieces that the network takes, come from its config.json.`,
		Example: "  echo 'Ada Lovelace lived in London' | hmm neural tag bert/model.onnx - --lines --order iob",
	}
	b, in, flags := new(bertTagger), addTagInput(cmd, tag.ReadOptions{}, "NETWORK", "FILE"), cmd.Flags()
	flags.StringVar(&b.vocabulary, "vocabulary", "", "the `FILE` with a piece on each line (default: vocab.txt beside NETWORK)")
	flags.StringSliceVar(&b.options.States, "names", nil, "the tags are `A,B`, in the order of the outputs, and there is no config.json")
	flags.Var(&b.mostPieces, "pieces", "run at most `N` pieces at once (default: from config.json, or 512)")
	addOrder(cmd, &b.options.Order)
	path := flags.StringP("output", "o", "", "write to `FILE`")
	asJSON := flags.Bool("json", false, "write a line of JSON for each sentence, with its tokens, tags and, with --order, spans")
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		b.vocabulary, b.config = cmp.Or(b.vocabulary, filepath.Join(filepath.Dir(args[0]), "vocab.txt")), filepath.Join(filepath.Dir(args[0]), "config.json")
		if err := checkNotInput(*path, append([]string{b.vocabulary, b.config}, args...)...); err != nil {
			return err
		}
		network, err := loadONNX(args[0], "")
		if err != nil {
			return err
		}
		vocabulary, err := b.readFiles()
		if err != nil {
			return err
		}
		c, err := in.readAll(args[1:])
		if err != nil {
			return err
		}
		if err := b.tag(cmd, network, vocabulary, c); err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		return writeFile(*path, func(w io.Writer) error {
			if *asJSON {
				return writeTagsAsJSON(w, c, b.options.Order != "")
			}
			_, err := w.Write(appendTagLines(nil, c))
			return err
		})
	})
	return cmd
}

func (b *bertTagger) readFiles() (vocabulary []string, err error) {
	err = withText(b.vocabulary, "", func(r io.Reader) error {
		text, err := io.ReadAll(r)
		for line := range strings.Lines(strings.TrimRight(string(text), "\r\n")) {
			vocabulary = append(vocabulary, strings.TrimRight(line, "\r\n"))
		}
		return err
	})
	if err != nil || b.options.States != nil {
		return vocabulary, err
	}
	var config struct {
		Tags      map[int]string `json:"id2label"`
		Positions positive       `json:"max_position_embeddings"`
	}
	err = withText(b.config, "", func(r io.Reader) error { return json.NewDecoder(r).Decode(&config) })
	for id := range len(config.Tags) {
		b.options.States = append(b.options.States, config.Tags[id])
	}
	if err == nil && (len(config.Tags) == 0 || slices.Contains(b.options.States, "")) {
		err = fmt.Errorf("%s: id2label does not name the tags from 0 up", b.config)
	}
	if b.mostPieces = cmp.Or(b.mostPieces, config.Positions); err != nil {
		return nil, fmt.Errorf("%w; you can name the tags with --names", err)
	}
	return vocabulary, nil
}

func (b *bertTagger) tag(cmd *cobra.Command, network ONNXNetwork, vocabulary []string, c *tag.Corpus) error {
	var sentences [][]string
	for i := range c.Ends {
		from, to := c.Bounds(i)
		sentences = append(sentences, c.Tokens[from:to])
	}
	logits, err := network.RunWords(sentences, vocabulary, int(b.mostPieces))
	if err != nil {
		return err
	}
	b.options.OrderOnly = true
	m, err := neural.Fit(cmd.Context(), logits, b.options)
	if err != nil {
		return err
	}
	path, err := m.Decode(logits, workers(cmd))
	for _, state := range path.States {
		c.Tags = append(c.Tags, b.options.States[state])
	}
	return err
}
