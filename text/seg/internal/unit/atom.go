package unit

import (
	"strings"
	"unicode/utf8"
)

// runeAt is the narrow form of the character at text[at], and its size. At the end both are 0.
func runeAt(text string, at int) (rune, int) {
	if at >= len(text) {
		return 0, 0
	}
	r, size := utf8.DecodeRuneInString(text[at:])
	return Narrow(r), size
}

// run is a stretch of letters and digits, with the marks that hold it together.
type run struct{ end, letters, digits, marks int }

// readRun reads the run that begins at text[at], with a letter or a digit.
func readRun(text string, at int) run {
	n := run{end: at}
	afterDigit := false
	for {
		// Most Latin text needs no more than this.
		for n.end+1 < len(text) && isSmallOrCapital(text[n.end]) && text[n.end+1] < utf8.RuneSelf {
			n.end, n.letters, afterDigit = n.end+1, n.letters+1, false
		}
		switch r, size := runeAt(text, n.end); {
		case isDigit(r):
			n.digits++
			afterDigit = true
		case isLetter(r):
			n.letters++
			afterDigit = false
		case n.joins(text, r, size, afterDigit):
			n.marks++
		case afterDigit && (r == '%' || r == '‰'):
			n.marks++
			n.end = characterEnd(text, n.end)
			return n
		default:
			return n
		}
		n.end = characterEnd(text, n.end)
	}
}

func isSmallOrCapital(b byte) bool { return b|0x20-'a' < 26 }

// joins tells whether the mark at the end of the run binds it to what follows.
func (n *run) joins(text string, mark rune, size int, afterDigit bool) bool {
	if mark == ' ' || mark > '_' && mark != '’' {
		return false
	}
	next, _ := runeAt(text, n.end+size)
	if afterDigit && isDigit(next) {
		// A full-width comma or colon is Chinese punctuation, even between numbers.
		switch mark {
		case '.':
			return true
		case ',':
			return size == 1 && isThreeDigits(text, n.end+size)
		case ':':
			return size == 1
		}
	}
	switch mark {
	case '.', '-', '_', '&':
		return n.letters > 0 && (isLetter(next) || isDigit(next))
	case '\'', '’':
		return !afterDigit && isLetter(next)
	}
	return false
}

func isThreeDigits(text string, at int) bool {
	for count := range 4 {
		r, size := runeAt(text, at)
		if !isDigit(r) {
			return count == 3
		}
		at += size
	}
	return false
}

func (n *run) code() Code {
	switch {
	case n.letters > 0:
		return Word
	case n.marks > 0:
		return Decimal
	case n.digits <= 2:
		return ShortNumber
	case n.digits == 4:
		return YearNumber
	}
	return OtherNumber
}

// addressEnd is the end of a web or e-mail address whose first run is text[start:end]. Without
// one, it is end.
func addressEnd(text string, start, end int) int {
	if end == len(text) || text[end] >= utf8.RuneSelf || text[end] == ' ' || text[start] >= utf8.RuneSelf {
		return end
	}
	rest := text[end:]
	if strings.HasPrefix(rest, "://") || isHost(text[start:end]) && startsPath(rest) {
		return end + pathSize(rest)
	}
	const longestMailbox = 64
	mailbox := end + span(rest[:min(len(rest), longestMailbox)], "._%+-")
	if mailbox < len(text) && text[mailbox] == '@' {
		host := text[mailbox+1:]
		if host = strings.TrimRight(host[:span(host, ".-")], ".-"); isHost(host) {
			return mailbox + 1 + len(host)
		}
	}
	return end
}

// isHost is true of a name that ends in a dot and two or more letters.
func isHost(name string) bool {
	dot := strings.LastIndexByte(name, '.')
	return dot > 0 && len(name)-dot > 2 && !strings.ContainsFunc(name[dot+1:], func(r rune) bool { return !isLetter(r) })
}

func startsPath(rest string) bool {
	next, _ := runeAt(rest, 1)
	return rest[0] == '/' || rest[0] == ':' && isDigit(next) || (rest[0] == '?' || rest[0] == '#') && isLetter(next)
}

// span counts the leading bytes that are ASCII letters, digits or among the marks.
func span(text, marks string) int {
	for i := range len(text) {
		if r := rune(text[i]); r >= utf8.RuneSelf || !isLetter(r) && !isDigit(r) && !strings.ContainsRune(marks, r) {
			return i
		}
	}
	return len(text)
}

// pathSize counts the leading bytes that continue a web address. It gives back to the sentence what
// follows one: stops, and brackets that the address does not both open and close.
func pathSize(text string) int {
	const deepest = 3 // so that no byte is read more than a few times
	size, depth := 0, 0
	for i := 0; i < len(text) && depth >= 0 && depth <= deepest; i++ {
		switch b := text[i]; {
		case b == '(' || b == '[':
			depth++
		case b == ')' || b == ']':
			depth--
		case strings.IndexByte(".,;:!?'", b) >= 0:
			continue
		case span(text[i:i+1], "-_~/#@$&*+=%|") == 0:
			return size
		}
		if depth == 0 {
			size = i + 1
		}
	}
	return size
}
