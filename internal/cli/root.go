// Package cli is the hmm command line: flags in, results out.
//
// Each command has a file, which adds it with register in an init function. It gets its tables
// from [input], writes them through [output], and is wrapped in [action] for its exit status.
package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
)

// Exit statuses.
const (
	statusFailed    = 1
	statusWrongCall = 2
)

var commands = map[string]func() *cobra.Command{}

// register adds a command to the program.
func register(name string, build func() *cobra.Command) { commands[name] = build }

// needed picks the commands that a call may reach. Building all their flags would take a third
// of a short run, and only help, completion and mistakes need that.
func needed(args []string) []func() *cobra.Command {
	switch {
	case len(args) > 0 && commands[args[0]] != nil:
		return []func() *cobra.Command{commands[args[0]]}
	case slices.Equal(args, []string{"--version"}):
		return nil
	}
	return slices.Collect(maps.Values(commands))
}

// Main runs the program and returns its exit status.
func Main() int {
	// A reader that has gone away then shows as an error, and a draft file can still be removed.
	signal.Ignore(syscall.SIGPIPE)
	cmd, err := newRoot(os.Args[1:]).ExecuteC()
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return 0
	}
	warn(err.Error())
	if _, failed := errors.AsType[failure](err); failed {
		return statusFailed
	}
	fmt.Fprintf(os.Stderr, "See '%s --help'.\n", cmd.CommandPath())
	return statusWrongCall
}

func newRoot(args []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "hmm",
		Short: "Find the hidden states behind a sequence",
		Long: `hmm fits hidden Markov models to tables of numbers or symbols, and applies them.

DATA is a CSV, TSV, JSON Lines, Parquet or .npy file, gzipped or not; a folder of them; or - for standard input.
Results go to standard output as CSV, or to the file given with -o.`,
		Example: `  hmm fit examples/nile.csv --states 2 -o nile.json
  hmm decode nile.json examples/nile.csv --time year`,
		Version:       fmt.Sprintf("%s (kernel: %s)", version(), hmm.Kernel()),
		SilenceErrors: true,
		SilenceUsage:  true,

		PersistentPreRunE: checkFlagsGiven,
	}
	root.SetOut(dispensable{os.Stdout}) // cobra would print its own word on a closed pipe
	root.SetFlagErrorFunc(explainFlag)
	root.PersistentFlags().Var(new(positive), "workers", "use `N` cores, with the same result for any N (default: all)")
	root.PersistentFlags().Uint64("seed", 0, "seed every random choice with `N`")
	for _, build := range needed(args) {
		root.AddCommand(build())
	}
	for _, s := range sections {
		root.AddGroup(&cobra.Group{ID: s.title, Title: s.title})
		for _, cmd := range root.Commands() {
			if slices.Contains(s.commands, cmd.Name()) {
				cmd.GroupID, cmd.SuggestFor = s.title, otherNames[cmd.Name()]
			}
		}
	}
	return root
}

// sections order the help, as in docs/commands.md.
var sections = []struct {
	title    string
	commands []string
}{
	{"Any table:", []string{"fit", "score", "decode", "posterior", "filter", "forecast", "residuals", "sample", "show", "report"}},
	{"Sensors and metrics:", []string{"classify", "activity", "anomaly", "health", "reps"}},
	{"Text, sound and pictures:", []string{"seg", "tag", "speech", "wake", "image"}},
	{"Biology:", []string{"profile", "gene"}},
	{"Networks, servers and clusters:", []string{"neural", "serve", "estep", "mstep", "spark"}},
}

// otherNames are what other tools call a command.
var otherNames = map[string][]string{
	"fit": {"train", "learn"}, "decode": {"predict", "viterbi", "run"}, "forecast": {"predict"},
	"posterior": {"smooth", "predict_proba"}, "score": {"eval", "loglik"}, "sample": {"simulate", "generate"},
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// failure marks an error in the data or the system. Any other error is a wrong call.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// wrongCall is a mistake in the flags that only the command itself can see.
type wrongCall string

func (w wrongCall) Error() string { return string(w) }

// action wraps what a command does, so that its errors give status 1 unless they are a wrongCall.
func action(run func(cmd *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		progress.begin()
		defer progress.end()
		err := checkOutputFlag(cmd)
		if err == nil {
			err = run(cmd, args)
		}
		_, wrong := errors.AsType[wrongCall](err)
		if _, marked := errors.AsType[failure](err); err == nil || wrong || marked {
			return err
		}
		return failure{hintOrder(cmd, args, err)}
	}
}

// warn writes a line to standard error.
func warn(text string) { progress.printAbove("hmm: " + text) }
