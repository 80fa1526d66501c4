package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

func init() { register(fitCommand) }

// fitter holds the flags of fit.
type fitter struct {
	cmd          *cobra.Command
	in           *input
	emission     *emissionFlags
	output, init string
	json         bool

	spec                   hmm.Spec
	states                 stateRange
	tolerance, pseudocount amount
}

func fitCommand() *cobra.Command {
	f := new(fitter)
	f.cmd = &cobra.Command{
		Use:   "fit DATA --states N -o MODEL",
		Short: "Learn a model from data",
		Long: `Learn a model from unlabelled data (Baum-Welch), save it as JSON and print a summary.

Training starts from several places and keeps the best. With --init it continues from that
model alone, unless --restarts is given. Ctrl-C saves the best model so far.`,
		Example: `  hmm fit examples/nile.csv --states 2 -o nile.json
  hmm fit counts.csv --emit poisson --states 2..5 -o counts.json
  hmm fit visits.csv --sequence user --columns action --states 4 -o visits.json
  hmm fit new.csv --init nile.json --fix emission -o tuned.json`,
		Args: arguments("DATA"),
		RunE: action(func(_ *cobra.Command, args []string) error { return f.run(args[0]) }),
	}
	f.in = addInput(f.cmd)
	f.emission = addEmissionFlags(f.cmd, f.in)
	flags := f.cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "", "save the model to `FILE`")
	flags.BoolVar(&f.json, "json", false, "print the summary as JSON")
	flags.Var(&f.states, "states", "the number `N` of states, or a range such as 2..6 to choose from by BIC")
	flags.StringVar(&f.init, "init", "", "continue from `MODEL`")
	flags.Var((*positive)(&f.spec.Iterations), "iterations", fmt.Sprintf("stop after `K` iterations at most (default %d)", hmm.DefaultIterations))
	flags.Var(&f.tolerance, "tol", fmt.Sprintf("stop when an iteration gains less than `X`; 0 never stops early (default %v)", hmm.DefaultTolerance))
	flags.Var((*positive)(&f.spec.Restarts), "restarts", fmt.Sprintf("race `R` starts (default %d; with --init they are extra, and the default is none)", hmm.DefaultRestarts))
	flags.Func("fix", "keep these `PARTS` of --init as they are: start,transitions,emission", f.addFixed)
	flags.Var(&f.pseudocount, "pseudocount", fmt.Sprintf("add `X` to every count, so that what was not seen stays possible (default %v)", hmm.DefaultPseudocount))
	flags.BoolVar(&f.spec.Plain, "plain", false, "textbook maximum likelihood, with no prior, floor or rescue")
	complete(f.cmd, "fix", []string{"start", "transitions", "emission"})
	cobra.CheckErr(f.cmd.MarkFlagRequired("output"))
	return f.cmd
}

func (f *fitter) addFixed(list string) error {
	for name := range strings.SplitSeq(list, ",") {
		part, ok := map[string]hmm.Parts{"start": hmm.Start, "transitions": hmm.Transitions, "emission": hmm.Emission}[strings.TrimSpace(name)]
		if !ok {
			return errors.New("the parts are start, transitions and emission")
		}
		f.spec.Fix |= part
	}
	return nil
}

func (f *fitter) run(path string) error {
	want, err := f.prepare(path)
	if err != nil {
		return err
	}
	return f.in.read(path, want, func(r *table.Reader) error {
		d, err := f.readData(r)
		if err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(f.cmd.Context(), interrupts...)
		defer stop()
		fits, err := f.search(ctx, d)
		interrupted := errors.Is(err, context.Canceled)
		switch {
		case interrupted && len(fits) == 0:
			return errors.New("interrupted before there was a model to save")
		case err != nil && !interrupted:
			return err
		}
		s := summarize(fits, d)
		if err := writeFile(f.output, s.best.Model.Save); err != nil {
			return err
		}
		if interrupted {
			warn("interrupted; saved the best model so far to " + f.output)
		}
		return s.print(f.json, isStdout(f.output))
	})
}

// prepare checks the flags against each other, and returns what they ask of the table.
func (f *fitter) prepare(path string) (want table.Shape, err error) {
	spec := &f.spec
	spec.Tolerance, spec.Pseudocount, spec.Seed, spec.Workers = f.tolerance.value, f.pseudocount.value, seed(f.cmd), workers(f.cmd)
	switch {
	case f.states.least == 0 && f.init == "":
		return want, wrongCall("give the number of states, as in --states 3, or a range to choose from, as in --states 2..6")
	case f.states.most > hmm.MaxStates && f.init == "":
		return want, wrongCall(fmt.Sprintf("--states goes up to %d", hmm.MaxStates))
	case spec.Fix != 0 && f.init == "":
		return want, wrongCall("--fix keeps parts of a model, so it needs --init MODEL")
	case spec.Plain && spec.Pseudocount != nil && *spec.Pseudocount > 0:
		return want, wrongCall("--plain allows no pseudocount")
	}
	if err := checkNotInput(f.output, path); err != nil {
		return want, err
	}
	// Training may take hours, so a mistyped folder is caught before it.
	if _, err := os.Stat(filepath.Dir(f.output)); err != nil {
		return want, fmt.Errorf("cannot save %s: %w", f.output, errors.Unwrap(err))
	}
	if f.init != "" {
		return f.loadInit()
	}
	return f.emission.shape(nil)
}

func (f *fitter) loadInit() (table.Shape, error) {
	m, err := loadModel(f.init)
	if err != nil {
		return table.Shape{}, err
	}
	own := stateRange{m.States(), m.States()}
	if f.states.least != 0 && f.states != own {
		return table.Shape{}, wrongCall(fmt.Sprintf("%s has %s; --states and --emit cannot change that", f.init, headline(m)))
	}
	f.spec.Init, f.states = m, own
	return f.emission.shape(m)
}

// readData reads the table, and completes the spec with what only the data can say.
func (f *fitter) readData(r *table.Reader) (d *dataset, err error) {
	rows, err := r.ReadAll()
	if err != nil {
		return nil, err
	}
	f.spec.Columns = r.Columns()
	if f.spec.Init == nil {
		d, f.spec.Emission, err = f.emission.setUp(r, rows, f.states)
		return d, err
	}
	if f.in.options.Columns == nil {
		f.spec.Columns = nil // the model keeps its own
	}
	return newDataset(r, rows)
}

// search fits each number of states. If it is interrupted it returns the fits so far.
func (f *fitter) search(ctx context.Context, d *dataset) (fits []*hmm.Result, err error) {
	for spec := f.spec; spec.States < f.states.most && err == nil; {
		spec.States = max(spec.States+1, f.states.least)
		var done func()
		var fit *hmm.Result
		spec.Progress, done = showProgress(counted(spec.States, "state"))
		fit, err = hmm.Fit(ctx, d.Data, spec)
		done()
		if fit != nil {
			fits = append(fits, fit)
		}
	}
	if _, placed := errors.AsType[*hmm.DataError](err); err != nil && !placed {
		return fits, d.reader.ErrorAt(0, -1, err)
	}
	return fits, d.locate(err)
}
