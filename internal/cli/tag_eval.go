package cli

import (
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/metrics"
	"github.com/gohmm/hmm/table"
	"github.com/gohmm/hmm/text/tag"
)

func tagEvalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval MODEL FILE...",
		Short: "Score a tagger against the right tags",
		Long: `Print precision, recall and F1 for all tokens, and for those that training never saw. As each
token gets one tag, all three are its accuracy.

For entities, they are also given for whole entities, which need the right type and both ends.
Without --column, the column that has the model's tags is used.`,
		Example: "  hmm tag eval pos.tag test.tsv --classes",
	}
	in, out := addTagInput(cmd, tag.ReadOptions{Tags: true}, "MODEL", "FILE"), addOutput(cmd)
	classes := cmd.Flags().Bool("classes", false, "add a row for each tag, or each type of entity")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		if err := in.load(args[0]); err != nil {
			return err
		}
		c, err := in.readAll(args[1:])
		if err != nil {
			return err
		}
		report, err := in.Model.Evaluate(c, workers(cmd))
		if err != nil {
			return err
		}
		var names []string
		var values []float64
		add := func(name string, m metrics.Matches) {
			names = append(names, name)
			values = append(values, float64(m.Reference), float64(m.Predicted), float64(m.Correct), m.Precision(), m.Recall(), m.F1())
		}
		addTally := func(name string, t metrics.Tally) {
			add(name, metrics.Matches{Correct: t.Correct, Predicted: t.Total, Reference: t.Total})
		}
		if in.Model.Entities() {
			add("entities", report.Entities)
			add("unseen entities", report.UnseenEntities)
		}
		if addTally("tokens", report.Tokens); !in.Model.Dialogue() {
			addTally("unseen tokens", report.UnseenTokens)
		}
		if *classes {
			for _, class := range slices.Sorted(maps.Keys(report.Classes)) {
				add(class, report.Classes[class])
			}
		}
		columns := append([]table.Column{textColumn("of", names)}, table.Floats(values, "reference", "predicted", "correct", "precision", "recall", "f1")...)
		return out.write(func(w *table.Writer) error { return w.Write(len(names), columns...) })
	})
	return cmd
}
