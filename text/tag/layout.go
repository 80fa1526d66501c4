package tag

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// none is a column that is absent, or not wanted.
const none = -1

// sentences stands for the delimiter of a file that has a sentence on each line.
const sentences = '\n'

// layout is how a file is laid out. Columns count from 0.
type layout struct {
	delimiter byte
	quoted    bool // as in CSV
	numbered  bool // the first column counts tokens, as in CoNLL-U
	dialogue  bool
	header    string // the line, if there is one
	width     int    // how many columns there are
	needed    int    // how many of them are read

	token, tag, speaker int
	group               int // a new value here begins a sentence
}

func findLayout(head []string, o ReadOptions) (l layout, err error) {
	l = layout{delimiter: '\t', width: 1, needed: 1, tag: none, speaker: none, group: none}
	if l.dialogue = o.Dialogue; o.Model != nil {
		l.dialogue = o.Model.Dialogue()
	}
	if o.Lines {
		if l.dialogue {
			return l, errors.New("--lines is for words; a dialogue has an utterance on each line already")
		}
		if l.delimiter = sentences; o.Tags {
			l.tag = 1
		}
		return l, nil
	}
	if len(head) == 0 { // any lines that come much later must be of the plainest kind
		if o.Tags {
			l.tag, l.width, l.needed = 1, 2, 2
		}
		return l, nil
	}
	l.findDelimiter(head, o)
	s := l.sample(head, o)
	if l.delimiter > ' ' && !o.Tags && !l.dialogue && o.TokenColumn == "" && s.names == nil && !s.hasTags(o.Model) {
		// Nothing shows that the commas or the like part columns.
		if i := slices.IndexFunc(head, l.partsWords); i >= 0 {
			return l, fmt.Errorf("%.40q could be columns, a sentence or one token; give --token-column, or --lines, or end each line with a tab", head[i])
		}
		l.delimiter, l.quoted, l.width = '\t', false, 1
		s = l.sample(head, o)
	}
	if err := l.findColumns(s, o); err != nil {
		return l, err
	}
	return l, l.checkGuess(s, o)
}

// partsWords is false of a line such as "1,000" or ",".
func (l *layout) partsWords(line string) bool {
	return strings.IndexByte(line, l.delimiter) >= 0 && strings.ContainsFunc(line, unicode.IsLetter)
}

// checkGuess refuses lines that may not be tokens at all, unless the user has chosen a column.
func (l *layout) checkGuess(s *sample, o ReadOptions) error {
	switch {
	case o.TokenColumn != "" || o.TagColumn != "":
	case l.delimiter == ' ' && s.isProse(o.Model):
		return errors.New("the lines look like sentences, not like a token and its tags; if they are, give --lines")
	case s.names == nil && !l.numbered && s.hasTitle(o.Model):
		return fmt.Errorf("%.40q looks like a title or a header; remove it, or give --token-column: a name for a header, a number for none",
			strings.TrimSpace(strings.Join(s.rows[0], " ")))
	}
	return nil
}

func startsDocument(line string) bool { return strings.HasPrefix(line, "-DOCSTART-") }

func remark(line string) bool { return strings.HasPrefix(line, "# ") && !strings.Contains(line, "\t") }

// comment tells a comment from a line about the token #.
func (l *layout) comment(line string) bool {
	switch {
	case line[0] != '#' || l.dialogue && l.width == 1:
		return false
	case l.delimiter == ' ' && !l.numbered:
		return remark(line) && (len(strings.Fields(line)) != l.width || strings.Contains(line, " = "))
	}
	return l.numbered || remark(line)
}

// findDelimiter takes the first that nearly all lines have.
func (l *layout) findDelimiter(head []string, o ReadOptions) {
	delimiters := "\t|,; "
	if l.dialogue && !o.Tags && (o.Model == nil || !o.Model.speakers) {
		delimiters = "\t|" // the others may be part of every utterance
		if names := strings.FieldsFunc(strings.ToLower(head[0]), func(r rune) bool { return strings.ContainsRune(`,;" `, r) }); isHeader(names) {
			delimiters += ",;"
		}
	}
	for _, delimiter := range []byte(delimiters) {
		with := countIf(head, func(line string) bool { return strings.IndexByte(strings.Trim(line, " "), delimiter) >= 0 })
		// One line such as "1,000" is a token.
		if share := float64(with) / float64(len(head)); share > 0.9 && (with > 1 || o.Tags) || share > 0.3 && delimiter <= ' ' {
			l.delimiter = delimiter
			break
		}
	}
	l.quoted = l.delimiter == ',' || l.delimiter == ';' || countIf(head, func(line string) bool {
		return len(line) > 2 && line[0] == '"' && strings.Contains(line[2:], `"`+string(l.delimiter)+`"`)
	}) > len(head)/2
}

