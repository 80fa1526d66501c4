package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/signal"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

func init() { register("fit", fitCommand) }

// fitter holds the flags of fit.
type fitter struct {
	cmd          *cobra.Command
	in           *input
	emission     *emissionFlags
	chain        *chainFlags
	output, init string
	json, online bool
	resume       bool
	recall       positive
	sequence     string // the column that the saved model names

	spec                          hmm.Spec
	states                        stateRange
	criterion                     hmm.Criterion
	tolerance, pseudocount, floor amount
}

func fitCommand() *cobra.Command {
	f := newFitter(&cobra.Command{
		Use:   "fit DATA... --states N -o MODEL",
		Short: "Learn a model from data",
		Long: `Learn a model from data, save it as JSON and print a summary.

Training starts from several places and keeps the best. With --init it continues from that
model alone, unless --restarts is given. With --label it counts, and infers only the states of
rows that have no label. Ctrl-C saves the best model so far.

DATA may be several files or a folder, of any size; no sequence spans two files.

A STATE in a flag is a name, a number from 0, or "last". A MOVE is FROM:TO.`,
		Example: `  hmm fit examples/nile.csv --states 2 -o nile.json
  hmm fit counts.csv --emit poisson --states 2..5 -o counts.json
  hmm fit prices.csv --columns close --transform log-return --states 3 -o regimes.json
  hmm fit visits.csv --sequence user --columns action --label intent -o visits.json
  hmm fit runs.csv --sequence unit --states 4 --topology left-to-right --end last -o wear.json
  hmm fit new.csv --init nile.json --fix emission -o tuned.json`,
		Args: arguments("DATA..."),
	})
	f.cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		if f.online {
			return f.run(args, f.learnOnline)
		}
		return f.run(args, f.learn)
	})
	return f.cmd
}

// newFitter gives a command the flags of fit.
func newFitter(cmd *cobra.Command) *fitter {
	f := &fitter{cmd: cmd}
	f.in = addInput(f.cmd)
	f.emission, f.chain = addEmissionFlags(f.cmd, f.in), addChainFlags(f.cmd)
	flags := f.cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "", "save the model to `FILE`")
	flags.BoolVar(&f.json, "json", false, "print the summary as JSON")
	flags.Var(&f.states, "states", "the number `N` of states, or a range such as 2..6 to choose from")
	addChoice(f.cmd, "criterion", "choose the number of states by `NAME`: bic, aic or held-out (default bic)",
		map[string]hmm.Criterion{"bic": hmm.BIC, "aic": hmm.AIC, "held-out": hmm.HeldOut}, &f.criterion)
	flags.StringVar(&f.in.options.Label, "label", "", "the `COLUMN` of known states; an empty cell is an unknown one")
	flags.Var((*positive)(&f.spec.Durations), "durations", "learn how long each state lasts, with a probability for each length up to `D` steps (semi-Markov)")
	flags.StringVar(&f.init, "init", "", "continue from `MODEL`")
	flags.BoolVar(&f.resume, "resume", false, "go on from MODEL.checkpoint, which a run with the same data and flags left")
	addMemory(f.cmd, 0)
	addUpdateFlags(f.cmd, &f.spec, &f.pseudocount)
	f.addMethodFlags()
	cobra.CheckErr(f.cmd.MarkFlagRequired("output"))
	return f
}

func (f *fitter) addMethodFlags() {
	flags := f.cmd.Flags()
	flags.Var((*positive)(&f.spec.Iterations), "iterations", fmt.Sprintf("stop after `K` iterations at most (default %d)", hmm.DefaultIterations))
	flags.Var(&f.tolerance, "tol", fmt.Sprintf("stop when an iteration gains less than `X`; 0 never stops early (default %v)", hmm.DefaultTolerance))
	flags.Var((*positive)(&f.spec.Restarts), "restarts", fmt.Sprintf("race `R` starts (default %d; with --init they are extra, and the default is none)", hmm.DefaultRestarts))
	flags.BoolVar(&f.spec.Viterbi, "viterbi", false, "learn from the best path alone (Viterbi training)")
	flags.BoolVar(&f.online, "online", false, "learn in one pass and constant memory, as from an endless pipe (online EM)")
	flags.Var(&f.recall, "recall", "with --online: follow a changing stream, and reflect about its last `N` rows")
	flags.BoolVar(&f.spec.GoodTuring, "good-turing", false, "smooth the last estimate by Good-Turing, in place of the pseudocount")
	flags.Var(&f.floor, "floor", "raise each probability that is not ruled out to at least `P`")
}

// addUpdateFlags gives a command those that decide one EM update.
func addUpdateFlags(cmd *cobra.Command, spec *hmm.Spec, pseudocount *amount) {
	flags := cmd.Flags()
	flags.Var(pseudocount, "pseudocount", fmt.Sprintf("add `X` to every count, so that what was not seen stays possible (default %v)", hmm.DefaultPseudocount))
	flags.BoolVar(&spec.Plain, "plain", false, "textbook maximum likelihood, with no prior, floor or rescue")
	flags.Func("fix", "keep these `PARTS` of the initial model as they are: start,transitions,emission", func(list string) error {
		for name := range strings.SplitSeq(list, ",") {
			part, ok := map[string]hmm.Parts{"start": hmm.Start, "transitions": hmm.Transitions, "emission": hmm.Emission}[strings.TrimSpace(name)]
			if !ok {
				return errors.New("the parts are start, transitions and emission")
			}
			spec.Fix |= part
		}
		return nil
	})
	complete(cmd, "fix", []string{"start", "transitions", "emission"})
}

