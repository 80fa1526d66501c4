package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// This file puts wrong calls into the same words for every command.

// arguments requires the named arguments. A last one in brackets may be left out, and one with "..."
// may be repeated. Only one of them can be standard input.
func arguments(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names) && !strings.HasPrefix(names[len(args)], "["):
			return miscall(cmd, strings.TrimSuffix(names[len(args)], "...")+" is missing")
		case len(args) <= len(names) || len(names) > 0 && strings.HasSuffix(names[len(names)-1], "..."):
			return checkStdinOnce(args)
		case cmd.Flag("model") != nil:
			return miscall(cmd, fmt.Sprintf("unexpected argument %q; a model goes with --model", args[len(names)]))
		}
		return miscall(cmd, fmt.Sprintf("unexpected argument %q", args[len(names)]))
	}
}

func checkStdinOnce(paths []string) error {
	if stdin := slices.Index(paths, "-"); stdin >= 0 && slices.Contains(paths[stdin+1:], "-") {
		return errors.New("standard input can be read only once")
	}
	return nil
}

func miscall(cmd *cobra.Command, fault string) error {
	return fmt.Errorf("%s; the call is: %s", fault, cmd.UseLine())
}

// noVerb refuses what follows a group of commands and is none of them.
func noVerb(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var verbs []string
	for _, verb := range cmd.Commands() {
		if !verb.Hidden {
			verbs = append(verbs, verb.Name())
		}
	}
	return fmt.Errorf("unknown command %q for %q; it has %s", args[0], cmd.CommandPath(), strings.Join(verbs, ", "))
}

// checkFlagsGiven comes before cobra's own checks, whose words are for programmers.
func checkFlagsGiven(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if isRequired(f) && !f.Changed && err == nil {
			err = miscall(cmd, spelled(f)+" is missing")
		}
	})
	broken := cmd.ValidateFlagGroups()
	if err != nil || broken == nil {
		return err
	}
	// The last list in its message has the flags that clash, or of which one is needed.
	lists := regexp.MustCompile(`\[(.+?)\]`).FindAllStringSubmatch(broken.Error(), -1)
	names := prefixed("--", strings.Fields(lists[len(lists)-1][1]))
	if len(lists) == 1 {
		return miscall(cmd, strings.Join(names, " or ")+" is missing")
	}
	return errors.New(strings.Join(names, " and ") + " cannot be combined")
}

func isRequired(f *pflag.Flag) bool { return f.Annotations[cobra.BashCompOneRequiredFlag] != nil }

func spelled(f *pflag.Flag) string {
	if f.Shorthand != "" {
		return "-" + f.Shorthand
	}
	return "--" + f.Name
}

// explainFlag adds what was probably meant to a fault in the flags.
func explainFlag(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		name := unknown.GetSpecifiedName()
		if letters := unknown.GetSpecifiedShortnames(); letters != "" {
			name = letters // as in -states
		}
		if like := flagsLike(cmd, name); like != nil {
			return fmt.Errorf("%w; did you mean %s?", err, strings.Join(like, " or ")) //nolint:staticcheck // it is a question
		}
	}
	invalid, _ := errors.AsType[*pflag.InvalidValueError](err)
	if _, unparsed := errors.AsType[*strconv.NumError](err); invalid != nil && unparsed {
		wanted := map[string]string{"bool": "true or false", "float64": "a number", "int": "a whole number"}[invalid.GetFlag().Value.Type()]
		if wanted == "" {
			wanted = "a whole number from 0 up"
		}
		return fmt.Errorf("invalid argument %q for %q flag: it must be %s", invalid.GetValue(), "--"+invalid.GetFlag().Name, wanted)
	}
	return err
}

// flagsLike lists the flags whose names hold a word, or are held by it.
func flagsLike(cmd *cobra.Command, word string) (like []string) {
	const shortest = 3
	word = strings.ReplaceAll(strings.ToLower(word), "_", "-")
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		name := strings.ReplaceAll(strings.ToLower(f.Name), "_", "-")
		if !f.Hidden && min(len(word), len(name)) >= shortest && (strings.Contains(name, word) || strings.Contains(word, name)) {
			like = append(like, "--"+f.Name)
		}
	})
	return like
}

// hintOrder adds to the error of a model that would not open, if a table was given in its place.
func hintOrder(cmd *cobra.Command, args []string, err error) error {
	if strings.Contains(cmd.Use, " MODEL DATA") && len(args) > 1 && hasTableEnding(args[0]) && strings.HasPrefix(err.Error(), args[0]+":") {
		return fmt.Errorf("%w; the model comes first: %s", err, cmd.UseLine())
	}
	return err
}
