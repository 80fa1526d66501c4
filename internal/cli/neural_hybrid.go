package cli

import (
	"cmp"
	"fmt"
	"hash/fnv"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/neural"
	"github.com/gohmm/hmm/sensor/activity"
	"github.com/gohmm/hmm/speech/words"
	"github.com/gohmm/hmm/table"
)

// A network keeps the checksum of the model whose states it has learnt, since it fits no other.
func activitySource(m *activity.Model) string {
	sum := fnv.New32a()
	_ = m.Save(sum) // a hash takes all
	return fmt.Sprintf("activity model %08x", sum.Sum32())
}

func speechSource(m *words.Model) string {
	sum := fnv.New32a()
	_ = m.Save(sum)
	return fmt.Sprintf("speech model %08x", sum.Sum32())
}

// addNetwork gives an application's command the flag --network.
func addNetwork(cmd *cobra.Command, application string) *string {
	path := cmd.Flags().String("network", "", `score the states with the network in `+"`FILE`"+`, from "hmm neural `+application+`"`)
	cmd.PreRunE = before(cmd.PreRunE, func() error { return checkNotInput(cmd.Flag("output").Value.String(), *path) })
	return path
}

func loadNetwork(path, source string) (*neural.Model, error) {
	m, err := loadWith(path, neural.Load)
	if err == nil && m.Source() != source {
		err = fmt.Errorf("%s: this network was not trained for this model, but for %q", path, cmp.Or(m.Source(), "hmm neural run"))
	}
	return m, err
}

// loadActivity reads a model, and any network for it.
func loadActivity(path, network string) (*activity.Model, error) {
	m, err := loadWith(path, activity.Load)
	if err != nil || network == "" {
		return m, err
	}
	n, err := loadNetwork(network, activitySource(m))
	if err != nil {
		return nil, err
	}
	scorer, err := n.ActivityScorer(m.Scorer(), m.Chain().States())
	return m.WithScorer(scorer), err
}

// loadSpeech reads a model, and any network for it.
func loadSpeech(path, network string) (*words.Model, error) {
	m, err := loadWith(path, words.Load)
	if err != nil || network == "" {
		return m, err
	}
	n, err := loadNetwork(network, speechSource(m))
	if err != nil {
		return nil, err
	}
	scorer, err := n.SpeechScorer(m.Scorer(), m.States(), audio.Dimensions)
	return m.WithScorer(scorer), err
}

// addHybrid completes a command that trains a network on the states of MODEL, as examples gives them.
func addHybrid(cmd *cobra.Command, data string, o neural.Options, examples func(model, data string, o *neural.Options) (*hmm.Data, []int32, error)) {
	path := cmd.Flags().StringP("output", "o", "", "save the network to `FILE`")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	addLayers(cmd, &o)
	cmd.Flags().Float64Var(&o.Blend, "blend", o.Blend, "add `X` times MODEL's own scores to the network's")
	cmd.Args = arguments("MODEL", data)
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		if err := checkNotInput(*path, args...); err != nil {
			return err
		}
		frames, states, err := examples(args[0], args[1], &o)
		if err != nil {
			return err
		}
		m, summary, err := trainNetwork(cmd, frames, states, o)
		if err != nil {
			return err
		}
		if err := writeFile(*path, m.Save); err != nil || isStdout(*path) {
			return err
		}
		return printText("", summary)
	})
}

func neuralActivityCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "activity MODEL DATA --label COLUMN -o NETWORK",
		Short: `Train a network for a model of "hmm activity"`,
		Long:  "Train a network on MODEL's own alignment of labelled recordings, and of distorted copies of them.",
		Example: `  hmm neural activity activity.json walks.csv --sequence recording --label activity -o activity.net
  hmm activity run activity.json today.csv --network activity.net`,
	}
	in := addInput(cmd)
	in.addLabel("the `COLUMN` of activities")
	addHybrid(cmd, "DATA", neural.ForActivities(), func(model, data string, o *neural.Options) (*hmm.Data, []int32, error) {
		m, err := loadWith(model, activity.Load)
		if err != nil {
			return nil, nil, err
		}
		e, err := in.readExamples(data, table.Shape{Kind: table.Numbers, Names: m.Columns(), Width: m.Width()})
		if err != nil {
			return nil, nil, err
		}
		if e.labels, err = e.stateLabels(m.Labels()); err != nil {
			return nil, nil, err
		}
		o.States, o.Source = m.Chain().StateNames(), activitySource(m)
		frames, states, err := m.Examples(e.Data, e.labels, activity.Options{Seed: seed(cmd), Workers: workers(cmd)})
		return frames, states, e.locate(err)
	})
	return cmd
}

func neuralSpeechCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "speech MODEL LIST -o NETWORK",
		Short: `Train a network for a model of "hmm speech"`,
		Long:  "Train a network on MODEL's own alignment of the recordings in LIST, and of distorted copies of them.",
		Example: `  hmm neural speech digits.hmm recordings/list.csv -o digits.net
  hmm speech run digits.hmm clip.wav --network digits.net`,
	}
	in := addSpeechList(cmd)
	addHybrid(cmd, "LIST", neural.ForSpeech(), func(model, data string, o *neural.Options) (*hmm.Data, []int32, error) {
		m, err := loadWith(model, words.Load)
		if err != nil {
			return nil, nil, err
		}
		list, err := in.read(data)
		if err != nil {
			return nil, nil, err
		}
		if err := checkNotInput(cmd.Flag("output").Value.String(), list.paths...); err != nil {
			return nil, nil, err
		}
		recordings, err := in.recordings(list)
		if err != nil {
			return nil, nil, err
		}
		o.States, o.Source = numberedNames("", m.States()), speechSource(m)
		return m.Examples(cmd.Context(), recordings, words.Options{Seed: seed(cmd), Workers: workers(cmd)})
	})
	return cmd
}
