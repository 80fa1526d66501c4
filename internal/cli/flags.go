package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

const mostWorkers = 1024

// workers is the value of --workers.
func workers(cmd *cobra.Command) int {
	if n := *cmd.Flag("workers").Value.(*positive); n > 0 {
		return min(int(n), mostWorkers)
	}
	return runtime.GOMAXPROCS(0)
}

// seed is the value of --seed.
func seed(cmd *cobra.Command) uint64 {
	n, _ := cmd.Flags().GetUint64("seed") // the root defines it
	return n
}

// positive is a flag for a whole number from 1 up. It is 0 if the flag is not given.
type positive int

func (p *positive) Type() string   { return "int" }
func (p *positive) String() string { return strconv.Itoa(int(*p)) }

func (p *positive) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return errors.New("it must be a whole number from 1 up")
	}
	*p = positive(n)
	return nil
}

// amount is a flag for a number from 0 up. It is nil if the flag is not given.
type amount struct{ value *float64 }

func (a *amount) Type() string { return "number" }

func (a *amount) String() string {
	if a.value == nil {
		return ""
	}
	return fmt.Sprint(*a.value)
}

func (a *amount) Set(text string) error {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || x < 0 || math.IsNaN(x) || math.IsInf(x, 0) {
		return errors.New("it must be a number from 0 up")
	}
	a.value = &x
	return nil
}

// addChoice adds a flag that takes one of some words, and completes them in the shell.
func addChoice[T any](cmd *cobra.Command, name, usage string, choices map[string]T, chosen *T) {
	words := slices.Sorted(maps.Keys(choices))
	cmd.Flags().Func(name, usage, func(word string) error {
		value, ok := choices[word]
		if !ok {
			return fmt.Errorf("it must be one of: %s", strings.Join(words, " "))
		}
		*chosen = value
		return nil
	})
	complete(cmd, name, words)
}

func complete(cmd *cobra.Command, flag string, words []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

// stateRange is the flag --states.
type stateRange struct{ least, most int }

func (s *stateRange) Type() string { return "range" }

func (s *stateRange) String() string {
	if s.least == 0 {
		return ""
	}
	return fmt.Sprintf("%d..%d", s.least, s.most)
}

func (s *stateRange) Set(text string) error {
	from, to, isRange := strings.Cut(text, "..")
	if !isRange {
		to = from
	}
	if (*positive)(&s.least).Set(from) != nil || (*positive)(&s.most).Set(to) != nil || s.least > s.most {
		return errors.New("it must be a whole number from 1 up, or a rising range such as 2..6")
	}
	return nil
}

// before adds a check of the flags to a command's PreRunE. Its error is a wrong call.
func before(others func(*cobra.Command, []string) error, check func() error) func(*cobra.Command, []string) error {
	if others == nil {
		return func(*cobra.Command, []string) error { return check() }
	}
	return func(cmd *cobra.Command, args []string) error { return cmp.Or(others(cmd, args), check()) }
}
