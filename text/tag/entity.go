package tag

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Span is an entity: the tokens from Start up to but not including End.
type Span struct {
	Type       string
	Start, End int
}

// Text joins the entity's tokens, out of those of its sentence. It puts a space between two of them
// unless they meet in a script that is written without.
func (s Span) Text(tokens []string) string {
	var text strings.Builder
	for _, token := range tokens[s.Start:s.End] {
		before, _ := utf8.DecodeLastRuneInString(text.String())
		if after, _ := utf8.DecodeRuneInString(token); text.Len() > 0 && !unspaced(before) && !unspaced(after) {
			text.WriteByte(' ')
		}
		text.WriteString(token)
	}
	return text.String()
}

// place is where a token stands in an entity.
type place uint8

const (
	outside place = iota
	first
	inner
	last
	single
)

// parseTag splits a tag of IOB1, IOB2, IOBES, BILOU or BMES. Anything else is outside.
func parseTag(tag string) (p place, kind string) {
	if len(tag) > 2 && (tag[1] == '-' || tag[1] == '_') {
		kind = tag[2:]
	} else if tag != "B" && tag != "I" {
		return outside, ""
	}
	switch tag[0] {
	case 'B':
		return first, kind
	case 'I', 'M':
		return inner, kind
	case 'E', 'L':
		return last, kind
	case 'S', 'U':
		return single, kind
	}
	return outside, ""
}

// Spans finds the entities in the tags of one sentence, which may be in IOB1, IOB2, IOBES, BILOU
// or BMES. As in the CoNLL evaluation, a tag that continues nothing begins an entity.
func Spans(tags []string) []Span {
	var spans []Span
	open := false
	for i, tag := range tags {
		p, kind := parseTag(tag)
		switch {
		case p == outside:
		case open && (p == inner || p == last) && spans[len(spans)-1].Type == kind:
			spans[len(spans)-1].End++
		default:
			spans = append(spans, Span{kind, i, i + 1})
		}
		open = p == first || p == inner
	}
	return spans
}

// scheme is how a corpus writes entities: the prefix, such as "B-", for each place, and then the
// prefix for the start of an entity that directly follows one of its type. Models learn IOBES
// whatever the scheme. A corpus whose tags are not entities has none.
type scheme []string

const adjacent = single + 1

var iobes = scheme{"O", "B-", "I-", "E-", "S-", ""}

// findScheme looks at a corpus's tags, of which names are the distinct ones.
func findScheme(c *Corpus, names []string) scheme {
	s, joint := make(scheme, len(iobes)), ""
	for _, name := range names {
		p, kind := parseTag(name)
		if p == outside && name != "O" {
			return nil
		}
		if s[p] = name[:1]; kind != "" {
			joint = name[1:2]
		}
	}
	// Bare letters could as well be the names of some classes.
	if bare := slices.Contains(names, "B") || slices.Contains(names, "I"); bare && joint != "" || joint == "" && len(names) < len("BIO") {
		return nil
	}
	for p, usual := range []string{outside: "O", first: "B", inner: "I"} {
		if s[p] == "" {
			s[p] = usual
		}
	}
	if s[last] == "" {
		if s[last] = s[inner]; s[single] == "" && mostlyBeginInside(c) {
			s[first], s[adjacent] = s[inner], s[first]
		}
	}
	if s[single] == "" {
		s[single] = s[first]
	}
	for p := first; p <= adjacent; p++ {
		if s[p] != "" {
			s[p] += joint
		}
	}
	return s
}

// findStrayTag reports the slip that keeps a corpus of entities from having a scheme: a few odd
// tags, or another name for O. Its model would else give ill-formed tags, and no spans.
func findStrayTag(c *Corpus, names []string) error {
	isStray := func(name string) bool {
		p, _ := parseTag(name)
		return p == outside && name != "O"
	}
	isContinued := func(name string) bool {
		p, kind := parseTag(name)
		return p == first && kind != "" && slices.Contains(names, "I"+name[1:])
	}
	at := slices.IndexFunc(c.Tags, isStray)
	if at < 0 || len(names) > maxTags || !slices.ContainsFunc(names, isContinued) || countIf(names, isStray) > 1 && countIf(c.Tags, isStray) > len(c.Tags)/100 {
		return nil
	}
	sentence, _ := slices.BinarySearch(c.Ends, at+1)
	return fmt.Errorf("%q in sentence %d has the tag %q, but the other tags are of entities; each must be the letter O or have a prefix such as B-",
		c.Tokens[at], sentence+1, c.Tags[at])
}

// mostlyBeginInside tells IOB1 from IOB2 with a few slips.
func mostlyBeginInside(c *Corpus) bool {
	lead := 0
	for i := range c.Ends {
		tags := c.Tags[c.start(i):c.Ends[i]]
		for _, span := range Spans(tags) {
			if p, _ := parseTag(tags[span.Start]); p == inner {
				lead++
			} else {
				lead--
			}
		}
	}
	return lead > 0
}

// rewrite replaces the tags of one sentence by well-formed ones for the same entities.
func (s scheme) rewrite(tags []string) {
	var before Span
	for _, span := range Spans(tags) {
		for i := span.Start; i < span.End; i++ {
			p := inner
			switch {
			case i == span.Start && s[adjacent] != "" && i > 0 && before.End == i && before.Type == span.Type:
				p = adjacent
			case span.End-span.Start == 1:
				p = single
			case i == span.Start:
				p = first
			case i == span.End-1:
				p = last
			}
			if len(s[p]) == 1 { // the scheme has no types
				tags[i] = s[p]
			} else if !strings.HasPrefix(tags[i], s[p]) {
				tags[i] = s[p] + span.Type
			}
		}
		before = span
	}
}

// inIOBES gives a corpus's tags as models learn them. An entity with no type has a blank one.
func inIOBES(c *Corpus) []string {
	tags := slices.Clone(c.Tags)
	for i, tag := range tags {
		if tags[i] = composed(tag); tag == "B" || tag == "I" {
			tags[i] += "-" + untyped
		}
	}
	for i := range c.Ends {
		iobes.rewrite(tags[c.start(i):c.Ends[i]])
	}
	return tags
}

const untyped = " "
