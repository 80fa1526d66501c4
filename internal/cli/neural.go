package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/neural"
	"github.com/gohmm/hmm/table"
)

func init() {
	register("neural", neuralCommand)
	describers["neural"] = describeWith(neural.Load, describeNeural)
}

func neuralCommand() *cobra.Command {
	return group("neural", "Let a network see, and a chain keep order",
		neuralSmoothCommand(), neuralFitCommand(), neuralTrainCommand(), neuralRunCommand(), neuralEvalCommand(),
		neuralActivityCommand(), neuralSpeechCommand(), neuralTagCommand(), neuralOutputsCommand(), neuralFeaturesCommand())
}

func describeNeural(m *neural.Model) string {
	const mostShown = 40
	text, chain := "scores from "+m.String()+"\n", m.Chain()
	if m.Source() != "" {
		return text + fmt.Sprintf("for the %d states of the %s\n", chain.States(), printable([]string{m.Source()})[0])
	}
	rows := [][]string{{"state", "mean rows", "most often followed by"}}
	names, dwell := printable(chain.StateNames()), chain.Dwell()
	for state, row := range chain.Transitions()[:min(len(names), mostShown)] {
		next := (state + 1) % len(row)
		for to, p := range row {
			if to != state && p > row[next] {
				next = to
			}
		}
		rows = append(rows, []string{names[state], rounded(dwell[state]), names[next]})
	}
	return text + counted(len(names), "state") + "\n\n" + aligned(rows)
}

func addOrder(cmd *cobra.Command, order *neural.Order) {
	addChoice(cmd, "order", "keep tags such as B-PER in a valid order: `iob|bmes`; the latter is also iobes and bilou",
		map[string]neural.Order{"iob": neural.IOB, "bio": neural.IOB, "bmes": neural.BMES, "iobes": neural.BMES, "bilou": neural.BMES}, order)
}

func addScale(cmd *cobra.Command, scale *float64) {
	cmd.Flags().Func("scale", "multiply the scores by `X`; a lower one smooths more", func(text string) error {
		var a amount
		if a.Set(text) != nil || *a.value == 0 {
			return wrongCall("it must be a number above 0")
		}
		*scale = *a.value
		return nil
	})
}

// readTable reads a whole table.
func (in *input) readTable(path string, want table.Shape) (e *examples, err error) {
	err = in.read(path, want, func(r *table.Reader) error {
		e, err = tableExamples(r, path)
		return err
	})
	if err == nil && path == "-" {
		e.file = "standard input"
	}
	return e, err
}

// locate gives an error from the library its line, or else its file.
func (e *examples) locate(err error) error {
	if _, placed := errors.AsType[*hmm.DataError](err); placed && e.table != nil {
		return e.table.locate(err)
	} else if err != nil {
		return e.fault(err)
	}
	return nil
}

// respell puts the symbols of the data into another alphabet. One that it lacks is missing, or else an error.
func (e *examples) respell(alphabet []string, tolerant bool) (err error) {
	places := make(map[string]int32, len(alphabet))
	for i, symbol := range alphabet {
		places[symbol] = int32(i) + 1
	}
	codes := make([]int32, len(e.symbols))
	for i, symbol := range e.symbols {
		codes[i] = places[symbol] - 1
	}
	symbols, known := e.Symbols(), false
	for row, symbol := range symbols {
		if symbol == hmm.Missing {
			continue
		}
		if symbols[row], known = codes[symbol], known || codes[symbol] != hmm.Missing; codes[symbol] == hmm.Missing && !tolerant {
			return e.locate(e.ErrorAt(row, 0, fmt.Errorf("%q is not among the states: %s", e.symbols[symbol], strings.Join(printable(alphabet), ", "))))
		}
	}
	if !known && len(e.symbols) > 0 {
		warn(fmt.Sprintf("%s: the model knows none of its symbols, such as %q", e.file, e.symbols[0]))
	}
	e.symbols = alphabet
	e.Data, err = hmm.Symbols(symbols, e.Lengths()...)
	return err
}

// writeRows prints values that are in the grouped order, beside the sequence and the time.
func (e *examples) writeRows(out *output, columns ...table.Column) error {
	return out.write(func(w *table.Writer) error {
		return w.Write(e.Rows(), append(e.table.reader.Carried(e.table.rows), columns...)...)
	})
}
