package tag

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/gohmm/hmm/internal/nums"
)

// maxLine is the length of the longest line that a Reader takes, in bytes.
const maxLine = 64 << 20

// lines cuts text into lines that share the memory of large blocks.
type lines struct {
	in     io.Reader
	buffer []byte
	rest   string // of the block
	ended  bool
	sound  bool // all the whole lines in rest are text
	number int  // of the last line given
}

// fill adds a block to the rest.
func (l *lines) fill() error {
	const blockSize = 256 << 10
	if len(l.rest) > maxLine {
		return fmt.Errorf("the line is longer than %d MB", maxLine>>20)
	}
	l.buffer = nums.Resize(l.buffer, max(blockSize, len(l.rest)))
	n, err := io.ReadFull(l.in, l.buffer)
	if l.ended = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); err != nil && !l.ended {
		return err
	}
	l.rest += string(l.buffer[:n])
	if !strings.Contains(l.rest, "\n") { // the line ends may be an old Mac's
		inner := max(len(l.rest)-1, 0)
		l.rest = strings.ReplaceAll(l.rest[:inner], "\r", "\n") + l.rest[inner:]
	}
	l.sound = !l.ended && isText(l.rest[:strings.LastIndexByte(l.rest, '\n')+1])
	return nil
}

// next gives a line without its end, or io.EOF.
func (l *lines) next() (string, error) {
	l.number++
	end := strings.IndexByte(l.rest, '\n')
	for end < 0 && !l.ended {
		if err := l.fill(); err != nil {
			return "", err
		}
		end = strings.IndexByte(l.rest, '\n')
	}
	line := l.rest
	switch {
	case end >= 0:
		line, l.rest = line[:end], line[end+1:]
	case line == "":
		return "", io.EOF
	default:
		l.rest = ""
	}
	if !l.sound && !isText(line) {
		return "", errors.New("this is not UTF-8 text; name its encoding with --encoding")
	}
	return tidy(line), nil
}

func isText(s string) bool { return utf8.ValidString(s) && strings.IndexByte(s, 0) < 0 }

// tidy also removes the byte order mark that a file brings when it is joined to another.
func tidy(line string) string {
	for line != "" && (line[len(line)-1] == '\r' || line[len(line)-1] == 0x1a) {
		line = line[:len(line)-1]
	}
	if len(line) > 3 && line[3] != '\t' {
		return strings.TrimPrefix(line, "\ufeff")
	}
	return line
}

// head gives the first lines that have tokens, without consuming them.
func (l *lines) head() ([]string, error) {
	const most = 200
	if err := l.fill(); err != nil {
		return nil, err
	}
	var head []string
	for line := range strings.Lines(l.rest) {
		line, whole := strings.CutSuffix(line, "\n")
		if len(head) == most || !whole && !l.ended && head != nil {
			break
		}
		if line = tidy(line); !blank(line) && !remark(line) && !startsDocument(line) {
			head = append(head, line)
		}
	}
	return head, nil
}

func blank(line string) bool { return line == "" || line[0] <= ' ' && strings.Trim(line, " \t") == "" }
