package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// eachCommand visits the commands that do a job, as opposed to those that only hold others.
func eachCommand(parent *cobra.Command, visit func(*cobra.Command)) {
	for _, cmd := range parent.Commands() {
		if cmd.Hidden {
			continue
		}
		if !cmd.HasSubCommands() || cmd.Use != cmd.Name() {
			visit(cmd)
		}
		eachCommand(cmd, visit)
	}
}

func TestHelpIsAlike(t *testing.T) {
	root := newRoot(nil)
	for _, cmd := range root.Commands() {
		if cmd.GroupID == "" {
			t.Errorf("%s is in no section of the help", cmd.Name())
		}
	}
	eachCommand(root, func(cmd *cobra.Command) {
		path := cmd.CommandPath()
		if cmd.Long == "" || !strings.Contains(cmd.Example, path+" ") || strings.HasSuffix(cmd.Short, ".") {
			t.Errorf("%s needs a description, an example, and a summary without a full stop", path)
		}
		for _, call := range regexp.MustCompile(path+` [^|\n]*`).FindAllString(cmd.Example+"\n"+cmd.UseLine(), -1) {
			call, _, _ = strings.Cut(call, " -- ")
			for _, flag := range regexp.MustCompile(` --([\w-]+)`).FindAllStringSubmatch(call, -1) {
				if cmd.Flag(flag[1]) == nil {
					t.Errorf("%s has no --%s, which its help shows", path, flag[1])
				}
			}
		}
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			if f.Value.Type() != "bool" && !strings.Contains(f.Usage, "`") {
				t.Errorf("%s --%s does not name its value", path, f.Name)
			}
		})
	})
}

func TestFlagsAreAlike(t *testing.T) {
	// Whoever has the first of a list has the others.
	families := [][]string{{"columns", "sequence", "time"}, {"jsonl", "json", "output"}, {"label", "sequence"}, {"rate", "channels", "samples"}}
	values := map[string]string{"sequence": "COLUMN", "time": "COLUMN", "label": "COLUMN", "states": "N", "plot": "FILE", "encoding": "NAME", "json": "", "live": ""}
	eachCommand(newRoot(nil), func(cmd *cobra.Command) {
		path, output := cmd.CommandPath(), cmd.Flag("output")
		for _, family := range families {
			if cmd.Flag(family[0]) != nil && slices.ContainsFunc(family, func(name string) bool { return cmd.Flag(name) == nil }) {
				t.Errorf("%s has only some of %q", path, family)
			}
		}
		for name, want := range values {
			if f := cmd.Flag(name); f != nil {
				if got, _ := pflag.UnquoteUsage(f); got != want {
					t.Errorf("%s --%s takes %q, and elsewhere %q", path, name, got, want)
				}
			}
		}
		switch {
		case cmd.Name() == "serve":
		case output == nil || output.Shorthand != "o":
			t.Errorf("%s has no -o", path)
		case isRequired(output) != strings.Contains(cmd.Use, " -o "):
			t.Errorf("%s should show -o in its call just if it is required", path)
		case cmd.Name() == "train" && !isRequired(output), cmd.Name() == "eval" && cmd.Flag("jsonl") == nil:
			t.Errorf("%s: train saves a model, and eval prints a table", path)
		}
	})
}

func TestManualHasEveryCommandAndFlag(t *testing.T) {
	paths, _ := filepath.Glob("../../docs/*.md")
	pages := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[filepath.Base(path)] = string(text)
		pages["all"] += string(text)
	}
	mentioned := map[string]bool{}
	for _, flag := range regexp.MustCompile(`--?\w[\w-]*`).FindAllString(pages["all"], -1) {
		mentioned[flag] = true
	}
	eachCommand(newRoot(nil), func(cmd *cobra.Command) {
		if !strings.Contains(pages["commands.md"], "`"+cmd.CommandPath()+" ") {
			t.Errorf("commands.md lacks %s", cmd.CommandPath())
		}
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			if !f.Hidden && !mentioned["--"+f.Name] && !mentioned[spelled(f)] {
				t.Errorf("no page has --%s of %s", f.Name, cmd.CommandPath())
			}
		})
	})
}
