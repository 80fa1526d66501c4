package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gohmm/hmm/sensor/anomaly"
)

func describeAnomalyFile(file io.Reader) (string, error) {
	var seen strings.Builder
	m, err := anomaly.Load(io.TeeReader(file, &seen))
	if err == nil {
		return describeNormal(m)
	}
	if !errors.Is(err, anomaly.ErrWatchers) {
		return "", err
	}
	watchers, err := anomaly.Resume(strings.NewReader(seen.String()))
	text := fmt.Sprintf("the saved state of %s, for \"hmm anomaly watch --state\"\n", counted(len(watchers), "watcher"))
	for _, w := range watchers {
		if len(watchers) == 1 && w.Rows() > 0 {
			learnt, err := describeWatcher(w, int(w.Rows()))
			return text + learnt, err
		}
	}
	return text, err
}

func describeNormal(m *anomaly.Model) (string, error) {
	text, err := describeWatcher(m.NewWatcher(), m.Rows())
	return "a model of normal data, for \"hmm anomaly watch --model\"\n" + text, err
}

func describeWatcher(w *anomaly.Watcher, rows int) (string, error) {
	m, err := w.HMM()
	if err != nil {
		return "", err
	}
	o := w.Options()
	text := fmt.Sprintf("%s; alarms from a score of %s\n", counted(rows, "row"), rounded(w.Threshold()))
	for _, k := range w.Cyclic() {
		length := rounded(o.Period)
		if o.Dated {
			length = rounded(o.Period/3600) + " hours"
		}
		text += fmt.Sprintf("%s follows a cycle of %s\n", printable(watchedNames(o))[k], length)
	}
	return text + headline(m) + "\n\n" + describeStates(m) + "\n" + describeTransitions(m), nil
}