func (l *layout) sample(head []string, o ReadOptions) *sample {
	s, widths := new(sample), map[int]int{}
	for _, line := range head {
		// A faulty line is reported when it is reached.
		if row, err := l.split(nil, line); err == nil && strings.Join(row, "") != "" {
			if s.rows == nil && s.names == nil && (isHeader(row) || namesColumn(row, o.TokenColumn) || namesColumn(row, o.TagColumn)) {
				l.header, s.names = line, row
			} else {
				s.rows = append(s.rows, row)
			}
			if widths[len(row)]++; widths[len(row)] > widths[l.width] {
				l.width = len(row)
			}
		}
	}
	s.width = l.width
	s.ragged = widths[l.width] < len(s.rows)*9/10 || len(s.rows) < 10 && len(widths) > 1
	if l.numbered = s.names == nil && s.isNumbered(o); l.numbered && l.width == 10 {
		s.names = []string{"id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"}
	}
	return s
}

func (l *layout) findColumns(s *sample, o ReadOptions) (err error) {
	l.token, l.speaker, l.group = s.named(tokenNames), s.named(speakerNames), s.named(groupNames)
	if o.TokenColumn != "" {
		if l.token, err = s.column(o.TokenColumn); err != nil {
			return err
		}
	}
	l.findTokens(s, o)
	if o.Model != nil && o.Model.speakers && l.speaker == none {
		return errors.New("the model needs a speaker before each utterance, with a tab between them")
	}
	if !l.dialogue || o.Model != nil && !o.Model.speakers {
		l.speaker = none
	}
	if o.Tags {
		if l.tag, err = l.findTags(s, o); err != nil {
			return err
		}
	}
	l.needed = max(l.token, l.tag, l.speaker, l.group) + 1
	return nil
}

func (l *layout) findTokens(s *sample, o ReadOptions) {
	if l.token == none {
		switch l.token = 0; {
		case l.numbered:
			l.token = 1
		case l.width < 2:
		case l.dialogue && s.speakerFirst(o), o.Model == nil && l.width > 2 && s.wordsPerCell(1) >= wordsOfUtterance:
			l.token = 1
		}
	}
	l.dialogue = l.dialogue || o.Model == nil && s.wordsPerCell(l.token) >= wordsOfUtterance
	if l.dialogue && s.names == nil && l.token > int(bit(l.numbered)) {
		l.speaker = l.token - 1
	}
}

func (l *layout) findTags(s *sample, o ReadOptions) (int, error) {
	if o.TagColumn != "" {
		column, err := s.column(o.TagColumn)
		if err == nil && column == l.token {
			err = fmt.Errorf("column %s has the tokens, so it cannot have the tags", o.TagColumn)
		}
		return column, err
	}
	column := s.named(tagNames)
	if column == none {
		column = l.token + 1
	}
	if column >= l.width {
		return none, errors.New("there is no column of tags; each line needs a token, a tab and a tag")
	}
	if o.Model != nil && o.Model.kind != Intents {
		// The model may have learnt another column than the usual one.
		for other := range l.width {
			if other != l.token && s.known(other, o.Model) > s.known(column, o.Model) {
				column = other
			}
		}
		if len(s.rows) > 0 && s.known(column, o.Model) == 0 {
			return none, fmt.Errorf("no column has the model's tags, such as %q; to compare with one anyway, give --column", o.Model.Tags()[0])
		}
	}
	return column, nil
}

func (l *layout) wrongWidth(got int) error {
	advice := map[byte]string{'\t': "; tabs must separate them", ' ': "; if a token has a space in it, separate the columns with tabs"}[l.delimiter]
	return fmt.Errorf("there should be %s, not %d%s", columns(max(l.width, l.needed)), got, advice)
}

func columns(n int) string {
	if n == 1 {
		return "1 column"
	}
	return strconv.Itoa(n) + " columns"
}
