package main

import (
	"bytes"
	"os"
	"path/filepath"

	"codeberg.org/sbinet/npyio"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
)

// workload is a model and data for it.
type workload struct {
	model   *hmm.Model
	data    *hmm.Data
	symbols []int32
	values  []float64
}

func load(folder string) (*workload, error) {
	text, err := os.ReadFile(filepath.Join(folder, "model.json"))
	if err != nil {
		return nil, err
	}
	w := new(workload)
	if w.model, err = hmm.Load(bytes.NewReader(text)); err != nil {
		return nil, err
	}
	lengths, err := readArray[int64, int](filepath.Join(folder, "lengths.npy"))
	if err != nil {
		return nil, err
	}

	observations, columns := filepath.Join(folder, "observations.npy"), w.model.Input().Columns
	switch columns[0] {
	case emit.Symbol:
		w.symbols, err = readArray[int32, int32](observations)
	case emit.Count:
		w.values, err = readArray[int32, float64](observations)
	default:
		w.values, err = readArray[float64, float64](observations)
	}
	if err != nil {
		return nil, err
	}
	if w.symbols != nil {
		w.data, err = hmm.Symbols(w.symbols, lengths...)
	} else {
		w.data, err = hmm.Numbers(w.values, len(columns), lengths...)
	}
	return w, err
}

func readArray[Stored, Wanted int | int32 | int64 | float64](path string) ([]Wanted, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var stored []Stored
	if err := npyio.Read(bytes.NewReader(file), &stored); err != nil {
		return nil, err
	}
	wanted := make([]Wanted, len(stored))
	for i, x := range stored {
		wanted[i] = Wanted(x)
	}
	return wanted, nil
}
