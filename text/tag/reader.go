package tag

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gohmm/hmm/internal/textfile"
)

// ReadOptions says how to read a file. What is left out is worked out from its first lines.
type ReadOptions struct {
	// Tags says that the file must have tags. Otherwise they are ignored.
	Tags bool
	// Model is the model that the tokens are for. It says whether they are utterances, and helps
	// to tell which column has the tags.
	Model *Model
	// Dialogue says that the tokens are utterances.
	Dialogue bool
	// Lines says that each line is a sentence, of tokens with spaces between them. With Tags, they
	// are written as dog/NOUN.
	Lines bool
	// The columns, by number from 1 or by name. CoNLL-U's are named form, lemma, upos and xpos.
	TokenColumn, TagColumn string
	// Encoding is a name such as gbk. The default is UTF-8, or what a byte order mark says.
	Encoding string
}

// Reader reads a token from each line of a file in columns or in CoNLL-U. A blank line ends a
// sentence. The file may be gzipped.
type Reader struct {
	name string
	lines
	layout
	row      []string
	sentence string // the last value in its column
}

// NewReader looks at the start of a file. The name is for messages.
func NewReader(in io.Reader, name string, o ReadOptions) (*Reader, error) {
	text, err := textfile.Open(in, o.Encoding)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	r := &Reader{name: name, lines: lines{in: text}}
	head, err := r.head()
	if err == nil {
		r.layout, err = findLayout(head, o)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return r, nil
}

// Dialogue tells whether the tokens are whole utterances.
func (r *Reader) Dialogue() bool { return r.dialogue }

// Read adds whole sentences to c until it has at least so many tokens. At the end of the file it
// returns io.EOF, having added what was left.
func (r *Reader) Read(c *Corpus, tokens int) error {
	for c.start(len(c.Ends)) < tokens {
		line, err := r.next()
		if err == nil {
			err = r.take(line, c)
		}
		if errors.Is(err, io.EOF) {
			c.endSentence()
			return io.EOF
		} else if err != nil {
			return fmt.Errorf("%s, line %d: %w", r.name, r.number, err)
		}
	}
	return nil
}

// ReadAll adds the rest of the file to c.
func (r *Reader) ReadAll(c *Corpus) error {
	if err := r.Read(c, maxTokens); !errors.Is(err, io.EOF) {
		return cmp.Or(err, fmt.Errorf("%s has more than %d tokens", r.name, maxTokens))
	}
	return nil
}

func (r *Reader) take(line string, c *Corpus) (err error) {
	switch {
	case blank(line), startsDocument(line):
		c.endSentence()
		return nil
	case r.delimiter == sentences:
		return r.takeSentence(line, c)
	case r.comment(line):
		return nil
	case line == r.header: // files that were joined repeat it
		if r.width == 1 {
			r.header = "" // but from here on this one is a token
		}
		return nil
	}
	if r.row, err = r.split(r.row[:0], line); err != nil {
		return err
	}
	switch {
	case r.row[0] == "" && strings.Join(r.row, "") == "":
		c.endSentence()
	case len(r.row) < r.needed, len(r.row) != r.width && (r.delimiter != '\t' || r.dialogue && r.tag != none || len(r.row) == 1 && strings.Contains(line, " ")):
		return r.wrongWidth(len(r.row))
	case r.numbered && strings.ContainsAny(r.row[0], "-."): // a multiword token or an empty node
	default:
		return r.takeRow(c)
	}
	return nil
}

func (r *Reader) takeRow(c *Corpus) error {
	token := r.row[r.token]
	if token == "" && !r.dialogue {
		return fmt.Errorf("column %d has no token", r.token+1)
	}
	if r.group != none && r.row[r.group] != "" && r.row[r.group] != r.sentence {
		c.endSentence()
		r.sentence = r.row[r.group]
	}
	if r.tag != none {
		if tag := r.row[r.tag]; tag == "" || tag == "_" && r.numbered {
			return fmt.Errorf("%q has no tag in column %d", token, r.tag+1)
		}
		c.Tags = append(c.Tags, r.row[r.tag])
	}
	if r.speaker != none {
		c.Speakers = append(c.Speakers, r.row[r.speaker])
	}
	c.Tokens = append(c.Tokens, token)
	return nil
}

func (r *Reader) takeSentence(line string, c *Corpus) error {
	for token := range strings.FieldsSeq(line) {
		if r.tag != none {
			slash := strings.LastIndexByte(token, '/')
			if slash < 1 || slash == len(token)-1 {
				return fmt.Errorf("%q is not a token and a tag, as in dog/NOUN", token)
			}
			token, c.Tags = token[:slash], append(c.Tags, token[slash+1:])
		}
		c.Tokens = append(c.Tokens, token)
	}
	c.endSentence()
	return nil
}

// split appends the cells of a line, without the spaces around them.
func (l *layout) split(cells []string, line string) ([]string, error) {
	switch {
	case l.delimiter == ' ':
		return slices.AppendSeq(cells, strings.FieldsFuncSeq(line, func(r rune) bool { return r == ' ' || r == '\t' })), nil
	case l.quoted && strings.Contains(line, `"`):
		quoted := csv.NewReader(strings.NewReader(line))
		quoted.Comma, quoted.TrimLeadingSpace = rune(l.delimiter), l.delimiter != '\t'
		record, err := quoted.Read()
		if err != nil {
			return nil, errors.New("a quotation mark is not closed, or not doubled within a quoted cell")
		}
		for _, cell := range record {
			cells = append(cells, trim(cell))
		}
		return cells, nil
	}
	for {
		end := strings.IndexByte(line, l.delimiter)
		if end < 0 {
			return append(cells, unquote(trim(line))), nil
		}
		cells, line = append(cells, unquote(trim(line[:end]))), line[end+1:]
	}
}

// unquote undoes what a spreadsheet does to a cell with quotation marks or commas in it, even between tabs.
func unquote(cell string) string {
	if len(cell) < 3 || cell[0] != '"' || cell[len(cell)-1] != '"' {
		return cell
	}
	if inner := cell[1 : len(cell)-1]; strings.ContainsAny(inner, `",`) && strings.Count(inner, `"`) == 2*strings.Count(inner, `""`) {
		return strings.ReplaceAll(inner, `""`, `"`)
	}
	return cell
}

func trim(cell string) string {
	if cell != "" && (cell[0] == ' ' || cell[len(cell)-1] == ' ') {
		return strings.Trim(cell, " ")
	}
	return cell
}
