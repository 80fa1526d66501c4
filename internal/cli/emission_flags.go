package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/table"
	"github.com/gohmm/hmm/transform"
)

// emissionFlags are the flags of fit that say what a state emits, and what is done to the data first.
type emissionFlags struct {
	cmd                      *cobra.Command
	in                       *input
	families                 []emit.Family // one for all columns, or one for each
	components, lags, bins   positive
	shared, symbols, drivers []string
	linear                   bool
	ties                     [][]int
	changes                  []transform.Change
	edges                    []float64
}

// mostBins keeps a mistyped number from making a huge model.
const mostBins = 1 << 16

func addEmissionFlags(cmd *cobra.Command, in *input) *emissionFlags {
	e, flags := &emissionFlags{cmd: cmd, in: in}, cmd.Flags()
	// The two that are made of others come from --emit with a list, and from --tie.
	types := slices.DeleteFunc(emit.Types(), func(name string) bool { return name == emit.Tied{}.Type() || name == emit.PerColumn{}.Type() })
	flags.Func("emit", "the emission `TYPE`, or a list with one for each column: "+strings.Join(types, ", ")+
		" (default: categorical for text, Gaussian for numbers)", listOf(&e.families, lookUpFamily))
	flags.StringSliceVar(&e.symbols, "symbols", nil, "the whole alphabet `A,B,C`, with any symbols that the data lacks")
	flags.Var(&e.components, "components", "`K` Gaussians in each state's mixture, with --emit gmm_diag (default 2)")
	flags.Var(&e.lags, "lags", "regress each row on the `P` rows before it; goes with --emit regression (then the default) or switching_mean")
	flags.StringSliceVar(&in.options.Covariates, "covariates", nil, "regress the observations on the columns `A,B`")
	flags.StringSliceVar(&e.drivers, "drivers", nil, "let the columns `A,B` of each row change the odds of the move out of it")
	flags.StringSliceVar(&e.shared, "share", nil, "give a regression's states the same `PARTS`: coefficients,variances")
	flags.BoolVar(&e.linear, "linear", false, "with --emit scores: the columns are likelihoods, not their logarithms")
	flags.Func("tie", "let the `STATES`, such as 0,1, share one emission; repeat it for more groups", func(list string) error {
		e.ties = append(e.ties, nil)
		return listOf(&e.ties[len(e.ties)-1], parseStateNumber)(list)
	})
	flags.Func("transform", "model each row's `CHANGE`: diff, log-return (in percent) or none; or a list with one for each column", listOf(&e.changes, parseChange))
	flags.Var(&e.bins, "bins", "turn numbers into `K` symbols that are equally common")
	flags.Func("edges", "turn numbers into symbols, cut at the rising `VALUES`, such as -1,0,1", listOf(&e.edges, parseEdge))
	cmd.MarkFlagsMutuallyExclusive("bins", "edges")
	complete(cmd, "emit", types)
	complete(cmd, "share", []string{"coefficients", "variances"})
	complete(cmd, "transform", []string{"diff", "log-return", "none"})
	return e
}

// listOf makes a flag of items that are split by commas.
func listOf[T any](items *[]T, parse func(string) (T, error)) func(string) error {
	return func(list string) error {
		*items = nil
		for text := range strings.SplitSeq(list, ",") {
			item, err := parse(strings.TrimSpace(text))
			if err != nil {
				return err
			}
			*items = append(*items, item)
		}
		return nil
	}
}

func lookUpFamily(name string) (emit.Family, error) {
	switch name {
	case emit.Tied{}.Type():
		return nil, errors.New("give the type that is shared, and the states with --tie")
	case emit.PerColumn{}.Type():
		return nil, errors.New("give a type for each column, as in gaussian_diag,poisson")
	}
	return emit.Lookup(name)
}

func parseStateNumber(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return 0, errors.New("it must be states by their numbers from 0, as in 0,1")
	}
	return n, nil
}

func parseChange(text string) (transform.Change, error) {
	change, ok := map[string]transform.Change{"none": transform.None, "diff": transform.Diff, "log-return": transform.LogReturn}[text]
	if !ok {
		return change, errors.New("the changes are diff, log-return and none")
	}
	return change, nil
}

func parseEdge(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(x) {
		return 0, errors.New("it must be numbers, as in -1,0,1")
	}
	return x, nil
}

func (e *emissionFlags) binned() bool { return e.bins > 0 || e.edges != nil }

func isA[F emit.Family](family emit.Family) bool {
	_, ok := family.(F)
	return ok
}

// shape checks the flags against each other and against any model to go on from, and returns
// what they ask of the table.
func (e *emissionFlags) shape(init *hmm.Model) (want table.Shape, err error) {
	if init != nil {
		return shapeOf(init), e.checkKept(init)
	}
	if e.families == nil && (e.lags > 0 || e.in.options.Covariates != nil) {
		e.families = []emit.Family{emit.Regression{}}
	}
	if err := errors.Join(e.checkOptions(), e.checkBins(), e.checkSymbols()); err != nil {
		return want, wrongCall(err.Error())
	}
	return e.withDrivers(e.wanted()), nil
}

