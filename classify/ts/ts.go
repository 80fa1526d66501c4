// Package ts reads the .ts files of aeon, sktime and the UEA and UCR archives: a header of lines
// that begin with @, and then a case on each line, with its values split by commas, its channels
// by colons, and its label last.
package ts

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/textfile"
	"github.com/gohmm/hmm/internal/valid"
)

// Cases is the content of a file.
type Cases struct {
	Data   *hmm.Data // a sequence for each case, and a column for each channel
	Labels []string  // of each case, or nil if the file has none
}

// Detect tells whether some text is the start of a .ts file.
func Detect(head []byte) bool {
	for line := range bytes.FieldsFuncSeq(head, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if text := strings.TrimSpace(string(line)); !isComment(text) {
			key := strings.ToLower(strings.Fields(text)[0])
			return slices.Contains([]string{
				"@problemname", "@timestamps", "@missing", "@univariate", "@dimension", "@dimensions",
				"@equallength", "@serieslength", "@classlabel", "@targetlabel", "@data",
			}, key)
		}
	}
	return false
}

func isComment(line string) bool { return line == "" || line[0] == '#' || line[0] == '%' }

type parser struct {
	labelled, inData bool
	declared         []string
	channels         int

	values  []float64
	lengths []int
	labels  []string
}

// Read takes in a whole file of UTF-8. A value of ? or NaN is missing, and so is the rest of a
// channel that is shorter than the others.
func Read(r io.Reader) (*Cases, error) {
	p := parser{labelled: true}
	if err := textfile.EachLine(r, p.readLine); err != nil {
		return nil, err
	}
	if len(p.lengths) == 0 {
		return nil, errors.New("there is no case after @data")
	}
	data, err := hmm.Numbers(p.values, p.channels, p.lengths...)
	if err != nil {
		return nil, err
	}
	return &Cases{data, p.labels}, nil
}

func (p *parser) readLine(text []byte) error {
	switch line := string(bytes.TrimSpace(text)); {
	case isComment(line):
		return nil
	case p.inData:
		return p.readCase(line)
	default:
		return p.readHeader(strings.Fields(line))
	}
}

func (p *parser) readHeader(words []string) error {
	key, set := strings.ToLower(words[0]), len(words) > 1 && strings.EqualFold(words[1], "true")
	switch {
	case key[0] != '@':
		return errors.New("the cases must come after a line with @data")
	case key == "@timestamps" && set:
		return errors.New("cases with time stamps are not supported; save them as a table with a row for each step")
	case key == "@targetlabel" && set:
		return errors.New("the file has numeric targets for regression, not classes")
	case key == "@classlabel":
		p.labelled, p.declared = set, words[min(2, len(words)):]
	case key == "@data":
		p.inData = true
	}
	return nil
}

func (p *parser) readCase(line string) error {
	channels := strings.Split(line, ":")
	if p.labelled {
		if len(channels) == 1 {
			return errors.New("the case has no label after a colon; a file without labels has @classLabel false")
		}
		label := strings.TrimSpace(channels[len(channels)-1])
		known := slices.IndexFunc(p.declared, func(name string) bool { return strings.EqualFold(name, label) })
		if len(p.declared) > 0 && known < 0 {
			return fmt.Errorf("the label %.40q is not among those of @classLabel", label)
		}
		p.labels, channels = append(p.labels, strings.Clone(label)), channels[:len(channels)-1]
	}
	if p.channels == 0 {
		p.channels = len(channels)
	}
	if len(channels) != p.channels {
		return fmt.Errorf("the case has %d channels, and the first has %d", len(channels), p.channels)
	}
	return p.readChannels(channels)
}

func (p *parser) readChannels(channels []string) error {
	const mostPadding = 16 // times the values that are there
	steps, given := 0, 0
	for _, channel := range channels {
		count := strings.Count(channel, ",") + 1
		steps, given = max(steps, count), given+count
	}
	if steps > mostPadding*given/len(channels) {
		return errors.New("the channels of the case differ too much in length")
	}
	first := len(p.values)
	for range steps * len(channels) {
		p.values = append(p.values, math.NaN())
	}
	for c, channel := range channels {
		at := first + c
		for cell := range strings.SplitSeq(channel, ",") {
			if cell = strings.TrimSpace(cell); cell != "?" && cell != "" {
				x, err := strconv.ParseFloat(cell, 64)
				if err != nil || math.Abs(x) > valid.Largest {
					return fmt.Errorf("channel %d: %.40q is not a finite number", c+1, cell)
				}
				p.values[at] = x
			}
			at += len(channels)
		}
	}
	p.lengths = append(p.lengths, steps)
	return nil
}
