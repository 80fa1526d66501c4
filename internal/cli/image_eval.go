package cli

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/table"
	"github.com/gohmm/hmm/vision"
)

func imageEvalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval LABELS TRUTH",
		Short: "Score labels against a known mask",
		Long: `Pair the regions of two label images so that the most pixels agree, and print for each region of
TRUTH its Dice coefficient and its intersection over union. accuracy is the share of all pixels that agree.

If LABELS has two regions and TRUTH numbers each object on a ground of 0, the objects count as one region.`,
		Example: "  hmm image eval labels.png mask.png",
		Args:    arguments("LABELS", "TRUTH"),
	}
	out := addOutput(cmd)
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		labels, err := readImage(args[0])
		if err != nil {
			return err
		}
		truth, err := readImage(args[1])
		if err != nil {
			return err
		}
		c, err := vision.Compare(labels, truth)
		if err != nil {
			return fmt.Errorf("%s and %s: %w", args[0], args[1], err)
		}
		if c.Merged {
			warn(fmt.Sprintf("all values of %s but 0 count as one region, 1", args[1]))
		}
		var values []float64
		for _, m := range c.Regions {
			region := float64(m.Region)
			if m.Region < 0 {
				region = math.NaN()
			}
			values = append(values, float64(m.Truth), region, float64(m.Reference), float64(m.Predicted), float64(m.Correct),
				m.F1(), m.F1()/(2-m.F1()), c.Pixels.Accuracy())
		}
		columns := table.Floats(values, "truth", "region", "reference", "predicted", "correct", "dice", "iou", "accuracy")
		return out.write(func(w *table.Writer) error { return w.Write(len(c.Regions), columns...) })
	})
	return cmd
}
