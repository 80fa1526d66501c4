package tag

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The names that columns go by in a header.
const (
	tokenNames   = "token tokens word words form text utterance"
	tagNames     = "tag tags label labels upos pos ner entity act intent"
	speakerNames = "speaker role"
	groupNames   = "sentence sentence# sentenceid sentid dialogue dialogueid dialog dialogid conversation conversationid"
	numberNames  = "id index position"
)

// wordsOfUtterance is the mean length from which tokens are taken for utterances.
const wordsOfUtterance = 2

// sample is the first rows of a file, and what they tell about its columns.
type sample struct {
	names  []string // of the columns, or nil
	rows   [][]string
	width  int // of most rows
	ragged bool
}

func countIf[T any](all []T, test func(T) bool) (n int) {
	for _, one := range all {
		n += int(bit(test(one)))
	}
	return n
}

func isHeader(row []string) bool {
	s := sample{names: row}
	return s.named(tokenNames) != none && s.named(tagNames+" "+speakerNames+" "+groupNames+" "+numberNames) != none
}

// namesColumn tells whether a row has the name by which a user chose a column.
func namesColumn(row []string, choice string) bool {
	_, err := strconv.Atoi(choice)
	return choice != "" && err != nil && slices.ContainsFunc(row, func(cell string) bool { return strings.EqualFold(cell, choice) })
}

// named finds a column by the first of some names that one has.
func (s *sample) named(names string) int {
	for name := range strings.FieldsSeq(names) {
		for i, has := range s.names {
			if strings.EqualFold(strings.ReplaceAll(strings.ReplaceAll(has, "_", ""), " ", ""), name) {
				return i
			}
		}
	}
	return none
}

// column finds the one that a user chose.
func (s *sample) column(choice string) (int, error) {
	n, err := strconv.Atoi(choice)
	if err != nil {
		n = slices.IndexFunc(s.names, func(name string) bool { return strings.EqualFold(name, choice) }) + 1
	}
	if n < 1 || n > s.width {
		return none, fmt.Errorf("there is no column %s; the file has %s%s", choice, columns(s.width), strings.TrimSuffix(": "+strings.Join(s.names, ", "), ": "))
	}
	return n - 1, nil
}

// isNumbered tells whether the first column counts 1, 2, 3 through each sentence.
func (s *sample) isNumbered(o ReadOptions) bool {
	counted, last := 0, 0
	for _, row := range s.rows {
		if row[0] == "" || row[0][0] == '#' || row[0][0] <= '9' && strings.ContainsAny(row[0][1:], "-.") && s.width == 10 {
			continue
		}
		n, err := strconv.Atoi(row[0])
		if err != nil || n != last+1 && n > 1 {
			return false
		}
		counted, last = counted+int(bit(n > 1)), n
	}
	hasTokens := s.width > 2 || s.width == 2 && !o.Tags && !s.hasTags(o.Model) // beside the numbers
	return s.width == 10 && last > 0 || hasTokens && counted > 1
}

func (s *sample) wordsPerCell(column int) float64 {
	words := 0
	for _, row := range s.rows {
		if column < len(row) {
			words += len(strings.Fields(row[column]))
		}
	}
	return float64(words) / float64(max(len(s.rows), 1))
}

// speakerFirst tells, for a dialogue in two or more columns, speaker and text from text and tag.
func (s *sample) speakerFirst(o ReadOptions) bool {
	switch {
	case o.Model != nil && o.Model.speakers:
		return !o.Tags || s.width > 2
	case o.Tags && s.width == 2:
		return false
	}
	// Speakers repeat more than utterances do, and tags.
	if first, second := s.wordsPerCell(0), s.wordsPerCell(1); max(first, second) >= wordsOfUtterance {
		return second > first
	}
	return s.distinct(0) < s.distinct(1) || s.distinct(0) == s.distinct(1) && s.width > 2
}

func (s *sample) distinct(column int) int {
	var values numbering
	for _, row := range s.rows {
		values.number(row[min(column, len(row)-1)])
	}
	return len(values.names)
}

// known counts the cells of a column that are tags of a model.
func (s *sample) known(column int, m *Model) int {
	tags := m.Tags()
	return countIf(s.rows, func(row []string) bool {
		if column >= len(row) {
			return false
		}
		_, found := slices.BinarySearch(tags, row[column])
		p, _ := parseTag(row[column])
		return found || m.Entities() && p != outside
	})
}

// isProse tells whether lines that have spaces are sentences, not rows.
func (s *sample) isProse(m *Model) bool {
	if s.ragged {
		return true
	}
	if m == nil {
		return !slices.ContainsFunc(slices.Concat(s.rows...), func(cell string) bool { return !strings.Contains(cell, "/") })
	}
	return !s.hasTags(m) && len(s.rows) < 20 // so many sentences would not all have one length
}

// hasTags tells whether a column after the first is mostly tags of a model, which may be nil.
func (s *sample) hasTags(m *Model) bool {
	for column := 1; column < s.width && m != nil; column++ {
		if 2*s.known(column, m) > len(s.rows) {
			return true
		}
	}
	return false
}

// hasTitle tells whether a column has a model's tags in all rows but the first few.
func (s *sample) hasTitle(m *Model) bool {
	const most = 3 // rows of title
	for column := 1; column < s.width && m != nil; column++ {
		others := len(s.rows) - s.known(column, m)
		if top := (sample{rows: s.rows[:others]}); others > 0 && others <= min(most, len(s.rows)/3) && top.known(column, m) == 0 {
			return true
		}
	}
	return false
}
