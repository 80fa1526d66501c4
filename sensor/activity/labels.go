package activity

import (
	"fmt"
	"slices"

	"github.com/gohmm/hmm"
)

// run is a stretch of one recording that has one label.
type run struct {
	from, to int
	label    int32
}

// runs finds the labelled stretches of some sequences.
func runs(d *hmm.Data, labels []int32) (found []run) {
	for i := range d.Sequences() {
		from, end := d.Bounds(i)
		for to := from + 1; from < end; to++ {
			if to < end && labels[to] == labels[from] {
				continue
			}
			if labels[from] != hmm.Missing {
				found = append(found, run{from, to, labels[from]})
			}
			from = to
		}
	}
	return found
}

// RowLabels returns a label for each row, from labels that are given for each recording or each
// row. A recording with just one labelled row has that label throughout, if no other has more.
func RowLabels(recordings *hmm.Data, labels []int32) ([]int32, error) {
	if len(labels) == recordings.Rows() {
		whole := onePerRecording(recordings, labels)
		if whole == nil {
			return labels, nil
		}
		labels = whole
	}
	if len(labels) != recordings.Sequences() {
		return nil, fmt.Errorf("there are %d labels for %d rows in %d recordings", len(labels), recordings.Rows(), recordings.Sequences())
	}
	rows := make([]int32, 0, recordings.Rows())
	for i, label := range labels {
		for _, to := recordings.Bounds(i); len(rows) < to; {
			rows = append(rows, label)
		}
	}
	return rows, nil
}

func onePerRecording(recordings *hmm.Data, labels []int32) []int32 {
	whole := slices.Repeat([]int32{hmm.Missing}, recordings.Sequences())
	for i := range whole {
		from, to := recordings.Bounds(i)
		for _, label := range labels[from:to] {
			if label != hmm.Missing && whole[i] != hmm.Missing {
				return nil
			}
			whole[i] = max(whole[i], label)
		}
	}
	return whole
}

// bridged fills the gaps of up to so many rows that have the same label on both sides.
func bridged(recordings *hmm.Data, labels []int32, longest int) []int32 {
	labels = slices.Clone(labels)
	for i := range recordings.Sequences() {
		from, to := recordings.Bounds(i)
		for row, last := from, -1; row < to; row++ {
			if labels[row] == hmm.Missing {
				continue
			}
			if last >= 0 && labels[last] == labels[row] && row-last-1 <= longest {
				for gap := last + 1; gap < row; gap++ {
					labels[gap] = labels[row]
				}
			}
			last = row
		}
	}
	return labels
}

// defaultWindow is half the usual length of the briefest activity, up to a limit.
func defaultWindow(recordings *hmm.Data, labels []int32) int {
	lengths := map[int32][]int{}
	for _, r := range runs(recordings, bridged(recordings, labels, recordings.Rows())) {
		lengths[r.label] = append(lengths[r.label], r.to-r.from)
	}
	window := longestDefaultWindow
	for _, list := range lengths {
		slices.Sort(list)
		window = min(window, list[len(list)/2]/2)
	}
	return max(window, 1)
}

// frameLabels gives each frame the label that is nearest to its middle, if it has any.
func (f *framing) frameLabels(recordings *hmm.Data, labels []int32) (frames []int32) {
	labels = bridged(recordings, labels, f.Window)
	for i := range recordings.Sequences() {
		from, to := recordings.Bounds(i)
		for rows := range slices.Chunk(labels[from:to], f.Hop) {
			label := int32(hmm.Missing)
			for k := 0; k < len(rows) && label == hmm.Missing; k++ {
				label = rows[(len(rows)/2+k)%len(rows)]
			}
			frames = append(frames, label)
		}
	}
	return frames
}
