package classify

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/parallel"
)

const (
	folds = 5
	// enoughValues is the size of sample that the search can go through in some seconds.
	enoughValues = 150_000
	enoughCases  = 300 // held out, to compare designs by
	outlineSteps = 80  // are enough to draw a case
)

// Trial is how a design did in cross-validation.
type Trial struct {
	Design   Design
	Accuracy float64
	Loss     float64 // the negative log-probability of the true class, per case

	scores    [][]float64 // of each case of the sample; nil until it is held out
	sharpness float64
}

// search cross-validates designs on a sample of the cases.
type search struct {
	*trainer
	sample  cases
	classes []int32 // of the sample
	folds   []int   // the fold that holds each case out, or -1 for the only one of its class
	tested  []int   // the cases that have a fold
	length  int     // the median, in rows
	trials  []Trial // best first
}

func (t *trainer) newSearch() *search {
	const enoughPerClass = 10
	s, lengths := &search{trainer: t}, make([]float64, t.cases.count())
	for i := range lengths {
		lengths[i] = float64(t.cases.length(i))
	}
	s.length = int(median(lengths))
	share := enoughValues / float64(t.values)
	rng := rand.New(rand.NewPCG(t.Seed, 0))
	var chosen []int
	for _, members := range t.members {
		members = slices.Clone(members)
		rng.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
		for _, i := range members[:min(max(int(share*float64(len(members))), enoughPerClass), len(members))] {
			fold := -1
			if len(members) > 1 {
				fold, s.tested = len(chosen)%folds, append(s.tested, len(chosen))
			}
			chosen, s.folds = append(chosen, i), append(s.folds, fold)
		}
	}
	s.sample, s.classes = t.cases.pick(chosen), pick(t.classes, chosen)
	return s
}

// run tries every shape of chain, and then changes one thing at a time in the best designs so far.
func (s *search) run(ctx context.Context) error {
	first := Design{Emit: emit.Categorical{}.Type()}
	if s.Symbols == nil {
		first = Design{Emit: emit.Gaussian{}.Type(), Floor: 0.05, Slopes: 1}
	}
	if len(s.tested) == 0 {
		s.trials = []Trial{{Design: s.untested(first), sharpness: 1}}
		return nil
	}
	if err := s.try(ctx, s.shapes(first)); err != nil {
		return err
	}
	for range s.sweeps() {
		for _, vary := range []func(Design) []Design{s.families, s.floors, s.slopes, s.shapes} {
			if err := s.try(ctx, vary(s.trials[0].Design)); err != nil {
				return err
			}
		}
	}
	return nil
}

// sweeps is fewer if even a few cases of each class make a large sample.
func (s *search) sweeps() int {
	if s.sample.count()*min(s.length, 2*outlineSteps)*s.sample.width > 2*enoughValues {
		return 1
	}
	return 2
}

// untested is the design for one case of each class.
func (s *search) untested(d Design) Design {
	shapes := slices.DeleteFunc(s.shapes(d), func(d Design) bool { return !d.Ordered && d.States > 1 })
	if d = shapes[len(shapes)/2]; d.Floor > 0 {
		d.Floor = 0.3
	}
	return d
}

// shapes varies the chain. Ordered states follow the outline of a case, which averaging keeps,
// and free ones its texture, which it would lose.
func (s *search) shapes(d Design) (designs []Design) {
	stride := max(s.length/outlineSteps, 1)
	if s.Symbols != nil {
		stride = 1
	}
	ordered, free := []int{1, 2, 3, 5, 8, 13, 20, 30}, []int{1, 2, 4, 8}
	if s.States > 0 {
		ordered, free = []int{s.States}, []int{s.States}
	}
	for i, states := range ordered {
		if d.States, d.Ordered, d.Stride = states, states > 1, stride; i == 0 || 2*states <= s.length/stride {
			designs = append(designs, d)
		}
	}
	for _, states := range free {
		d.States, d.Ordered, d.Stride = states, false, 1
		designs = append(designs, d)
	}
	return designs
}

func (s *search) families(d Design) (designs []Design) {
	const mostCorrelated = 32 // columns; covariances cost their square
	families := []emit.Family{emit.Gaussian{}, emit.StudentT{}, emit.Mixture{Components: 2}, emit.Mixture{Components: 4}}
	if s.sample.width <= mostCorrelated {
		families = append(families, emit.TiedGaussian{}, emit.FullGaussian{})
	}
	for i := 0; i < len(families) && s.Symbols == nil; i++ {
		mixture, _ := families[i].(emit.Mixture)
		d.Emit, d.Components = families[i].Type(), mixture.Components
		designs = append(designs, d)
	}
	return designs
}

