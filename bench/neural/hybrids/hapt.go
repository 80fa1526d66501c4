package main

import (
	"context"
	"fmt"
	"io"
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

func numbers(r io.Reader) (values []float64) {
	for field := range strings.FieldsSeq(string(must(io.ReadAll(r)))) {
		values = append(values, must(strconv.ParseFloat(field, 64)))
	}
	return values
}

func readHAPT(folder string, tested []string) (train, test recordings) {
	spans := numbers(must(os.Open(folder + "/labels.txt"))) // recording, person, activity, first row, last row
	eachFile(folder+"/acc.tar.gz", func(name string, content io.Reader) {
		var recording, person int
		must(fmt.Sscanf(name, "acc_exp%d_user%d.txt", &recording, &person))
		values, to := numbers(content), &train
		labels := slices.Repeat([]int32{hmm.Missing}, len(values)/axes)
		for span := range slices.Chunk(spans, 5) {
			for row := int(span[3]); int(span[0]) == recording && row <= int(span[4]); row++ {
				labels[row-1] = int32(span[2]) - 1
			}
		}
		if slices.Contains(tested, strconv.Itoa(person)) {
			to = &test
		}
		*to = recordings{append(to.values, values...), append(to.labels, labels...), append(to.lengths, len(labels))}
	})
	return train, test
}

func hapt(folder string, tested []string) {
	if len(tested) == 0 {
		tested = strings.Fields("2 9 10 13 18 24")
	}
	train, test := readHAPT(folder, tested)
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
	hybrid, t := plain.WithScorer(must(network.ActivityScorer(plain.Scorer(), len(o.States)))), tally{training: time.Since(began)}

	d := test.data()
	byPlain, alone, byHybrid := must(plain.Label(d, 0)), labelAlone(plain, network, d), must(hybrid.Label(d, 0))
	for row, label := range test.labels {
		if label != hmm.Missing {
			t.count(byPlain[row] == label, alone[row] == label, byHybrid[row] == label)
		}
	}
	t.print("HAPT")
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
