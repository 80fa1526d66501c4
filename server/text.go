package server

import (
	"bytes"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gohmm/hmm/internal/textfile"
	"github.com/gohmm/hmm/text/seg"
	"github.com/gohmm/hmm/text/tag"
)

// The limits on text.
const (
	longestText = 1 << 20 // bytes
	mostTokens  = 200_000
)

// plainText reads a body that is not JSON.
func (r *request) plainText() (string, error) {
	decoded, err := textfile.Open(bytes.NewReader(r.body), "")
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(decoded)
	if err == nil && !utf8.Valid(text) {
		return "", malformed("the body is not UTF-8")
	}
	return string(text), err
}

type segmenter struct{ model *seg.Model }

func (*segmenter) describe() description {
	return description{Kind: "seg", Operations: []string{"segment"}}
}

type passage struct {
	Text *string `json:"text"`
}

type words struct {
	Tokens []token `json:"tokens"`
	remarks
}

type token struct {
	Text       string   `json:"text"`
	Start      int      `json:"start" jsonschema:"in bytes of UTF-8, from the start of the text"`
	End        int      `json:"end"`
	CharStart  int      `json:"char_start" jsonschema:"in code points"`
	CharEnd    int      `json:"char_end"`
	Part       bool     `json:"part,omitempty" jsonschema:"a shorter word inside the next one that is not a part"`
	Tag        string   `json:"tag,omitempty"`
	Confidence *float64 `json:"confidence,omitempty"`
}

func (s *segmenter) segment(r *request) (_ answer, err error) {
	o := seg.Options{Search: r.flag("search"), Tags: r.flag("tags"), Confidence: r.flag("confidence")}
	body := passage{Text: new("")}
	if r.isText() {
		*body.Text, err = r.plainText()
	} else {
		body, err = readJSON[passage](r, `{"text": "我爱自然语言处理"}`)
	}
	switch {
	case r.badOption != nil:
		return nil, r.badOption
	case err != nil:
		return nil, err
	case body.Text == nil:
		return nil, malformed(`"text" is absent`)
	case len(*body.Text) > longestText:
		return nil, tooMuch("a text has at most %d bytes; send it in parts", longestText)
	}
	found := seg.New(s.model, o).Tokens(*body.Text)
	a := &words{Tokens: make([]token, len(found))}
	for i, t := range found {
		if a.Tokens[i] = (token{t.Text, t.Start, t.End, t.CharStart, t.CharEnd, t.Part, t.Tag, nil}); o.Confidence {
			a.Tokens[i].Confidence = new(math.Round(t.Confidence*1000) / 1000) // as the command prints it
		}
	}
	return a, nil
}

type tagger struct{ model *tag.Model }

func (t *tagger) describe() description {
	return description{Kind: "tag", Operations: []string{"tag"}, Labels: t.model.Tags(), MaxRows: mostTokens}
}

type sentences struct {
	Sentences [][]string `json:"sentences,omitempty" jsonschema:"the tokens of each sentence, or the utterances of each dialogue"`
	Speakers  [][]string `json:"speakers,omitempty" jsonschema:"who said each utterance, for a model that knows speakers"`
	Text      string     `json:"text,omitempty" jsonschema:"in place of those: a sentence on each line, with spaces between its tokens"`
}

type tagging struct {
	Sentences []tagged `json:"sentences"`
	remarks
}

type tagged struct {
	Tokens []string `json:"tokens"`
	Tags   []string `json:"tags"`
	Spans  []span   `json:"spans,omitzero" jsonschema:"the entities, if the model marks any"`
}

type span struct {
	Type  string `json:"type"`
	Start int    `json:"start" jsonschema:"the first token, from 0"`
	End   int    `json:"end" jsonschema:"the one after the last"`
	Text  string `json:"text"`
}

func (t *tagger) tag(r *request) (answer, error) {
	c, err := t.read(r)
	if err != nil {
		return nil, err
	}
	if len(c.Tokens) > mostTokens {
		return nil, tooMuch("a request has at most %d tokens; send them in parts", mostTokens)
	}
	tags, err := t.model.TagAll(c, 1)
	if err != nil {
		return nil, err
	}
	a := &tagging{Sentences: make([]tagged, len(c.Ends))}
	for i := range a.Sentences {
		from, to := c.Bounds(i)
		s := tagged{Tokens: c.Tokens[from:to], Tags: tags[from:to]}
		if t.model.Entities() {
			s.Spans = []span{}
			for _, e := range tag.Spans(s.Tags) {
				s.Spans = append(s.Spans, span{Type: e.Type, Start: e.Start, End: e.End, Text: e.Text(s.Tokens)})
			}
		}
		a.Sentences[i] = s
	}
	return a, nil
}

func (t *tagger) read(r *request) (c *tag.Corpus, err error) {
	var body sentences
	if r.isText() {
		body.Text, err = r.plainText()
	} else {
		body, err = readJSON[sentences](r, `{"sentences": [["the", "wombat", "sleeps"]]}`)
	}
	switch {
	case err != nil:
		return nil, err
	case (body.Text == "") == (len(body.Sentences) == 0):
		return nil, malformed(`give either "sentences" or "text"`)
	case body.Text != "":
		return t.readLines(body.Text)
	case slices.ContainsFunc(body.Sentences, func(tokens []string) bool { return len(tokens) == 0 || slices.Contains(tokens, "") }):
		return nil, errors.New("a sentence or a token is empty")
	}
	c = new(tag.Corpus)
	for _, tokens := range body.Sentences {
		c.Add(tokens, nil)
	}
	if t.model.Speakers() {
		if !slices.EqualFunc(body.Speakers, body.Sentences, func(a, b []string) bool { return len(a) == len(b) }) {
			return nil, errors.New(`this model needs "speakers", with one for each utterance`)
		}
		c.Speakers = slices.Concat(body.Speakers...)
	}
	return c, nil
}

func (t *tagger) readLines(text string) (*tag.Corpus, error) {
	reader, err := tag.NewReader(strings.NewReader(text), "the text", tag.ReadOptions{Model: t.model, Lines: !t.model.Dialogue()})
	if err != nil {
		return nil, err
	}
	c := new(tag.Corpus)
	if err := reader.Read(c, mostTokens+1); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return c, nil
}
