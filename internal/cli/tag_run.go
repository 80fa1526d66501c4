package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/table"
	"github.com/gohmm/hmm/text/tag"
)

func tagRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run MODEL FILE...",
		Short: "Tag each token",
		Long: `Print each token, a tab and its tag, with a blank line after each sentence.

Tags that a FILE has already are ignored. If the model knows speakers, each line begins with one.`,
		Example: `  hmm tag run pos.tag tokens.txt
  echo 'the wombat sleeps' | hmm tag run pos.tag - --lines`,
	}
	in := addTagInput(cmd, tag.ReadOptions{}, "MODEL", "FILE")
	out := addTextOutput(cmd, "write a line of JSON for each sentence, with its tokens, tags and spans")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		if err := checkNotInput(out.path, args...); err != nil {
			return err
		}
		if err := in.load(args[0]); err != nil {
			return err
		}
		return writeFile(out.path, func(w io.Writer) error {
			var text []byte
			return in.tagBlocks(args[1:], workers(cmd), func(c *tag.Corpus) error {
				if out.isJSON() {
					return writeTagsAsJSON(w, c, in.Model.Entities())
				}
				text = appendTagLines(text[:0], c)
				_, err := w.Write(text)
				return err
			})
		})
	})
	return cmd
}

// tagBlocks streams files through the model, some whole sentences at a time.
func (in *tagInput) tagBlocks(paths []string, workers int, visit func(*tag.Corpus) error) error {
	var c tag.Corpus
	var once sync.Once
	return in.each(paths, func(r *tag.Reader) (err error) {
		for ended := false; !ended; {
			c = tag.Corpus{Tokens: c.Tokens[:0], Ends: c.Ends[:0]}
			err = r.Read(&c, min(workers, 16)<<15)
			if ended = errors.Is(err, io.EOF); err != nil && !ended {
				return err
			}
			if in.Lines && !in.Model.Dialogue() {
				once.Do(func() { noteUnsplit(&c) })
			}
			if c.Tags, err = in.Model.TagAll(&c, workers); err != nil {
				return err
			}
			if err = visit(&c); err != nil {
				return err
			}
		}
		return nil
	})
}

// noteUnsplit looks at the first sentences for text as people write it, whose tags would be poor.
func noteUnsplit(c *tag.Corpus) {
	const enough = 20
	stuck, unspaced := regexp.MustCompile(`^\pL{3,}[.,!?]$`), regexp.MustCompile(`\p{Han}{5}`)
	for i := range min(len(c.Ends), enough) {
		switch from, to := c.Bounds(i); {
		case to-from == 1 && unspaced.MatchString(c.Tokens[from]):
			warn(fmt.Sprintf(`sentence %d is a single token; "hmm seg cut" puts spaces between Chinese words`, i+1))
			return
		case to > from && stuck.MatchString(c.Tokens[to-1]):
			warn(fmt.Sprintf("took %q for one token; set punctuation apart with spaces, as in the training text", c.Tokens[to-1]))
			return
		}
	}
}

func appendTagLines(text []byte, c *tag.Corpus) []byte {
	for sentence := range c.Ends {
		from, to := c.Bounds(sentence)
		for i := from; i < to; i++ {
			if c.Speakers != nil {
				text = append(append(text, c.Speakers[i]...), '\t')
			}
			text = append(append(text, c.Tokens[i]...), '\t')
			text = append(append(text, c.Tags[i]...), '\n')
		}
		text = append(text, '\n')
	}
	return text
}

func writeTagsAsJSON(w io.Writer, c *tag.Corpus, entities bool) error {
	type span struct {
		Type  string `json:"type"`
		Start int    `json:"start"`
		End   int    `json:"end"`
		Text  string `json:"text"`
	}
	type sentence struct {
		Speakers []string `json:"speakers,omitzero"`
		Tokens   []string `json:"tokens"`
		Tags     []string `json:"tags"`
		Spans    []span   `json:"spans,omitzero"`
	}
	buffer := bufio.NewWriterSize(w, 64<<10)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	for i := range c.Ends {
		from, to := c.Bounds(i)
		s := sentence{Tokens: c.Tokens[from:to], Tags: c.Tags[from:to]}
		if c.Speakers != nil {
			s.Speakers = c.Speakers[from:to]
		}
		if entities {
			s.Spans = []span{}
			for _, found := range tag.Spans(s.Tags) {
				s.Spans = append(s.Spans, span{found.Type, found.Start, found.End, found.Text(s.Tokens)})
			}
		}
		if err := encoder.Encode(s); err != nil {
			return err
		}
	}
	return buffer.Flush()
}

func tagSpansCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "spans MODEL FILE...",
		Short: "List the entities, such as names",
		Long: `Print a row for each entity: sentence, start, end, type and text.

Sentences count from 1, through all the files. Tokens count from 0 in each, and end is the one after the last.`,
		Example: "  echo 'Ada Lovelace lived in London' | hmm tag spans names.tag - --lines",
	}
	in, out := addTagInput(cmd, tag.ReadOptions{}, "MODEL", "FILE"), addOutput(cmd)
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		if err := in.load(args[0]); err != nil {
			return err
		}
		if !in.Model.Entities() {
			return fmt.Errorf(`%s has no entity tags, such as B-PER; use "hmm tag run"`, args[0])
		}
		sentences := 0
		return out.write(func(w *table.Writer) error {
			return in.tagBlocks(args[1:], workers(cmd), func(c *tag.Corpus) error {
				var places []float64
				var types, texts []string
				for i := range c.Ends {
					from, to := c.Bounds(i)
					sentences++
					for _, s := range tag.Spans(c.Tags[from:to]) {
						places = append(places, float64(sentences), float64(s.Start), float64(s.End))
						types, texts = append(types, s.Type), append(texts, s.Text(c.Tokens[from:to]))
					}
				}
				return w.Write(len(types), append(table.Floats(places, "sentence", "start", "end"), textColumn("type", types), textColumn("text", texts))...)
			})
		})
	})
	return cmd
}

// textColumn makes a column that has a text for each row.
func textColumn(name string, texts []string) table.Column {
	rows := make([]int32, len(texts))
	for i := range rows {
		rows[i] = int32(i)
	}
	return table.Codes(name, rows, texts)
}
