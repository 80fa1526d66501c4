package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/internal/parallel"
	"github.com/gohmm/hmm/sensor/reps"
	"github.com/gohmm/hmm/table"
)

func init() { register("reps", repsCommand) }

func repsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reps DATA",
		Short: "Count the repetitions of an exercise",
		Long: `Print count, the number of repetitions in each sequence. It needs no training.

DATA has a row per frame, of joint angles, keypoints or other numbers. It may also be JSON from a
pose estimator (COCO results, AlphaPose, Ultralytics, MMPose, OpenPose), whose people are counted
one by one. Empty cells, rows of zeros, skipped frame numbers and doubtful keypoints are missing.

start and end are values of the time or frame column, or else rows counted from 0.`,
		Example: `  hmm reps squats.csv --each
  hmm reps keypoints.csv --sequence track_id
  pose-estimator | hmm reps - --live --jsonl`,
		Args: arguments("DATA"),
	}
	in, out := addFrameInput(cmd), addOutput(cmd)
	each := cmd.Flags().Bool("each", false, "print a row for each repetition, with its start and end")
	cmd.Flags().BoolVar(&in.options.Live, "live", false, "print such a row as soon as a repetition is over, from the frames so far")
	cmd.AddCommand(repsEvalCommand())
	var picture *plot
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		live := in.options.Live
		return in.readFrames(args[0], func(t *frameTable) error {
			return out.write(func(w *table.Writer) error {
				if live {
					return countLive(t, w)
				}
				frames, found, err := countAll(t, workers(cmd))
				if err != nil {
					return err
				}
				picture.repetitions(t, frames, found)
				if *each {
					return writeEach(t, w, found)
				}
				sequences, counts := make([]int32, len(found)), make([]int32, len(found))
				for i := range found {
					sequences[i], counts[i] = int32(i), int32(len(found[i]))
				}
				return w.Write(len(found), append(t.CarriedSequence(sequences), table.Codes("count", counts, nil))...)
			})
		})
	})
	picture = addPlot(cmd, in.input, "the movement, with each repetition shaded,")
	cmd.MarkFlagsMutuallyExclusive("live", "plot")
	return cmd
}

// countAll reads the whole table, and gives the frames and the repetitions of each sequence.
func countAll(t *frameTable, workers int) (frames [][]float64, found [][]reps.Repetition, err error) {
	err = t.eachFrame(func(sequence int32, frame []float64) error {
		if int(sequence) == len(frames) {
			frames = append(frames, nil)
		}
		frames[sequence] = append(frames[sequence], frame...)
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	found = make([][]reps.Repetition, len(frames))
	return frames, found, parallel.Try(len(frames), workers, func(i int) (err error) {
		found[i], err = reps.Count(frames[i], t.options)
		return err
	})
}

func writeEach(t *frameTable, w *table.Writer, found [][]reps.Repetition) error {
	for sequence := range found {
		if err := t.write(w, int32(sequence), found[sequence]); err != nil {
			return err
		}
	}
	return nil
}

func countLive(t *frameTable, w *table.Writer) error {
	var counters []*reps.Counter
	t.isLive = true
	err := cmp.Or(t.write(w, 0, nil), t.eachFrame(func(sequence int32, frame []float64) error {
		if int(sequence) == len(counters) {
			counter, err := reps.NewCounter(t.options)
			if err != nil {
				return err
			}
			counters = append(counters, counter)
		}
		found, err := counters[sequence].Add(frame...)
		if err != nil || found == nil {
			return err
		}
		return t.write(w, sequence, found)
	}))
	for sequence := 0; sequence < len(counters) && err == nil; sequence++ {
		var found []reps.Repetition
		if found, err = counters[sequence].Flush(); err == nil {
			err = t.write(w, int32(sequence), found)
		}
	}
	return err
}