func (f *fitter) run(paths []string, learn func([]string, table.Shape) (*summary, error)) error {
	want, err := f.prepare(paths)
	if err != nil {
		return err
	}
	if err := f.openCheckpoint(); err != nil {
		return err
	}
	s, err := learn(paths, want)
	interrupted := errors.Is(err, context.Canceled)
	switch {
	case interrupted && s == nil:
		return errors.New("interrupted before there was a model to save")
	case err != nil && !interrupted:
		return err
	}
	if err := writeFile(f.output, s.trained(f.sequence).Save); err != nil {
		return err
	}
	if interrupted {
		warn("interrupted; saved the best model so far to " + f.output)
	} else {
		f.removeCheckpoint()
	}
	return s.print(summaryOutput(f.output), f.json)
}

// learn fits the whole table. If it is interrupted it returns the best so far, if there is one.
func (f *fitter) learn(paths []string, want table.Shape) (s *summary, err error) {
	err = f.in.readSeveral(paths, want, func(r *table.Reader) error {
		rows, err := r.ReadAll()
		if err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(f.cmd.Context(), interrupts...)
		defer stop()
		s, err = f.search(ctx, r, rows)
		return err
	})
	return s, err
}

func (f *fitter) checkFlags() error {
	spec, labelled := &f.spec, f.in.options.Label != ""
	smoothsLast := spec.GoodTuring || spec.MinProbability > 0
	return cmp.Or(firstBroken(
		rule{f.states.least == 0 && f.init == "" && !labelled, "give the number of states, as in --states 3, or a range to choose from, as in --states 2..6"},
		rule{f.states.most > hmm.MaxStates && f.init == "", fmt.Sprintf("--states goes up to %d", hmm.MaxStates)},
		rule{spec.Fix != 0 && f.init == "", "--fix keeps parts of a model, so it needs --init MODEL"},
		rule{spec.Plain && (smoothsLast || spec.Pseudocount != nil && *spec.Pseudocount > 0), "--plain allows no pseudocount, --good-turing or --floor"},
		rule{spec.MinProbability >= 1, "--floor is a probability below 1"},
		rule{f.cmd.Flags().Changed("criterion") && f.states.least == f.states.most, "--criterion chooses from a range, such as --states 2..6"},
	), f.checkOnline())
}

// prepare checks the flags against each other, and returns what they ask of the table.
func (f *fitter) prepare(paths []string) (want table.Shape, err error) {
	spec := &f.spec
	spec.Tolerance, spec.Pseudocount, spec.Seed, spec.Workers = f.tolerance.value, f.pseudocount.value, seed(f.cmd), workers(f.cmd)
	spec.Drivers, f.sequence = len(f.emission.drivers), f.in.options.Sequence
	if f.floor.value != nil {
		spec.MinProbability = *f.floor.value
	}
	if err := f.checkFlags(); err != nil {
		return want, wrongCall(err.Error())
	}
	if err := checkNotInput(f.output, paths...); err != nil {
		return want, err
	}
	if f.init != "" {
		return f.loadInit()
	}
	return f.emission.shape(nil)
}

func (f *fitter) loadInit() (table.Shape, error) {
	earlier, err := loadTrained(f.init)
	if err != nil {
		return table.Shape{}, err
	}
	m := earlier.Model
	own := stateRange{m.States(), m.States()}
	if f.states.least != 0 && f.states != own {
		return table.Shape{}, wrongCall(fmt.Sprintf("%s has %s; --states and --emit cannot change that", f.init, headline(m)))
	}
	f.spec.Init, f.states = m, own
	want, err := f.emission.shape(m)
	want.Sequence, f.sequence = earlier.Sequence, cmp.Or(f.sequence, earlier.Sequence)
	return want, err
}

// setUp makes data of some rows, and completes the spec with what only they can say.
func (f *fitter) setUp(r *table.Reader, rows *table.Rows) (d *dataset, err error) {
	if err := f.nameStates(r, rows); err != nil {
		return nil, err
	}
	if f.spec.Constraints, err = f.chain.constraints(f.stateNames(), f.states.least); err != nil {
		return nil, err
	}
	if f.spec.Init == nil || f.in.options.Columns != nil { // otherwise the model keeps its own
		f.spec.Columns = r.Columns()
	}
	if f.in.options.Sequence != "" {
		f.sequence = r.SequenceColumn() // by its name, if it was given by its number
	}
	if f.spec.Init == nil {
		d, f.spec.Emission, err = f.emission.setUp(r, rows, f.states)
	} else {
		d, err = newDataset(r, rows)
	}
	if err == nil {
		f.spec.States, f.spec.Labels = f.states.least, table.Gather(d.groups, rows.Label)
	}
	return d, err
}

// search fits each number of states, and picks one.
func (f *fitter) search(ctx context.Context, r *table.Reader, rows *table.Rows) (s *summary, err error) {
	d, err := f.setUp(r, rows)
	if err != nil {
		return nil, err
	}
	spec := f.spec
	spec.Progress = followFit(f.states)
	if f.states.least == f.states.most {
		var fit *hmm.Result
		if fit, err = hmm.Fit(ctx, d.Data, spec); fit != nil {
			s = summarize(fit, d.Rows(), d.Sequences())
		}
	} else {
		var choice *hmm.Choice
		if choice, err = hmm.Choose(ctx, d.Data, spec, f.states.most, f.criterion); choice != nil {
			s = summarize(choice.Best, d.Rows(), d.Sequences())
			s.addCandidates(choice.Candidates, f.criterion)
		}
	}
	_, ofCheckpoint := errors.AsType[*fs.PathError](err)
	if _, placed := errors.AsType[*hmm.DataError](err); err != nil && !placed && !ofCheckpoint {
		return s, r.ErrorAt(0, -1, err)
	}
	return s, d.locate(err)
}
