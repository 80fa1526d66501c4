package cli

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/table"
	"github.com/gohmm/hmm/transform"
)

// setUp returns the rows as data to fit, after any transform, and the family to fit to them.
func (e *emissionFlags) setUp(r *table.Reader, rows *table.Rows, states stateRange) (*dataset, emit.Family, error) {
	r.SortSymbols(rows)
	alphabets := make([][]string, r.Width())
	for c := range alphabets {
		if alphabets[c] = r.Alphabet(c); r.Kind() == table.Symbols {
			alphabets[c] = r.Symbols()
		}
	}
	d, err := newDataset(r, rows)
	if err != nil {
		return nil, nil, err
	}
	e.notePrices(r)
	t, err := e.transform(d)
	if err == nil {
		d.Data, err = d.Transformed(t)
	}
	if err != nil {
		return nil, nil, d.locate(err)
	}
	for c, column := range t {
		if column.Edges != nil {
			alphabets[c] = column.Bins()
		}
	}
	own := len(alphabets) - len(e.drivers)
	if c := slices.IndexFunc(alphabets[len(alphabets)-len(e.in.options.Covariates):], func(a []string) bool { return a != nil }); c >= 0 {
		return nil, nil, r.ErrorAt(0, len(alphabets)-len(e.in.options.Covariates)+c, errors.New("a covariate or a driver must be numbers, such as 0 and 1"))
	}
	family := e.family(alphabets[:own], rows.Len/max(states.most, 1))
	if isA[emit.Scores](family) && e.ties == nil && states.least > 0 && states != (stateRange{own, own}) {
		return nil, nil, r.ErrorAt(0, -1, fmt.Errorf("--emit scores takes a column for each state, and there are %d", own))
	}
	family, err = e.tie(family, states)
	return d, family, err
}

// notePrices catches the commonest slip with market data.
func (e *emissionFlags) notePrices(r *table.Reader) {
	if names := r.Columns(); len(names) == 1 && e.changes == nil && e.lags == 0 && r.Kind() == table.Numbers &&
		slices.Contains([]string{"close", "adj close", "adj_close", "close/last"}, strings.ToLower(names[0])) {
		warn("the states will be levels of the price; for calm and wild spells, add --transform log-return")
	}
}

// transform spreads the flags over the columns, and finds the edges of bins.
func (e *emissionFlags) transform(d *dataset) (transform.Transform, error) {
	width := d.reader.Width()
	t, changes := make(transform.Transform, width), e.changes
	if len(changes) == 1 { // covariates stay as they are
		changes = slices.Repeat(changes, width-len(e.in.options.Covariates))
	} else if changes != nil && len(changes) != width {
		return nil, wrongCall(fmt.Sprintf("--transform has %d changes, but there are %d columns, with any covariates", len(changes), width))
	}
	for c, change := range changes {
		switch {
		case d.reader.Alphabet(c) == nil:
			t[c].Change = change
		case len(e.changes) > 1 && change != transform.None:
			return nil, d.reader.ErrorAt(0, c, errors.New("symbols have no changes; give this column none in --transform, or add --bins"))
		}
	}
	for c := 0; e.binned() && c < width-len(e.drivers); c++ {
		if len(e.families) > 1 && !isA[emit.Categorical](e.families[c]) {
			continue
		}
		edges := e.edges
		if edges == nil {
			edges = transform.Quantiles(changesOf(d, t[c], c), int(e.bins))
		}
		if t[c].Edges = edges; edges == nil {
			return nil, d.reader.ErrorAt(0, c, errors.New("there are not two different values to put in bins"))
		}
		if len(edges)+1 < int(e.bins) {
			warn(d.reader.ErrorAt(0, c, fmt.Errorf("made only %d bins, because many values are equal", len(edges)+1)).Error())
		}
	}
	return t, nil
}

// changesOf gives a column after its change. It leaves any fault for the transform itself to place.
func changesOf(d *dataset, column transform.Column, c int) (values []float64) {
	const enough = 1 << 20 // for any number of bins; of more rows it takes a random sample
	rng := rand.New(rand.NewPCG(0, 0))
	for sequence := range d.Sequences() {
		previous := math.NaN()
		for row, end := d.Bounds(sequence); row < end; row++ {
			x := d.observations.values[row*d.observations.width+c]
			if rng.IntN(d.Rows()) < enough {
				change, _ := column.Apply(x, previous)
				values = append(values, change)
			}
			previous = x
		}
	}
	return values
}

// family gives each column its type, by the flags or else by what it holds.
func (e *emissionFlags) family(alphabets [][]string, rowsPerState int) emit.Family {
	if !slices.ContainsFunc(alphabets, func(a []string) bool { return a != nil }) && len(e.families) < 2 {
		if e.families == nil {
			return defaultGaussian(rowsPerState, len(alphabets))
		}
		return e.withOptions(e.families[0])
	}
	parts := make([]emit.Family, len(alphabets))
	for c, alphabet := range alphabets {
		switch {
		case alphabet != nil:
			parts[c] = emit.Categorical{Symbols: alphabet}
		case len(e.families) > 1:
			parts[c] = e.withOptions(e.families[c])
		default:
			parts[c] = emit.Gaussian{}
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return emit.Columns(parts...)
}

// defaultGaussian models correlations only where there are rows enough to estimate them.
func defaultGaussian(rowsPerState, columns int) emit.Family {
	const mostColumns, rowsPerColumn = 16, 10
	if columns > 1 && columns <= mostColumns && rowsPerState >= rowsPerColumn*columns {
		return emit.FullGaussian{}
	}
	return emit.Gaussian{}
}

func (e *emissionFlags) withOptions(family emit.Family) emit.Family {
	switch family.(type) {
	case emit.Mixture:
		return emit.Mixture{Components: int(e.components)}
	case emit.SwitchingMean:
		return emit.SwitchingMean{Lags: int(e.lags)}
	case emit.Scores:
		return emit.Scores{Linear: e.linear}
	case emit.Regression:
		return emit.Regression{
			Lags: int(e.lags), Covariates: len(e.in.options.Covariates) - len(e.drivers),
			SharedCoefficients: slices.Contains(e.shared, "coefficients"), SharedVariances: slices.Contains(e.shared, "variances"),
		}
	}
	return family
}

// tie gives the states of each --tie one emission, and every other state its own.
func (e *emissionFlags) tie(family emit.Family, states stateRange) (emit.Family, error) {
	if e.ties == nil {
		return family, nil
	}
	if all := slices.Sorted(slices.Values(slices.Concat(e.ties...))); states.least != states.most || all[len(all)-1] >= states.most || len(all) != len(slices.Compact(all)) {
		return nil, wrongCall("--tie needs one number N for --states, and names each of the states 0 to N-1 at most once")
	}
	groups, count := slices.Repeat([]int{-1}, states.most), 0
	for state := range groups {
		if groups[state] >= 0 {
			continue
		}
		if i := slices.IndexFunc(e.ties, func(tie []int) bool { return slices.Contains(tie, state) }); i >= 0 {
			for _, other := range e.ties[i] {
				groups[other] = count
			}
		}
		groups[state] = count
		count++
	}
	return emit.Tied{Groups: groups, Shared: emit.Typed{Family: family}}, nil
}
