// Device is the least that a small computer needs: it loads a model from "hmm anomaly train",
// reads lines of "seconds,value,value..." from standard input, and prints the alarms.
//
//	GOARCH=arm go build ./bench/anomaly/device
//	device MODEL < rows
package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/gohmm/hmm/sensor/anomaly"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "device:", err)
		os.Exit(1)
	}
}

func run() error {
	if len(os.Args) != 2 {
		return errors.New("the call is: device MODEL < rows")
	}
	file, err := os.Open(os.Args[1])
	if err != nil {
		return err
	}
	model, err := anomaly.Load(file)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	watcher, lines := model.NewWatcher(), bufio.NewScanner(os.Stdin)
	var row []float64
	for line := 1; lines.Scan(); line++ {
		row = row[:0]
		for cell := range bytes.SplitSeq(lines.Bytes(), []byte{','}) {
			x, err := strconv.ParseFloat(string(cell), 64)
			if err != nil {
				return fmt.Errorf("line %d: %w", line, err)
			}
			row = append(row, x)
		}
		result, err := watcher.Update(row[0], row[1:]...)
		if err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
		if result.Alarm {
			fmt.Printf("line %d: %s in column %d, score %.2f\n", line, result.Cause, result.Column+1, result.Score)
		}
	}
	return lines.Err()
}
