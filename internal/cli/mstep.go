package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
)

func init() { register("mstep", mstepCommand) }

// maximizer holds the flags of mstep.
type maximizer struct {
	output      string
	shards      positive
	sum, json   bool
	spec        hmm.Spec
	pseudocount amount
}

func mstepCommand() *cobra.Command {
	m := new(maximizer)
	cmd := &cobra.Command{
		Use:   "mstep MODEL STATS... -o MODEL",
		Short: "Update a model from the statistics that estep gathered",
		Long: `Do the second half of an EM update: add up the shards' statistics, and save the next model.

Statistics from another model, the same shard twice, and a damaged file are refused by name.
Repeat both halves until the objective that it prints stops rising.`,
		Example: `  hmm mstep model.json *.stats --shards 8 -o next.json
  hmm mstep model.json rack1/*.stats --sum -o rack1.stats`,
		Args: arguments("MODEL", "STATS..."),
		RunE: action(func(_ *cobra.Command, args []string) error { return m.run(args[0], args[1:]) }),
	}
	flags := cmd.Flags()
	flags.StringVarP(&m.output, "output", "o", "", "save the next model to `FILE`")
	flags.Var(&m.shards, "shards", "refuse unless there are `N` shards")
	flags.BoolVar(&m.sum, "sum", false, "save the sum of the statistics instead of a model, to merge them in a tree")
	flags.BoolVar(&m.json, "json", false, "print the summary as JSON")
	addUpdateFlags(cmd, &m.spec, &m.pseudocount)
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	return cmd
}

func (m *maximizer) run(model string, paths []string) (err error) {
	if m.spec.Pseudocount = m.pseudocount.value; m.spec.Plain && m.spec.Pseudocount != nil && *m.spec.Pseudocount > 0 {
		return wrongCall("--plain allows no pseudocount")
	}
	if err := checkNotInput(m.output, paths...); err != nil {
		return err
	}
	earlier, err := loadTrained(model)
	if err != nil {
		return err
	}
	m.spec.Init = earlier.Model
	total, err := addUp(m.spec.Init, model, paths)
	if err != nil {
		return err
	}
	if err := checkShards(total.Shards, int(m.shards)); err != nil {
		return err
	}
	if m.sum {
		return writeFile(m.output, total.Save)
	}
	step, err := hmm.Maximize(total, m.spec)
	if err != nil {
		return err
	}
	if err := writeFile(m.output, hmm.Trained{Model: step.Model, Sequence: earlier.Sequence}.Save); err != nil {
		return err
	}
	return m.print(total, step)
}

// addUp goes in the order of the shards' names, so that the order of the files does not matter.
// It reads them twice rather than hold them all.
func addUp(m *hmm.Model, modelPath string, paths []string) (total *hmm.Statistics, err error) {
	owners, firsts := map[string]string{}, []string{}
	piped := map[string]*hmm.Statistics{}
	var checked *hmm.Statistics
	for _, path := range paths {
		s, err := loadWith(path, hmm.LoadStatistics)
		if err != nil {
			return nil, err
		}
		if !s.Matches(checked) {
			if err := s.Check(m); err != nil {
				return nil, fmt.Errorf("%s is stale, or not for %s: %w", path, modelPath, err)
			}
			checked = s
		}
		for _, shard := range s.Shards {
			if other, doubled := owners[shard]; doubled {
				return nil, fmt.Errorf("%s and %s both have shard %s; if they are different shards, name them with estep's --shard", other, path, strconv.Quote(shard))
			}
			owners[shard] = path
		}
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			piped[path] = s
		}
		firsts = append(firsts, s.Shards[0])
	}
	slices.Sort(firsts)
	for _, shard := range firsts {
		s := piped[owners[shard]]
		if s == nil {
			s, err = loadWith(owners[shard], hmm.LoadStatistics)
		}
		if total == nil || err != nil {
			total = s
		} else {
			err = total.Add(s)
		}
		if err != nil {
			return nil, err
		}
	}
	return total, nil
}

// checkShards names those that are missing, if they are numbered from 0 or from 1.
func checkShards(shards []string, want int) error {
	const mostNamed = 10
	if want == 0 || len(shards) == want {
		return nil
	}
	text := fmt.Sprintf("there are statistics of %s, not %d", counted(len(shards), "shard"), want)
	present := map[int]bool{}
	for _, shard := range shards {
		number, err := strconv.Atoi(shard)
		if err != nil || number < 0 || number > want || len(shards) > want {
			return fmt.Errorf("%s: %s", text, strings.Join(printable(shards[:min(len(shards), mostNamed)]), ", "))
		}
		present[number] = true
	}
	var missing []string
	for number := 1; number < want && len(missing) < mostNamed; number++ {
		if !present[number] {
			missing = append(missing, strconv.Itoa(number))
		}
	}
	if !present[0] && !present[want] {
		missing = append(missing, "0 or "+strconv.Itoa(want))
	}
	return errors.New(text + "; missing: shard " + strings.Join(missing, ", "))
}

func (m *maximizer) print(total *hmm.Statistics, step hmm.Step) error {
	out := summaryOutput(m.output)
	if m.json {
		return json.NewEncoder(out).Encode(struct {
			Shards    int     `json:"shards"`
			Steps     int64   `json:"steps"`
			Sequences int64   `json:"sequences"`
			LogLik    float64 `json:"loglik"`
			Objective float64 `json:"objective"`
		}{len(total.Shards), total.Rows, total.Sequences, total.LogLik, step.Objective})
	}
	_, err := fmt.Fprintf(out, "%s, %d steps; before this update: log-likelihood %.6f, objective %.6f\n", counted(len(total.Shards), "shard"), total.Rows, total.LogLik, step.Objective)
	return err
}
