package cli

import (
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/internal/parallel"
	"github.com/gohmm/hmm/speech/wake"
	"github.com/gohmm/hmm/table"
)

func init() {
	register("wake", wakeCommand)
	describers["wake"] = describeWith(wake.ReadModel, wakeSummary)
}

func wakeCommand() *cobra.Command {
	return group("wake", "Listen for a wake word, learnt from a few clips", wakeTrainCommand(), wakeListenCommand(), wakeEvalCommand())
}

func wakeSummary(m *wake.Model) string {
	return fmt.Sprintf("A wake word of %d states, with %s for other speech. Its threshold is %.2f.\n", m.States(), counted(m.Fillers(), "filler"), m.Threshold())
}

// addOthers adds --other to a command whose clips follow so many arguments. Clips on both sides of
// it are refused: that is what --other talk/*.wav becomes, and talk would be taken for the word.
func addOthers(cmd *cobra.Command, firstClip int) *[]string {
	paths, stray := new([]string), math.MaxInt
	cmd.Flags().Func("other", "a `FILE` or folder of sound without the word; may be repeated", func(path string) error {
		if *paths = append(*paths, path); cmd.Flags().NArg() > firstClip {
			stray = min(stray, cmd.Flags().NArg())
		}
		return nil
	})
	cmd.Args = cobra.MatchAll(cmd.Args, func(_ *cobra.Command, args []string) error {
		if stray < len(args) {
			return wrongCall(fmt.Sprintf("--other takes one file or folder; give %s an --other of its own, or put it with the clips of the word", args[stray]))
		}
		return nil
	})
	return paths
}

// wakeFiles lists the clips of the word and the other sounds. A clip is not also another sound, so
// that --other can name a folder that has both.
func wakeFiles(clipPaths, otherPaths []string, output string) (clips, others []string, err error) {
	if clips, err = soundFiles(clipPaths); err != nil {
		return nil, nil, err
	}
	if others, err = soundFiles(otherPaths); err != nil {
		return nil, nil, err
	}
	isClip := map[string]bool{}
	whole := func(path string) string {
		full, _ := filepath.Abs(path) // if there is no working folder, reading will say so
		return full
	}
	for _, path := range clips {
		isClip[whole(path)] = true
	}
	others = slices.DeleteFunc(others, func(path string) bool { return isClip[whole(path)] })
	return clips, others, checkNotInput(output, slices.Concat(clips, others)...)
}

func wakeTrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train AUDIO... -o MODEL",
		Short: "Learn a wake word from ten or more clips of it",
		Long: `Learn a wake word, and set its threshold. Each AUDIO is a WAV or FLAC clip in which the word is said
once, or a folder of them. Recordings of other speech, given with --other, cut false alarms.`,
		Example: `  hmm wake train computer/ -o computer.hmm
  hmm wake train computer/ --other chatter/ --other radio.flac -o computer.hmm`,
		Args: someArguments("AUDIO"),
	}
	in, otherPaths := addAudio(cmd), addOthers(cmd, 0)
	path := addModelOutput(cmd)
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		files, others, err := wakeFiles(args, *otherPaths, *path)
		if err != nil {
			return err
		}
		sounds, err := in.readAll(slices.Concat(files, others))
		if err != nil {
			return err
		}
		clips := make([]wake.Clip, len(files))
		for i, file := range files {
			clips[i] = wake.Clip{Name: file, Sound: sounds[i]}
		}
		m, err := wake.Train(cmd.Context(), clips, wake.Options{Others: sounds[len(files):], Seed: seed(cmd), Workers: workers(cmd), Note: warn})
		if err != nil {
			return err
		}
		return saveWith(*path, func(w io.Writer) error { _, err := m.WriteTo(w); return err }, wakeSummary(m))
	})
	return cmd
}

func addSensitivity(cmd *cobra.Command) *float64 {
	sensitivity := new(wake.DefaultSensitivity)
	cmd.Flags().Func("sensitivity", "`X` from 0 to 1; higher misses less, and gives more false alarms (default 0.5)", func(text string) (err error) {
		if *sensitivity, err = strconv.ParseFloat(text, 64); err != nil || !(*sensitivity >= 0 && *sensitivity <= 1) {
			return errors.New("it must be a number from 0 to 1")
		}
		return nil
	})
	return sensitivity
}

func wakeListenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "listen MODEL AUDIO",
		Short: "Print a row each time the word is heard",
		Long: `Print start and end, in seconds, and a score, as soon as the word is heard.
AUDIO is a WAV or FLAC file, or - for standard input, which may go on for ever.`,
		Example: `  hmm wake listen computer.hmm meeting.flac
  arecord -q -t raw -f S16_LE -r 16000 | hmm wake listen computer.hmm - --rate 16000`,
		Args: arguments("MODEL", "AUDIO"),
	}
	in, out, sensitivity := addAudio(cmd), addOutput(cmd), addSensitivity(cmd)
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		m, err := loadWith(args[0], wake.ReadModel)
		if err != nil {
			return err
		}
		return in.stream(args[1], func(r *audio.Reader) error {
			return out.write(func(w *table.Writer) error {
				write := func(values ...float64) error {
					return w.Write(len(values)/3, table.Floats(values, "start", "end", "score")...)
				}
				if err := write(); err != nil {
					return err
				}
				return m.Listen(r, *sensitivity, func(d wake.Detection) error { return write(d.Start, d.End, math.Round(1e4*d.Score)/1e4) })
			})
		})
	})
	return cmd
}

func wakeEvalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval MODEL AUDIO...",
		Short: "Count misses and false alarms",
		Long: `Listen to clips that each have the word once, and to any --other sound, which lacks it.
Print how many clips were found, and how often the other sound set off an alarm.`,
		Example: "  hmm wake eval computer.hmm more-clips/ --other podcasts/ --sensitivity 0.4",
		Args:    someArguments("MODEL", "AUDIO"),
	}
	in, otherPaths, out, sensitivity := addAudio(cmd), addOthers(cmd, 1), addOutput(cmd), addSensitivity(cmd)
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		m, err := loadWith(args[0], wake.ReadModel)
		if err != nil {
			return err
		}
		clips, others, err := wakeFiles(args[1:], *otherPaths, out.path)
		if err != nil {
			return err
		}
		paths := slices.Concat(clips, others)
		heard, seconds := make([]float64, len(paths)), make([]float64, len(paths))
		err = parallel.Try(len(paths), workers(cmd), func(i int) error {
			return in.stream(paths[i], func(r *audio.Reader) error {
				defer func() { seconds[i] = r.Seconds() }()
				return m.Listen(r, *sensitivity, func(wake.Detection) error {
					heard[i]++
					return nil
				})
			})
		})
		if err != nil {
			return err
		}
		n, found := len(clips), 0.0
		for _, times := range heard[:n] {
			found += min(times, 1)
		}
		alarms, hours := floats.Sum(heard[n:]), floats.Sum(seconds[n:])/3600
		values := []float64{float64(n), found, found / float64(n), float64(len(others)), hours, alarms, alarms / hours}
		return out.write(func(w *table.Writer) error {
			return w.Write(1, table.Floats(values, "clips", "found", "recall", "other_files", "other_hours", "false_alarms", "false_alarms_per_hour")...)
		})
	})
	return cmd
}
