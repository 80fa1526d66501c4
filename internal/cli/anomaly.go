package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/sensor/anomaly"
)

func init() {
	register("anomaly", anomalyCommand)
	describers[anomaly.Kind] = describeAnomalyFile
}

func anomalyCommand() *cobra.Command {
	return group("anomaly", "Raise alarms when a stream leaves its usual ways", anomalyWatchCommand(), anomalyTrainCommand(), anomalyEvalCommand())
}

// watchFlags say what watchers are like.
type watchFlags struct {
	cmd       *cobra.Command
	in        *input
	options   anomaly.Options
	threshold amount
	period    *span
	modelPath string
	learn     bool

	model *anomaly.Model
}

// modelFlags are those that a model or a saved watcher has settled.
var modelFlags = []string{"symbols", "states", "period", "recall"}

func addWatchFlags(in *input) *watchFlags {
	cmd := in.cmd
	f := &watchFlags{cmd: cmd, in: in}
	f.in.options.Clock = true
	o, flags := &f.options, cmd.Flags()
	flags.BoolVar(&o.Symbols, "symbols", false, "take numbers for symbols, such as status codes")
	flags.Var((*positive)(&o.States), "states", "use at most `N` states (default: 8, or 32 for symbols)")
	flags.Var((*positive)(&o.Recall), "recall", "remember about `N` rows, and at least 14 cycles (default 20000)")
	flags.Var((*positive)(&o.HoldOff), "hold-off", "let `N` rows pass between alarms, unless the score doubles (default 100)")
	flags.Var(&f.threshold, "threshold", "the least `SCORE` of an alarm (default 1)")
	flags.Func("false-alarms", "set the threshold from a budget: a `RATE` such as 1/5000 (rows) or 2/week", f.setBudget)
	flags.Func("period", "the `LENGTH` of a cycle: day, week or 8h; a number, if there are no dates; 0 for none (default: day, if there are dates)",
		func(text string) error {
			period, err := parseSpan(text)
			f.period = &period
			return err
		})
	cmd.MarkFlagsMutuallyExclusive("threshold", "false-alarms")
	return f
}

func (f *watchFlags) addModelFlags() {
	f.cmd.Flags().StringVar(&f.modelPath, "model", "", `keep to a `+"`MODEL`"+` from "hmm anomaly train", and learn nothing`)
	f.cmd.Flags().BoolVar(&f.learn, "learn", false, "go on learning from --model")
	for _, name := range modelFlags {
		f.cmd.MarkFlagsMutuallyExclusive("model", name)
	}
}

// A span is a number of rows, or of seconds.
type span struct {
	length    float64
	isSeconds bool
}

func parseSpan(text string) (span, error) {
	if x, err := strconv.ParseFloat(text, 64); err == nil && x >= 0 && !math.IsInf(x, 0) {
		return span{x, false}, nil
	}
	named := map[string]string{"minute": "1m", "hour": "1h", "day": "24h", "1d": "24h", "week": "168h", "7d": "168h", "month": "730h", "year": "8766h"}
	d, err := time.ParseDuration(cmp.Or(named[text], text))
	if err != nil || d <= 0 {
		return span{}, errors.New("it must be a number, or a time such as hour, day, week, 90s or 8h")
	}
	return span{d.Seconds(), true}, nil
}

func (f *watchFlags) setBudget(text string) error {
	alarms, within, _ := strings.Cut(text, "/")
	count, err := strconv.ParseFloat(alarms, 64)
	per, spanErr := parseSpan(cmp.Or(within, "1"))
	rate := count / per.length
	if err != nil || spanErr != nil || !(rate > 0) || math.IsInf(rate, 0) || rate >= 1 && !per.isSeconds {
		return errors.New("it must be a share of the rows, such as 0.001 or 1/1000, or a rate such as 2/week")
	}
	f.options.FalseAlarms, f.options.PerTime = rate, per.isSeconds
	return nil
}

// prepare checks the flags, and loads any model.
func (f *watchFlags) prepare() (err error) {
	if x := f.threshold.value; x != nil {
		if f.options.Threshold = *x; *x == 0 {
			return wrongCall("--threshold must be above 0")
		}
	}
	if _, err := anomaly.New(f.options); err != nil {
		return wrongCall(err.Error())
	}
	if f.modelPath == "" {
		if f.learn {
			return wrongCall("--learn goes with --model; without a model, learning is the default")
		}
		return nil
	}
	if f.model, err = loadWith(f.modelPath, anomaly.Load); errors.Is(err, anomaly.ErrWatchers) {
		return fmt.Errorf("%w; it goes with --state", err)
	}
	return err
}
