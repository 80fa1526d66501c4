package profile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// header collects the tagged lines at the top of a profile.
type header struct {
	*Profile
	length      int
	hasAlphabet bool
	annotated   map[string]bool
}

// set takes one line. Like HMMER, it passes over tags that it does not know.
func (h *header) set(tag, value string) (err error) {
	texts := map[string]*string{"NAME": &h.Name, "ACC": &h.Accession, "DESC": &h.Description, "DATE": &h.Date}
	counts := map[string]*int{"LENG": &h.length, "MAXL": &h.MaxLength, "NSEQ": &h.Sequences}
	switch tag {
	case "NAME", "ACC":
		*texts[tag], _, _ = strings.Cut(value, " ")
	case "DESC", "DATE":
		*texts[tag] = value
	case "LENG", "MAXL", "NSEQ":
		if *counts[tag], err = strconv.Atoi(value); err != nil {
			return errors.New("it must be a whole number")
		}
	case "GA", "TC", "NC":
		c := new(Cutoff)
		*h.cutoff(CutoffKind(slices.Index(cutoffTags[:], tag))) = c
		first, _, _ := strings.Cut(value, ";") // old Pfam seeds give a second pair, for fragments
		c.Sequence, c.Domain, err = pair(strings.Fields(first))
	case "RF", "MM", "CONS", "CS":
		h.annotated[tag] = strings.EqualFold(value, "yes")
	case "COM":
		_, command, _ := strings.Cut(value, " ") // after its number
		h.Commands = append(h.Commands, command)
	case "EFFN":
		h.EffectiveSequences, _, err = pair([]string{value})
	case "CKSUM":
		sum, _ := strconv.ParseUint(value, 10, 32) // nothing depends on it
		h.Checksum = uint32(sum)
	case "ALPH":
		return h.setAlphabet(value)
	case "STATS":
		return h.setDistribution(strings.Fields(value))
	}
	return err
}

// pair reads two numbers, or one that stands for both.
func pair(fields []string) (first, second float64, err error) {
	if len(fields) == 1 || len(fields) == 2 {
		first, errFirst := strconv.ParseFloat(fields[0], 64)
		second, errSecond := strconv.ParseFloat(fields[len(fields)-1], 64)
		if errFirst == nil && errSecond == nil && math.Abs(first)+math.Abs(second) < math.Inf(1) {
			return first, second, nil
		}
	}
	return 0, 0, errors.New("a number is missing or malformed")
}

func (h *header) setAlphabet(name string) error {
	for _, a := range []Alphabet{Protein, DNA, RNA} {
		if strings.EqualFold(name, a.String()) {
			h.Alphabet, h.hasAlphabet = a, true
			return nil
		}
	}
	return errors.New("it must be amino, DNA or RNA")
}

func (h *header) setDistribution(fields []string) (err error) {
	if h.Calibration == nil {
		h.Calibration = new(Calibration)
	}
	c := h.Calibration
	kinds := map[string]*Distribution{"MSV": &c.MSV, "VITERBI": &c.Viterbi, "FORWARD": &c.Forward}
	if len(fields) != 4 || fields[0] != "LOCAL" || kinds[fields[1]] == nil {
		return errors.New("it must be LOCAL, then MSV, VITERBI or FORWARD, then two numbers")
	}
	d := kinds[fields[1]]
	d.Location, d.Lambda, err = pair(fields[2:])
	return err
}

func (h *header) check() error {
	switch c := h.Calibration; {
	case h.Name == "":
		return errors.New("the profile has no NAME")
	case !h.hasAlphabet:
		return fmt.Errorf("profile %s has no ALPH", h.Name)
	case h.length < 1 || h.length > maxLen:
		return fmt.Errorf("profile %s needs a LENG from 1 to %d", h.Name, maxLen)
	case c != nil && min(c.MSV.Lambda, c.Viterbi.Lambda, c.Forward.Lambda) <= 0:
		return fmt.Errorf("profile %s needs STATS for MSV, VITERBI and FORWARD, each with a positive slope", h.Name)
	}
	return nil
}

// dropUnusedAnnotations clears the columns that the header declared to be mere placeholders.
func (h *header) dropUnusedAnnotations() {
	var keep [4]byte
	for i, tag := range []string{"CONS", "RF", "MM", "CS"} {
		if h.annotated[tag] {
			keep[i] = 0xff
		}
	}
	for k := range h.Nodes {
		n := &h.Nodes[k]
		n.Consensus, n.Reference, n.Mask, n.Structure = n.Consensus&keep[0], n.Reference&keep[1], n.Mask&keep[2], n.Structure&keep[3]
	}
}
