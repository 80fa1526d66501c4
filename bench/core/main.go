// Command core times the public API on the workloads that the peers' script core.py makes,
// and prints the same JSON lines.
//
//	go run ./bench/core DIR [--only NAME] [--op OP] [--workers N] [--against PEERS.jsonl]
//
// With --against it prints ratios instead. The script compare, beside it, does all the steps.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/pprof"
	"slices"

	"github.com/spf13/pflag"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "core:", err)
		os.Exit(1)
	}
}

func run() error {
	only := pflag.StringArray("only", nil, "a workload; may be repeated")
	ops := pflag.StringArray("op", []string{"score", "decode", "posterior", "fit"}, "score, decode, posterior, fit or filter; may be repeated")
	workers := pflag.Int("workers", 1, "goroutines")
	profile := pflag.String("cpuprofile", "", "write a CPU profile to this file")
	against := pflag.String("against", "", "print ratios to the fastest peers in this output of core.py time")
	pflag.Parse()
	if pflag.NArg() != 1 {
		return errors.New("usage: core DIR [--only NAME] [--op OP] [--workers N]")
	}
	names, err := workloadsIn(pflag.Arg(0), *only)
	if err != nil {
		return err
	}
	if *profile != "" {
		file, err := os.Create(*profile)
		if err != nil {
			return err
		}
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	if *against == "" {
		return measureAll(names, *ops, *workers, func(l line) error { return json.NewEncoder(os.Stdout).Encode(l) })
	}
	c, err := readPeers(*against)
	if err == nil {
		err = measureAll(names, *ops, *workers, c.add)
	}
	if err == nil {
		fmt.Println(c.summary())
	}
	return err
}

func measureAll(names, ops []string, workers int, report func(line) error) error {
	for _, name := range names {
		w, err := load(filepath.Join(pflag.Arg(0), name))
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		for _, op := range ops {
			line, err := w.measure(op, workers)
			if err != nil {
				return fmt.Errorf("%s, %s: %w", name, op, err)
			}
			line.Workload = name
			if err := report(line); err != nil {
				return err
			}
		}
	}
	return nil
}

func workloadsIn(folder string, only []string) ([]string, error) {
	models, _ := filepath.Glob(filepath.Join(folder, "*", "model.json"))
	var names []string
	for _, model := range models {
		names = append(names, filepath.Base(filepath.Dir(model)))
	}
	if len(names) == 0 || slices.ContainsFunc(only, func(name string) bool { return !slices.Contains(names, name) }) {
		return nil, fmt.Errorf("the workloads in %s are %v", folder, names)
	}
	if len(only) > 0 {
		return only, nil
	}
	return names, nil
}
