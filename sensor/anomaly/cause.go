package anomaly

// A Cause is the sign that gave a row its score.
type Cause uint8

// The causes.
const (
	None       Cause = iota // the score is 0
	Surprise                // the row is unlikely, given the ones before it
	Range                   // the value is far outside those seen so far
	Likelihood              // rows have been less likely than usual for a while
	Drift                   // values have been higher or lower than usual for a while
	Cycle                   // values are unusual for the time of day, or the place in another period
	Stuck                   // a value has stayed the same for unusually long
)

// CauseNames names each Cause, in order.
func CauseNames() []string {
	return []string{"none", "surprise", "range", "likelihood", "drift", "cycle", "stuck"}
}

func (c Cause) String() string { return CauseNames()[c] }

// The gauges of a column. Symbols use the first three.
const (
	surpriseGauge = iota
	burstGauge
	likelihoodGauge
	pullGauge
	levelGauge
	rangeGauge
	cycleGauge
	cycleLevelGauge
	columnGauges
)

// These were chosen on every other series of the Numenta Anomaly Benchmark, and on simulations.
var (
	dials = [columnGauges]dial{
		surpriseGauge:   {cause: Surprise, rows: 1, margin: 1.2, growth: 1.1, least: 3, oneSided: true},
		burstGauge:      {cause: Likelihood, rows: 8, margin: 1.25, growth: 1.5, spreads: 1.6, least: 0.5, oneSided: true},
		likelihoodGauge: {cause: Likelihood, rows: 64, margin: 1.25, growth: 1.5, spreads: 0.4, least: 0.1, oneSided: true},
		pullGauge:       {cause: Drift, rows: 128, margin: 1.8, growth: 1.5, spreads: 0.25, least: 0.002},
		levelGauge:      {cause: Drift, rows: 64, margin: 1.8, growth: 1.5, spreads: 0.35},
		rangeGauge:      {cause: Range, rows: 1, margin: 1.15, growth: 1.5, spreads: 4},
		cycleGauge:      {cause: Cycle, rows: 1, margin: 1.25, growth: 1.5, spreads: 4},
		cycleLevelGauge: {cause: Cycle, rows: 32, margin: 1.5, growth: 1.5, spreads: 0.5},
	}
	moveDial = dial{cause: Surprise, rows: 1, margin: 1.3, growth: 1.1, least: 5, oneSided: true}
)
