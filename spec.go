package hmm

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/gohmm/hmm/emit"
)

// The defaults of a [Spec].
const (
	DefaultIterations  = 1000
	DefaultTolerance   = 1e-4
	DefaultRestarts    = 24
	DefaultPseudocount = 0.01
)

// MaxStates is the most states that Fit will find starts for. It does not limit Spec.Init.
const MaxStates = 4096

// Spec says what model to learn, and how. Only States is needed, or else Init or Labels.
type Spec struct {
	States int
	// Emission is the family, with no parameters. The default is emit.Categorical for symbols
	// and emit.Gaussian for numbers.
	Emission emit.Family
	// Init is a model to go on from, instead of the two above. Its zeros stay zero.
	Init *Model
	// Fix is the parts of Init to leave as they are.
	Fix Parts
	// Columns names the observed columns in the model, and StateNames its first states.
	Columns, StateNames []string

	// Labels gives the state of each row, or Missing where that is not known. If all are known,
	// training is counting. States beyond the highest label are learnt from the other rows.
	Labels []int32
	// Constraints limit the chain, beside any zeros of Init.
	Constraints
	// Durations, if not 0, learns how long each state lasts, with a probability for each length of stay
	// up to this one. They lie on a smooth curve, unless Plain is set.
	Durations int
	// Drivers is how many of the last columns are not modelled, but change the transitions.
	Drivers int
	// Viterbi learns from the best path alone, in place of all paths by their probability.
	Viterbi bool

	// Iterations limits the updates of each start.
	Iterations int
	// Tolerance ends training once an update gains less log-likelihood. new(0.0) never does,
	// and turns acceleration off.
	Tolerance *float64
	// Restarts is how many starts to race. With Init they are extra, and the default is none.
	Restarts int

	// Pseudocount is added to every count, so that what was not seen is unlikely, not impossible.
	Pseudocount *float64
	// GoodTuring makes the last estimate of starts, transitions and symbols by the simple
	// Good-Turing method, in place of the pseudocount.
	GoodTuring bool
	// MinProbability raises any of those that is not ruled out to this floor, in the last estimate.
	MinProbability float64
	// MinVariance raises the variance floor of every column to this. It suits standardised columns
	// and few examples, where the default floor lets a state fit those examples too tightly.
	MinVariance float64
	// Plain asks for textbook maximum likelihood: no smoothing, variance floor, acceleration,
	// or splitting and merging of states.
	Plain bool

	// Seed decides every random choice. The same Seed gives the same model for any Workers.
	Seed uint64
	// Workers is the most goroutines to use. The default is one per core.
	Workers int
	// Checkpoint, if set, records the training, and lets it skip what is recorded there already.
	Checkpoint *Checkpoint
	// Progress, if set, is called after each update, by one goroutine at a time.
	Progress func(Progress)
}

// Parts is a set of the parts of a model.
type Parts uint

// The parts.
const (
	Start Parts = 1 << iota
	Transitions
	Emission
)

// Progress is a report on one start.
type Progress struct {
	States        int
	Start, Starts int // Start counts from 0
	Iteration     int
	LogLik        float64
}

func (s *Spec) check() error { return cmp.Or(s.checkModel(), s.checkMethod()) }

func (s *Spec) checkModel() error {
	switch {
	case s.Init == nil && (s.States < 1 || s.States > MaxStates):
		return fmt.Errorf("the number of states must be from 1 to %d, not %d", MaxStates, s.States)
	case s.Init == nil && s.Fix != 0:
		return errors.New("fixed parts need an initial model to take their values from")
	case s.Init != nil && s.States != s.Init.States():
		return fmt.Errorf("%d states were asked for, but the initial model has %d", s.States, s.Init.States())
	case s.Init != nil && s.Emission != nil && s.Emission.Type() != s.Init.Emission().Type():
		return fmt.Errorf("%s emissions were asked for, but the initial model has %s", s.Emission.Type(), s.Init.Emission().Type())
	case len(s.StateNames) > s.States:
		return fmt.Errorf("there are %d names for %d states", len(s.StateNames), s.States)
	case s.Fix&Transitions != 0 && s.bindTransitions():
		return errors.New("the transitions cannot be both fixed and constrained")
	case s.Fix&Start != 0 && (s.Stationary || s.First != nil):
		return errors.New("the start cannot be both fixed and constrained")
	case s.Init != nil && !s.Init.ordinary():
		return s.checkExtended()
	}
	return nil
}

func (s *Spec) checkMethod() error {
	negative := func(x *float64) bool { return x != nil && !(*x >= 0 && *x <= math.MaxFloat32) }
	switch {
	case s.Iterations < 0 || s.Restarts < 0:
		return errors.New("iterations and restarts cannot be negative")
	case negative(s.Tolerance) || negative(s.Pseudocount):
		return errors.New("the tolerance and the pseudocount must be finite and not negative")
	case negative(&s.MinVariance):
		return errors.New("the least variance must be finite and not negative")
	case !(s.MinProbability >= 0 && s.MinProbability < 1):
		return errors.New("the least probability must be from 0 to below 1")
	case s.Plain && (valueOr(s.Pseudocount, 0) > 0 || s.MinVariance > 0 || s.smoothsLast()):
		return errors.New("plain maximum likelihood has no pseudocount or other smoothing")
	}
	return nil
}

func (s *Spec) smoothsLast() bool { return s.GoodTuring || s.MinProbability > 0 }

func valueOr(x *float64, otherwise float64) float64 {
	if x == nil {
		return otherwise
	}
	return *x
}