func (s *search) floors(d Design) []Design { return s.each(&d, &d.Floor, 0.003, 0.05, 0.3) }
func (s *search) slopes(d Design) []Design { return s.each(&d, &d.Slopes, 0, 0.3, 1) }

// each sets a field that only concerns numbers to each of some values.
func (s *search) each(d *Design, field *float64, values ...float64) (designs []Design) {
	for i := 0; i < len(values) && s.Symbols == nil; i++ {
		*field = values[i]
		designs = append(designs, *d)
	}
	return designs
}

// try compares some designs with those so far. Where cases are many, some of the folds are enough for that.
func (s *search) try(ctx context.Context, designs []Design) error {
	var fresh []Trial
	for _, d := range designs {
		if !slices.ContainsFunc(slices.Concat(s.trials, fresh), func(t Trial) bool { return t.Design == d }) {
			fresh = append(fresh, Trial{Design: d, scores: make([][]float64, s.sample.count())})
		}
	}
	if err := s.crossValidate(ctx, fresh, 0, s.comparingFolds()); err != nil {
		return err
	}
	s.trials = append(s.trials, fresh...)
	sortByLoss(s.trials)
	return nil
}

func (s *search) comparingFolds() int {
	return min(folds, (enoughCases*folds+len(s.tested)-1)/len(s.tested))
}

// best returns so many trials, with the scores of all the tested cases.
func (s *search) best(ctx context.Context, count int) (trials []Trial, err error) {
	if trials = s.trials[:min(count, len(s.trials))]; len(s.tested) > 0 && s.comparingFolds() < folds {
		err = s.crossValidate(ctx, trials, s.comparingFolds(), folds)
		sortByLoss(trials)
	}
	return trials, err
}

func sortByLoss(trials []Trial) {
	slices.SortStableFunc(trials, func(a, b Trial) int { return cmp.Compare(a.Loss, b.Loss) })
}

// heldOut takes the scores of the cases that have any.
func (s *search) heldOut(scores [][]float64) heldOut {
	scored := slices.DeleteFunc(slices.Clone(s.tested), func(i int) bool { return scores[i] == nil })
	return heldOut{pick(scores, scored), pick(s.classes, scored), s.priors}
}

// crossValidate scores the cases of some folds, each by models of the other folds, and judges each trial.
func (s *search) crossValidate(ctx context.Context, trials []Trial, from, to int) error {
	steps := make([]func() cases, len(trials))
	for i, t := range trials {
		steps[i] = sync.OnceValue(func() cases { return s.stepsOf(t.Design) })
	}
	err := parallel.Try(len(trials)*(to-from), s.Workers, func(job int) error {
		i := job / (to - from)
		return s.scoreFold(ctx, trials[i], steps[i](), from+job%(to-from))
	})
	for i := 0; i < len(trials) && err == nil; i++ {
		t, h := &trials[i], s.heldOut(trials[i].scores)
		c, loss := h.calibrate()
		t.Accuracy, t.Loss, t.sharpness = h.confusion(&c).Tally().Accuracy(), loss/float64(len(h.scores)), c.Sharpness
	}
	return err
}

func (s *search) stepsOf(d Design) cases {
	steps := d.steps(s.sample)
	if !d.Ordered && d.Stride == 1 {
		steps = steps.cropped(max(enoughValues/steps.count()/s.sample.width, 4*outlineSteps))
	}
	d.newScaling(steps).apply(steps)
	return steps
}

func (s *search) scoreFold(ctx context.Context, t Trial, steps cases, fold int) error {
	var held []int
	rest := make([][]int, len(s.Labels))
	for i, class := range s.classes {
		if s.folds[i] == fold {
			held = append(held, i)
		} else {
			rest[class] = append(rest[class], i)
		}
	}
	if held == nil {
		return nil
	}
	models, err := s.fitClasses(ctx, t.Design, steps, rest, 1)
	if err != nil {
		return err
	}
	rows, err := scoresPerStep(models, steps.pick(held))
	for i, row := range rows {
		t.scores[held[i]] = row
	}
	return err
}

// fitClasses learns a model from each list of cases.
func (t *trainer) fitClasses(ctx context.Context, d Design, steps cases, members [][]int, workers int) ([]*hmm.Model, error) {
	models := make([]*hmm.Model, len(members))
	return models, parallel.Try(len(members), workers, func(class int) error {
		own, err := steps.pick(members[class]).join()
		if err == nil {
			models[class], err = d.fit(ctx, own, t.Symbols, t.Seed)
		}
		if err != nil {
			return fmt.Errorf("class %q: %w", t.Labels[class], err)
		}
		return nil
	})
}
