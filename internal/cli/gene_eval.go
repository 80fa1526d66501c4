package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/bio/gene"
	"github.com/gohmm/hmm/metrics"
	"github.com/gohmm/hmm/table"
)

func geneEvalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval PREDICTED REFERENCE",
		Short: "Score predicted genes against an annotation",
		Long: `Print sensitivity and precision for genes whose 3' end is right (stop), and whose start is too (exact).

Each file is GFF3, of which the CDS rows count, or a table of contig, left, right and strand.`,
		Example: "  hmm gene find genome.fna.gz | hmm gene eval - annotation.gff.gz",
		Args:    arguments("PREDICTED", "REFERENCE"),
	}
	out := addOutput(cmd)
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		var genes [2][]gene.Location
		for i, path := range args {
			err := withFile(path, func(file *os.File, name string) (err error) {
				if genes[i], err = gene.ReadLocations(file, name); err == nil && len(genes[i]) == 0 {
					err = fmt.Errorf("%s: there is no gene in it", name)
				}
				return err
			})
			if err != nil {
				return err
			}
		}
		if err := checkContigsMeet(genes[0], genes[1]); err != nil {
			return err
		}
		a := gene.Compare(genes[0], genes[1])
		var values []float64
		for _, m := range []metrics.Matches{a.Stops, a.Exact} {
			values = append(values, float64(m.Reference), float64(m.Predicted), float64(m.Correct), m.Recall(), m.Precision())
		}
		columns := append([]table.Column{table.Codes("match", []int32{0, 1}, []string{"stop", "exact"})},
			table.Floats(values, "reference", "predicted", "correct", "sensitivity", "precision")...)
		return out.write(func(w *table.Writer) error { return w.Write(2, columns...) })
	})
	return cmd
}

// checkContigsMeet keeps a difference in naming from passing for a score of 0.
func checkContigsMeet(predicted, reference []gene.Location) error {
	named := map[string]bool{}
	for _, l := range reference {
		named[l.Contig] = true
	}
	if slices.ContainsFunc(predicted, func(l gene.Location) bool { return named[l.Contig] }) {
		return nil
	}
	return fmt.Errorf("the files have no contig in common: the prediction has %s, the reference %s", predicted[0].Contig, reference[0].Contig)
}
