package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"gonum.org/v1/gonum/stat"
)

type cell struct{ workload, op string }

// perStep prefers processor time where it is less, as it is on a busy machine.
func (l line) perStep() float64 {
	seconds := l.Seconds
	if l.CPUSeconds > 0 {
		seconds = min(seconds, l.CPUSeconds)
	}
	return seconds / float64(l.Steps) * 1e9
}

// comparison prints a table of ratios to the fastest peer of each cell.
type comparison struct {
	fastest map[cell]line
	ratios  []float64
}

func readPeers(path string) (*comparison, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	c := &comparison{fastest: map[cell]line{}}
	for lines := json.NewDecoder(file); ; {
		var l line
		if err := lines.Decode(&l); errors.Is(err, io.EOF) {
			return c, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		// The line of a peer that failed has no steps.
		if best, known := c.fastest[cell{l.Workload, l.Op}]; l.Steps > 0 && (!known || l.perStep() < best.perStep()) {
			c.fastest[cell{l.Workload, l.Op}] = l
		}
	}
}

func (c *comparison) add(ours line) error {
	op := ours.Op
	if op == "filter" { // no peer has one, so it races their batch
		op = "score"
	}
	peer, ok := c.fastest[cell{ours.Workload, op}]
	if !ok {
		return fmt.Errorf("no peer has timed %s, %s", ours.Workload, op)
	}
	ratio, note := peer.perStep()/ours.perStep(), ""
	if peer.Steps == ours.Steps && peer.LogLik != nil && ours.LogLik != nil && math.Abs(*peer.LogLik / *ours.LogLik - 1) > 1e-6 {
		note = fmt.Sprintf("  results differ: %v and %v", *ours.LogLik, *peer.LogLik)
	}
	c.ratios = append(c.ratios, ratio)
	_, err := fmt.Printf("%-16s %-10s %10.2f ns %10.1f ns %-18s %7.1fx%s\n", ours.Workload, ours.Op, ours.perStep(), peer.perStep(), peer.Peer, ratio, note)
	return err
}

func (c *comparison) summary() string {
	return fmt.Sprintf("%d cells: geometric mean %.1fx, least %.1fx", len(c.ratios), stat.GeometricMean(c.ratios, nil), slices.Min(c.ratios))
}
