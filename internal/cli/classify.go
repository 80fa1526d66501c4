package cli

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/classify"
	"github.com/gohmm/hmm/table"
)

// noClass is the answer for a sequence that is none of the classes.
const noClass = "none"

func init() {
	register("classify", classifyCommand)
	describers["classify"] = describeWith(classify.Load, describeClassifier)
}

func classifyCommand() *cobra.Command {
	return group("classify", "Give whole sequences, such as gestures, one of some classes",
		classifyTrainCommand(), classifyRunCommand(), classifyEvalCommand())
}

func classifyTrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train DATA -o MODEL",
		Short: "Learn classes from labelled sequences",
		Long: `Learn a hidden Markov model of each class. Cross-validation chooses the states, the mixtures and
the smoothing, and calibrates the probabilities.

DATA is a .ts file, or a table with a row for each step. There a sequence needs its label in
at least one of its rows.`,
		Example: `  hmm classify train gestures.csv --sequence take --label gesture -o gestures.json
  hmm classify train BasicMotions_TRAIN.ts -o motions.json`,
	}
	var o classify.Options
	cmd.Flags().Var((*positive)(&o.States), "states", "give each class `N` states (default: chosen)")
	cmd.Flags().Var((*positive)(&o.Designs), "designs", fmt.Sprintf("average the best `N` designs; 1 runs fastest (default %d)", classify.DefaultDesigns))
	addTraining(cmd, func(in *input, path string) (save func(io.Writer) error, summary string, err error) {
		e, err := in.readExamples(path, table.Shape{})
		if err != nil {
			return nil, "", err
		}
		classes, err := e.classes()
		if err != nil {
			return nil, "", err
		}
		o.Labels, o.Columns, o.Sequence, o.Symbols, o.Seed, o.Workers = e.names, e.columns, e.sequence, e.symbols, seed(cmd), workers(cmd)
		result, err := classify.Train(cmd.Context(), e.Data, classes, o)
		if err != nil {
			return nil, "", e.fault(err)
		}
		if unlabelled := len(classes) - len(slices.DeleteFunc(classes, func(c int32) bool { return c == hmm.Missing })); unlabelled > 0 {
			warn("left out " + counted(unlabelled, "sequence") + " with no label")
		}
		if result.Trials == nil {
			warn("warning: no class has two sequences, so the design is a guess and the probabilities are not calibrated")
			return result.Model.Save, describeClassifier(result.Model), nil
		}
		held := result.Confusion.Tally()
		return result.Model.Save, describeClassifier(result.Model) + fmt.Sprintf("\n%d of %s were right in cross-validation (%.1f%%), after trying %s\n",
			held.Correct, counted(held.Total, "sequence"), 100*held.Accuracy(), counted(len(result.Trials), "design")), nil
	}).addLabel("the `COLUMN` of classes")
	return cmd
}

func describeClassifier(m *classify.Model) string {
	text := fmt.Sprintf("a classifier of %s into %s\n\ndesigns, best first\n", describeColumns(m.Columns(), m.Width()), strings.Join(printable(m.Labels()), ", "))
	for _, design := range m.Designs() {
		text += "  " + printable([]string{design.String()})[0] + "\n"
	}
	return text
}

func classifyRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run MODEL DATA",
		Short: "Give each sequence its class",
		Long: `Print the label of each sequence, and the probability that it is right if the sequence is one
of the classes at all.

typicality is about the share of that class's true cases that fit it as badly, or worse. Below
--reject, the label is none.`,
		Example: `  hmm classify run gestures.json new.csv --sequence take
  hmm classify run gestures.json new.csv --sequence take --reject 0.02 --probabilities`,
	}
	all := cmd.Flags().Bool("probabilities", false, "add probability_LABEL for every class")
	addClassifier(cmd, func(c *classified, w *table.Writer) error {
		var columns []table.Column
		if c.table != nil {
			columns = c.table.reader.CarriedSequence(c.table.groups.Sequences)
		}
		var values []float64
		names := []string{"probability", "typicality"}
		for i, p := range c.predictions {
			probability := p.Probabilities[p.Class]
			if int(c.answers[i]) != p.Class {
				probability = math.NaN()
			}
			if values = append(values, probability, p.Typicality); *all {
				values = append(values, p.Probabilities...)
			}
		}
		if *all {
			names = append(names, prefixed("probability_", c.model.Labels())...)
		}
		columns = append(columns, table.Codes("label", c.answers, c.answerNames))
		return w.Write(len(c.answers), append(columns, table.Floats(values, names...)...)...)
	})
	return cmd
}

// classified is what a classifier made of some examples.
type classified struct {
	*examples
	model       *classify.Model
	predictions []classify.Prediction
	answers     []int32
	answerNames []string // the classes, and noClass
}

// addClassifier completes a command that classifies DATA with MODEL.
func addClassifier(cmd *cobra.Command, report func(*classified, *table.Writer) error) *input {
	in, out := addInput(cmd), addOutput(cmd)
	reject := cmd.Flags().Float64("reject", classify.DefaultReject, "answer none below this `TYPICALITY`, at the cost of about that share of true cases; 0 never does")
	cmd.Args = arguments("MODEL", "DATA")
	cmd.RunE = action(func(_ *cobra.Command, args []string) (err error) {
		if !(*reject >= 0 && *reject < 1) {
			return wrongCall("--reject must be from 0 to below 1")
		}
		c := new(classified)
		if c.model, err = loadWith(args[0], classify.Load); err != nil {
			return err
		}
		if err := c.classify(in, args[1]); err != nil {
			return err
		}
		if c.answerNames = c.model.Labels(); !slices.Contains(c.answerNames, noClass) {
			c.answerNames = append(c.answerNames, noClass)
		}
		for _, p := range c.predictions {
			if p.Typicality < *reject {
				p.Class = slices.Index(c.answerNames, noClass)
			}
			c.answers = append(c.answers, int32(p.Class))
		}
		return out.write(func(w *table.Writer) error { return report(c, w) })
	})
	return in
}

func (c *classified) classify(in *input, path string) (err error) {
	want := table.Shape{Kind: table.Numbers, Names: c.model.Columns(), Width: c.model.Width(), Sequence: c.model.Sequence()}
	if c.model.Symbols() != nil {
		want.Kind, want.Width = table.Symbols, 0
	}
	if c.examples, err = in.readExamples(path, want); err != nil {
		return err
	}
	if c.symbols != nil {
		if err := c.useAlphabet(c.model.Symbols()); err != nil {
			return err
		}
	}
	if c.predictions, err = c.model.Classify(c.Data, workers(in.cmd)); err != nil {
		return c.fault(err)
	}
	return nil
}

// useAlphabet recodes the symbols. One that training never saw speaks for no class.
func (e *examples) useAlphabet(alphabet []string) (err error) {
	codes, places := map[string]int32{}, make([]int32, len(e.symbols))
	for code, symbol := range alphabet {
		codes[symbol] = int32(code)
	}
	var unknown []string
	for i, symbol := range e.symbols {
		var known bool
		if places[i], known = codes[symbol]; !known {
			places[i], unknown = hmm.Missing, append(unknown, symbol)
		}
	}
	if unknown != nil {
		warn(fmt.Sprintf("%s: took %s that training never saw, such as %q, as missing", e.file, counted(len(unknown), "symbol"), unknown[0]))
	}
	recode(e.table.observations.symbols, places)
	e.Data, err = e.table.observations.data(e.table.groups.Lengths...)
	return err
}
