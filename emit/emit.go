// Package emit holds the emission families: what each hidden state makes observations look like.
//
// A family is a plain struct of parameters, with a row per state. Fill it in to build a model
// by hand, or leave it empty to have hmm.Fit learn it.
//
// To add a family of your own, implement [Family] and [Emission], call [Register] so that its
// models load, and test it with package hmmtest.
package emit

import "math/rand/v2"

// Family is the parameters of a kind of emission. It is saved with encoding/json.
type Family interface {
	// Type names the family in the model file.
	Type() string
	// Input says what the family makes of data with so many columns.
	Input(columns int) Input
	// Guess returns parameters for training to start from. It may read the receiver's options,
	// but not its parameters.
	Guess(Hint) Family
	// Compile checks the parameters, and copies them into the form that computing needs.
	Compile() (Emission, error)
}

// Emission is a compiled Family. It never changes, and goroutines share it.
type Emission interface {
	// Family returns a copy of the parameters, with the given states in the given order.
	Family(states []int) Family
	// Size gives the model's dimensions.
	Size() Size
	// LogDensities sets a row of dst for each state, and a column for each observation. Missing
	// values are marginalised, so an observation with nothing but missing values scores 0.
	LogDensities(dst Matrix, b *Batch)
	// Accumulate adds the observations to the statistics, each state's with its row of weights.
	// The statistics of separate batches must add up to those of the whole.
	Accumulate(sums []float64, b *Batch, weights Matrix)
	// Update returns the parameters that best explain statistics that this Emission gathered,
	// and the states for which it needed the variance floor. What the statistics say nothing
	// about stays as it is.
	Update(sums []float64, p Prior) (next Family, floored []int)
	// LogPrior is what Update maximises beside the expected log-likelihood.
	LogPrior(p Prior) float64
	// Sample draws an observation. past holds the Input.Lags earlier ones, latest first,
	// with NaN before the start of the sequence. Any covariates are in dst already.
	Sample(dst, past []float64, state int, rng *rand.Rand)
	// Moments gives a state's mean and variance in each column, for people and for ordering states.
	// It leaves out covariates.
	Moments(state int) (mean, variance []float64)
}

// Tabular is an Emission over symbols, which inference looks up instead of computing.
type Tabular interface {
	Emission
	// Symbols names the symbols, or is nil.
	Symbols() []string
	// Table has a row for a missing symbol, all ones, and then a row for each symbol, with its
	// probability in each state. The statistics must be the weights, laid out in the same way.
	Table() []float64
}

// Size is the dimensions of an Emission.
type Size struct {
	States, Columns int
	Parameters      int // free ones, for AIC and BIC
	Statistics      int // the length of the sums that Accumulate adds to
}

// Input says what observations a family takes.
type Input struct {
	Columns []Domain
	Symbols int // the size of the alphabet, if there is one and it is known
	Lags    int // how many earlier observations each one depends on
	// Covariates is how many of the last columns are given, and not modelled.
	Covariates int
	// Memory is how many earlier states each observation depends on. If there are any, the "states"
	// of LogDensities, Accumulate, Sample and CDF are histories: with n states, history h is in
	// state h%n now, was in h/n%n a step before, and so on.
	Memory int
	// Alphabets is set if the data is numbers of which some stand for symbols. It names those of each
	// column whose Domain is Symbol.
	Alphabets [][]string
}

// Alphabet is the number of symbols in a column, or 0 if it has none or they are not known.
func (in Input) Alphabet(column int) int {
	if in.Alphabets != nil {
		return len(in.Alphabets[column])
	}
	return in.Symbols
}

// Domain is the values that a column may hold, beside missing ones.
type Domain int

// The domains.
const (
	Real        Domain = iota
	Count              // whole numbers from 0
	Symbol             // indexes into an alphabet
	Binary             // 0 and 1
	Positive           // from 1e-150
	NonNegative        // from 0
)

// Discrete tells whether the values are whole numbers.
func (d Domain) Discrete() bool { return d == Count || d == Symbol || d == Binary }

// Prior is how training keeps parameters away from the extremes. Its zero value gives plain
// maximum likelihood.
type Prior struct {
	// Pseudocount is added to the count of each outcome that is not ruled out.
	Pseudocount float64
	// Means is the data's mean in each column.
	Means []float64
	// Floors is the least variance in each column, or nil.
	Floors []float64
	// MinProbability is the least probability of a symbol that is not ruled out.
	MinProbability float64
	// GoodTuring estimates symbols' probabilities by the simple Good-Turing method, in place of
	// the pseudocount. That maximises nothing, so it suits the last update of a fit, not a climb.
	GoodTuring bool
	// Extrapolated says that the present parameters are acceleration's guess. They may lie beyond bounds
	// that training keeps to, and must not be taken for the user's choice.
	Extrapolated bool
}

// Hint is a sample of the training data, roughly divided among the states.
type Hint struct {
	Batch   *Batch
	Weights Matrix // a row per state
	Symbols int    // the size of the alphabet, for symbols
	Prior   Prior
	Rand    *rand.Rand
}

// Refine improves rough parameters by updating them from the hint's weights. It is all that
// most families need to Guess.
func (h Hint) Refine(rough Family) Family {
	for range 2 { // the second round's sums are centred on the first's means, and lose no digits
		e, err := rough.Compile()
		if err != nil {
			break // the caller will meet the same error
		}
		sums := make([]float64, e.Size().Statistics)
		e.Accumulate(sums, h.Batch, h.Weights)
		rough, _ = e.Update(sums, h.Prior)
	}
	return rough
}
