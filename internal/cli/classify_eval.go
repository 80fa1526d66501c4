package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/metrics"
	"github.com/gohmm/hmm/table"
)

const confusionHelp = `The first row has the accuracy over everything, and the mean F1 of the labels. Then comes the
confusion matrix: a row for each true label, with a column as_LABEL for each answer.`

func classifyEvalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "eval MODEL DATA",
		Short:   "Score a classifier against known labels",
		Long:    confusionHelp + "\n\nFor a label that the model does not know, the right answer is none.",
		Example: "  hmm classify eval gestures.json test.csv --sequence take --label gesture",
	}
	addClassifier(cmd, func(c *classified, w *table.Writer) error {
		truth, err := c.classes()
		if err != nil {
			return err
		}
		none := int32(slices.Index(c.answerNames, noClass))
		if err := c.translate(truth, c.answerNames, func(string) int32 { return none }); err != nil {
			return err
		}
		return writeConfusion(w, c.answerNames, truth, c.answers)
	}).addLabel("the `COLUMN` of true classes")
	return cmd
}

// translate turns some labels of the examples into indexes of a model's, of which 1 is also 1.0.
func (e *examples) translate(labels []int32, known []string, unknown func(name string) int32) error {
	if len(e.names) == 0 {
		return e.fault(errors.New("no row has a label"))
	}
	places, matched := make([]int32, len(e.names)), false
	for i, name := range e.names {
		place := slices.Index(known, name)
		if number, err := strconv.ParseFloat(name, 64); err == nil && place < 0 {
			place = slices.IndexFunc(known, func(other string) bool {
				x, err := strconv.ParseFloat(other, 64)
				return err == nil && x == number
			})
		}
		if places[i] = int32(place); place < 0 {
			places[i] = unknown(name)
		}
		if matched = matched || place >= 0; places[i] == hmm.Missing {
			return e.fault(errors.New("it has too many labels that the model does not know"))
		}
	}
	if !matched {
		return e.fault(fmt.Errorf("none of its labels, such as %q, is among the model's: %s", e.names[0], strings.Join(printable(known), ", ")))
	}
	recode(labels, places)
	return nil
}

func writeConfusion(w *table.Writer, names []string, truth, answers []int32) error {
	confusion := metrics.NewConfusion(len(names))
	for i, label := range truth {
		if label != hmm.Missing {
			confusion[label][answers[i]]++
		}
	}
	all, labels, header := confusion.Tally(), []string{"all"}, []string{"count", "accuracy", "f1"}
	values := []float64{float64(all.Total), all.Accuracy(), confusion.MacroF1()}
	for class, name := range names {
		header, values = append(header, "as_"+name), append(values, float64(confusion.Matches(class).Predicted))
	}
	for class, row := range confusion {
		if m := confusion.Matches(class); m.Reference > 0 {
			labels, values = append(labels, names[class]), append(values, float64(m.Reference), m.Recall(), m.F1())
			for _, count := range row {
				values = append(values, float64(count))
			}
		}
	}
	return w.Write(len(labels), append([]table.Column{textColumn("label", labels)}, table.Floats(values, header...)...)...)
}
