package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/neural"
	"github.com/gohmm/hmm/sensor/activity"
)

const axes, activities = 3, 12

type recordings struct {
	values  []float64
	labels  []int32
	lengths []int
}

func (r recordings) data() *hmm.Data { return must(hmm.Numbers(r.values, axes, r.lengths...)) }

func (r recordings) with(more recordings) recordings {
	return recordings{append(r.values, more.values...), append(r.labels, more.labels...), append(r.lengths, more.lengths...)}
}

func numbers(r io.Reader) (values []float64) {
	for field := range strings.FieldsSeq(string(must(io.ReadAll(r)))) {
		values = append(values, must(strconv.ParseFloat(field, 64)))
	}
	return values
}

func readHAPT(folder string) map[int]recordings {
	people := map[int]recordings{}
	spans := numbers(must(os.Open(folder + "/labels.txt"))) // recording, person, activity, first row, last row
	eachFile(folder+"/acc.tar.gz", func(name string, content io.Reader) {
		var recording, person int
		must(fmt.Sscanf(name, "acc_exp%d_user%d.txt", &recording, &person))
		values := numbers(content)
		labels := slices.Repeat([]int32{hmm.Missing}, len(values)/axes)
		for span := range slices.Chunk(spans, 5) {
			for row := int(span[3]); int(span[0]) == recording && row <= int(span[4]); row++ {
				labels[row-1] = int32(span[2]) - 1
			}
		}
		people[person] = people[person].with(recordings{values, labels, []int{len(labels)}})
	})
	return people
}

var testPeople = []int{2, 9, 10, 13, 18, 24}

func hapt(folder string) {
	var t haptTallies
	t.measure("HAPT", readHAPT(folder), testPeople)
}

// haptFolds is three-fold cross-validation among the other people.
func haptFolds(folder string) {
	var folds [3][]int
	people := readHAPT(folder)
	maps.DeleteFunc(people, func(person int, _ recordings) bool { return slices.Contains(testPeople, person) })
	for i, person := range slices.Sorted(maps.Keys(people)) {
		folds[i%len(folds)] = append(folds[i%len(folds)], person)
	}
	var t haptTallies
	for _, tested := range folds {
		t.measure(fmt.Sprint("people ", tested), people, tested)
	}
	t.whole.print("all folds")
	t.live.print("all folds, live")
	t.pieces.print("all folds, in pieces")
}

type haptTallies struct{ whole, live, pieces tally }

// measure trains on all but the tested people.
func (t *haptTallies) measure(title string, people map[int]recordings, tested []int) {
	var train, test recordings
	for _, person := range slices.Sorted(maps.Keys(people)) {
		if slices.Contains(tested, person) {
			test = test.with(people[person])
		} else {
			train = train.with(people[person])
		}
	}
	var names []string
	for i := range activities {
		names = append(names, strconv.Itoa(i+1))
	}
	plain := must(activity.Train(context.Background(), train.data(), train.labels, activity.Options{Labels: names}))

	began, o := time.Now(), neural.ForActivities()
	frames, states, err := plain.Examples(train.data(), train.labels, activity.Options{})
	check(err)
	o.States = plain.Chain().StateNames()
	network := must(neural.Train(context.Background(), frames, states, o))
	fmt.Printf("the network trains in %.0f s\n", time.Since(began).Seconds())
	joined, d := plain.WithScorer(must(network.ActivityScorer(plain.Scorer(), len(o.States)))), test.data()

	t.whole.report(title, test.score(map[string][]int32{mixtures: must(plain.Label(d, 0)), alone: labelAlone(plain, network, d), hybrid: must(joined.Label(d, 0))}))
	t.live.report(title+", live", test.score(map[string][]int32{mixtures: labelLive(plain, d), hybrid: labelLive(joined, d)}))
	d = test.inPieces()
	t.pieces.report(title+", in pieces", test.score(map[string][]int32{mixtures: must(plain.Label(d, 0)), hybrid: must(joined.Label(d, 0))}))
}

func (r recordings) score(answers map[string][]int32) (t tally) {
	for name, labels := range answers {
		for row, label := range r.labels {
			if label != hmm.Missing {
				t.count(name, labels[row] == label)
			}
		}
	}
	return t
}

// inPieces takes every 30 seconds for a recording of its own, which says little of its wearer.
func (r recordings) inPieces() *hmm.Data {
	const rows = 1500
	var lengths []int
	for _, left := range r.lengths {
		for ; left > 0; left -= rows {
			lengths = append(lengths, min(left, rows))
		}
	}
	return must(hmm.Numbers(r.values, axes, lengths...))
}

func labelLive(m *activity.Model, d *hmm.Data) (labels []int32) {
	for i := range d.Sequences() {
		tracker := m.NewTracker()
		for row, end := d.Bounds(i); row < end; row++ {
			labels = append(labels, must(tracker.Update(d.Values()[row*axes:][:axes]...)))
		}
	}
	return labels
}

// labelAlone gives each row the activity whose states the network finds likeliest.
func labelAlone(plain *activity.Model, network *neural.Model, d *hmm.Data) (labels []int32) {
	frames, owners := must(plain.Features(d, 0)), plain.Activities()
	logs := must(network.Outputs(frames, 0))
	for i := range d.Sequences() {
		first, _ := frames.Bounds(i)
		from, to := d.Bounds(i)
		for row := range to - from {
			labels = append(labels, int32(floats.MaxIdx(byOwner(logs[(first+row/plain.Hop())*len(owners):], owners, activities))))
		}
	}
	return labels
}
