package seg

import (
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Format is how [Segmenter.Stream] writes the words of a line.
type Format uint8

// The formats. Each adds the tag and the confidence if the [Options] ask for them.
const (
	// Plain puts one space between words, and a slash before a tag or a confidence.
	Plain Format = iota
	// JSON is {"tokens":[{"text":"我","start":0,"end":3}]}, with offsets in bytes from the start of the
	// line. The other keys are "part", "tag" and "confidence".
	JSON
	// JSONWithChars adds "char_start" and "char_end".
	JSONWithChars
)

// Stream cuts text of any size, and writes a line for each line as soon as it can. Lines end in \n,
// \r\n or \r. It uses the given number of cores, or all for 0, with the same result.
func (s *Segmenter) Stream(to io.Writer, from io.Reader, format Format, workers int) error {
	spare := make(chan []byte, 4) // fresh memory costs about as much as filling it
	work := func(b block) []byte {
		p := printer{Segmenter: s, format: format}
		select {
		case p.out = <-spare:
		default:
			p.out = make([]byte, 0, len(b.text)*3/2)
		}
		for line := range strings.Lines(b.text) {
			p.printLine(line, b.before)
			b.before = progress{}
		}
		return p.out
	}
	return eachBlock(s, from, workers, work, func(out []byte) error {
		_, err := to.Write(out)
		select {
		case spare <- out[:0]:
		default:
		}
		return err
	})
}

// printer gathers the output for a block.
type printer struct {
	*Segmenter
	format Format
	out    []byte
	tokens []Token
}

func (p *printer) printLine(line string, before progress) {
	line, ends := strings.CutSuffix(line, "\n")
	open, between, closing := `{"tokens":[`, byte(','), "]}\n"
	if p.format == Plain {
		open, between, closing = "", ' ', "\n"
	}
	if before.bytes == 0 {
		p.out = append(p.out, open...)
	}
	at, hasWord := position{}, before.hasWord
	for c := range p.windows(line) {
		if len(c.words) == 0 {
			continue
		}
		if hasWord {
			p.out = append(p.out, between)
		}
		if o := p.options; p.format == Plain && !o.Search && !o.Tags && !o.Confidence {
			p.out = c.appendSpaced(p.out, line)
		} else {
			p.tokens = p.appendTokens(p.tokens[:0], c, line, &at)
			for i := range p.tokens {
				p.out = append(p.appendToken(p.out, &p.tokens[i], before), between)
			}
		}
		p.out, hasWord = p.out[:len(p.out)-1], true
	}
	if ends {
		p.out = append(p.out, closing...)
	}
}

// appendSpaced adds each word and a space. Most are copied in one move of a fixed size.
func (c *cutter) appendSpaced(out []byte, text string) []byte {
	const move = 16
	n := len(out)
	out = slices.Grow(out, c.window.End()-c.window.Starts[0]+len(c.words)+move)
	out = out[:cap(out)]
	for _, word := range c.words {
		start, end := c.bytes(word)
		if end-start <= move && start+move <= len(text) {
			*(*[move]byte)(out[n:]) = [move]byte([]byte(text[start : start+move]))
		} else {
			copy(out[n:], text[start:end])
		}
		n += end - start + 1
		out[n-1] = ' '
	}
	return out[:n]
}

func (p *printer) appendToken(out []byte, t *Token, before progress) []byte {
	if p.format == Plain {
		out = append(out, t.Text...)
		if p.options.Tags {
			out = append(append(out, '/'), t.Tag...)
		}
		if p.options.Confidence {
			out = appendProbability(append(out, '/'), t.Confidence)
		}
		return out
	}
	out = appendQuoted(append(out, `{"text":`...), t.Text)
	out = strconv.AppendInt(append(out, `,"start":`...), int64(before.bytes+t.Start), 10)
	out = strconv.AppendInt(append(out, `,"end":`...), int64(before.bytes+t.End), 10)
	if p.format == JSONWithChars {
		out = strconv.AppendInt(append(out, `,"char_start":`...), int64(before.characters+t.CharStart), 10)
		out = strconv.AppendInt(append(out, `,"char_end":`...), int64(before.characters+t.CharEnd), 10)
	}
	if t.Part {
		out = append(out, `,"part":true`...)
	}
	if p.options.Tags {
		out = appendQuoted(append(out, `,"tag":`...), t.Tag)
	}
	if p.options.Confidence {
		out = appendProbability(append(out, `,"confidence":`...), t.Confidence)
	}
	return append(out, '}')
}

// appendProbability writes three decimals, which is as fine as costs are.
func appendProbability(out []byte, p float64) []byte {
	n := int(p*1000 + 0.5)
	return append(out, '0'+byte(n/1000), '.', '0'+byte(n/100%10), '0'+byte(n/10%10), '0'+byte(n%10))
}

func appendQuoted(out []byte, text string) []byte {
	for _, r := range text {
		if r < ' ' || r == '"' || r == '\\' || r == utf8.RuneError {
			quoted, _ := json.Marshal(text) // a string cannot fail
			return append(out, quoted...)
		}
	}
	return append(append(append(out, '"'), text...), '"')
}
