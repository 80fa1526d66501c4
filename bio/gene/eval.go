package gene

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"

	"github.com/gohmm/hmm/bio/internal/seqio"
	"github.com/gohmm/hmm/metrics"
)

// Accuracy compares predicted genes with a reference.
type Accuracy struct {
	Stops metrics.Matches // contig, strand and 3' end agree
	Exact metrics.Matches // the start agrees too
}

// Compare scores predictions. Genes that share a stop count once, and any of their starts is right.
func Compare(predicted, reference []Location) Accuracy {
	known, stops := map[Location]bool{}, map[Location]bool{}
	for _, l := range reference {
		known[l], stops[l.stop()] = true, true
	}
	exact := map[Location]bool{} // by stop
	for _, l := range predicted {
		exact[l.stop()] = exact[l.stop()] || known[l]
	}
	a := Accuracy{Stops: metrics.Matches{Predicted: len(exact), Reference: len(stops)}}
	a.Exact = a.Stops
	for stop, right := range exact {
		if stops[stop] {
			a.Stops.Correct++
		}
		if right {
			a.Exact.Correct++
		}
	}
	return a
}

// stop is the location of the 3' base.
func (l Location) stop() Location {
	if l.Reverse {
		l.Right = l.Left
	} else {
		l.Left = l.Right
	}
	return l
}

// ReadLocations reads the CDS rows of a GFF3 file, or a table whose first columns are contig,
// left, right and strand. Rows of a contig and strand that share an ID are the parts of one gene.
// The name is for messages.
func ReadLocations(r io.Reader, name string) (locations []Location, err error) {
	type key struct {
		contig, id string
		reverse    bool
	}
	parts := map[key]int{}
	for lines := seqio.NewLines(r, name); ; {
		line, err := lines.Next()
		text := strings.TrimSpace(string(line))
		switch {
		case errors.Is(err, io.EOF), text == "##FASTA":
			return locations, nil
		case err != nil:
			return nil, err
		case text == "" || text[0] == '#':
			continue
		}
		cells, id := locationCells(text)
		if cells == nil {
			continue
		}
		l, err := parseLocation(cells)
		if err != nil {
			return nil, lines.Errorf("%w", err)
		}
		if i, seen := parts[key{l.Contig, id, l.Reverse}]; seen && id != "" {
			locations[i].Left, locations[i].Right = min(locations[i].Left, l.Left), max(locations[i].Right, l.Right)
			continue
		}
		parts[key{l.Contig, id, l.Reverse}] = len(locations)
		locations = append(locations, l)
	}
}

// locationCells returns a row's contig, left, right and strand, or nil for another kind of feature.
func locationCells(row string) (cells []string, id string) {
	cells = strings.Split(row, "\t")
	if len(cells) == 1 {
		return strings.Fields(row), ""
	}
	if len(cells) < 8 || cells[3] == "+" || cells[3] == "-" {
		return cells, ""
	}
	if cells[2] != "CDS" {
		return nil, ""
	}
	for attribute := range strings.SplitSeq(cells[len(cells)-1], ";") {
		if value, found := strings.CutPrefix(attribute, "ID="); found {
			id = value
		}
	}
	if contig, err := url.PathUnescape(cells[0]); err == nil {
		cells[0] = contig
	}
	return []string{cells[0], cells[3], cells[4], cells[6]}, id
}

func parseLocation(cells []string) (Location, error) {
	if strings.HasPrefix(cells[0], ">") {
		return Location{}, errors.New("this is FASTA, not a list of genes; \"hmm gene find\" makes one")
	}
	if len(cells) < 4 {
		return Location{}, errors.New("a row must be GFF3, or have contig, left, right and strand, split by tabs or spaces")
	}
	left, leftErr := strconv.Atoi(cells[1])
	right, rightErr := strconv.Atoi(cells[2])
	if leftErr != nil || rightErr != nil || left < 1 || right < left {
		return Location{}, fmt.Errorf("%q and %q are not a gene's ends, counted from 1 with the lower first", cells[1], cells[2])
	}
	if cells[3] != "+" && cells[3] != "-" {
		return Location{}, fmt.Errorf("the strand is %q, not + or -", cells[3])
	}
	return Location{Contig: cells[0], Left: left, Right: right, Reverse: cells[3] == "-"}, nil
}