// withDrivers asks for their columns too, after any covariates.
func (e *emissionFlags) withDrivers(want table.Shape) table.Shape {
	if e.drivers == nil {
		return want
	}
	e.in.options.Covariates = append(e.in.options.Covariates, e.drivers...)
	if want.Kind == table.Symbols {
		want = table.Shape{Kind: table.Numbers, Width: 1, Alphabets: [][]string{append([]string{}, want.Symbols...)}}
	}
	if want.Width > 0 {
		want.Width += len(e.drivers)
	}
	return want
}

func (e *emissionFlags) wanted() (want table.Shape) {
	if n := len(e.in.options.Columns); len(e.families) == 1 && isA[emit.Categorical](e.families[0]) && n > 1 {
		e.families = slices.Repeat(e.families, n)
	}
	switch {
	case e.symbols != nil:
		want = table.Shape{Kind: table.Symbols, Symbols: e.symbols}
	case len(e.families) > 1:
		want = table.Shape{Kind: table.Numbers, Width: len(e.families), Alphabets: make([][]string, len(e.families))}
		for c, family := range e.families {
			if isA[emit.Categorical](family) && !e.binned() {
				want.Alphabets[c] = []string{}
			}
		}
	case e.binned() || e.changes != nil:
		want.Kind = table.Numbers
	case e.families == nil:
		want.Mixed = true
	case isA[emit.Categorical](e.families[0]):
		want.Kind = table.Symbols
	default:
		want.Kind = table.Numbers
	}
	if slices.ContainsFunc(e.families, isA[emit.SwitchingMean]) {
		want.Width = 1
	}
	return want
}

func (e *emissionFlags) checkKept(init *hmm.Model) error {
	if len(e.families) == 1 && e.families[0].Type() != init.Emission().Type() || len(e.families) > 1 && !isA[emit.PerColumn](init.Emission()) {
		return wrongCall(fmt.Sprintf("the model of --init has %s; --states and --emit cannot change that", headline(init)))
	}
	for _, name := range []string{"symbols", "components", "lags", "covariates", "drivers", "share", "linear", "tie", "transform", "bins", "edges"} {
		if e.cmd.Flags().Changed(name) {
			return wrongCall("--" + name + " does not go with --init, whose model settles that")
		}
	}
	return nil
}

func (e *emissionFlags) checkOptions() error {
	regression, switching := slices.ContainsFunc(e.families, isA[emit.Regression]), slices.ContainsFunc(e.families, isA[emit.SwitchingMean])
	scores, covariates := slices.ContainsFunc(e.families, isA[emit.Scores]), e.in.options.Covariates != nil
	unknownPart := slices.ContainsFunc(e.shared, func(part string) bool { return part != "coefficients" && part != "variances" })
	return firstBroken(
		rule{e.components > 0 && !slices.ContainsFunc(e.families, isA[emit.Mixture]), "--components goes with --emit gmm_diag"},
		rule{len(e.families) > 1 && (regression || switching || scores), "regression, switching_mean and scores cannot be in a list of types"},
		rule{e.lags > 0 && !regression && !switching, "--lags goes with --emit regression or switching_mean"},
		rule{e.lags > emit.MaxLags, fmt.Sprintf("--lags goes up to %d", emit.MaxLags)},
		rule{!regression && (covariates || e.shared != nil), "--covariates and --share go with --emit regression"},
		rule{regression && e.lags == 0 && !covariates, "a regression needs --lags or --covariates"},
		rule{unknownPart, "--share takes coefficients, variances or both"},
		rule{e.linear && !scores, "--linear goes with --emit scores"},
	)
}

func (e *emissionFlags) checkBins() error {
	categorical := slices.ContainsFunc(e.families, isA[emit.Categorical])
	return firstBroken(
		rule{e.bins == 1 || e.bins > mostBins, fmt.Sprintf("--bins goes from 2 to %d", mostBins)},
		rule{transform.Transform{{Edges: e.edges}}.Check(1) != nil, "--edges must rise, and lie between -1e150 and 1e150"},
		rule{e.binned() && e.families != nil && !categorical, "--bins and --edges make symbols, which need --emit categorical"},
		rule{e.changes != nil && len(e.families) == 1 && categorical && !e.binned(), "--transform gives numbers; add --bins to make symbols of them"},
	)
}

func (e *emissionFlags) checkSymbols() error {
	if e.symbols == nil {
		return nil
	}
	for i, symbol := range e.symbols {
		e.symbols[i] = strings.TrimSpace(symbol)
	}
	other := len(e.families) > 1 || e.families != nil && !isA[emit.Categorical](e.families[0])
	return firstBroken(
		rule{other || e.binned() || e.changes != nil, "--symbols goes with one categorical column, and no transform or bins"},
		rule{len(slices.Compact(slices.Sorted(slices.Values(e.symbols)))) < max(len(e.symbols), 1), "--symbols must name each symbol once"},
	)
}

// A rule is something that flags must not do together.
type rule struct {
	broken  bool
	message string
}

func firstBroken(rules ...rule) error {
	if i := slices.IndexFunc(rules, func(r rule) bool { return r.broken }); i >= 0 {
		return errors.New(rules[i].message)
	}
	return nil
}
