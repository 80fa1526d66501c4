package spark_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/parquet-go/parquet-go"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/spark"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// enter skips a test that was not asked for. Otherwise it goes to a new folder, with the program in it.
func enter(t *testing.T) {
	if os.Getenv("HMM_TEST_SPARK") == "" {
		t.Skip("skipped: set HMM_TEST_SPARK=1 to start Spark, which takes minutes")
	}
	folder := t.TempDir()
	run(t, "go", "build", "-o", folder, "../cmd/hmm")
	t.Chdir(folder)
	t.Setenv("SPARK_LOCAL_IP", "127.0.0.1")
	t.Setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1") // so short a job spends more on compiling than it gains
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	var messages strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = &messages
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, &messages)
	}
	return string(output)
}

func sameModels(t *testing.T, got, want []byte) {
	t.Helper()
	var a, b map[string]any
	check(t, json.Unmarshal(got, &a))
	check(t, json.Unmarshal(want, &b))
	delete(a, "training")
	delete(b, "training")
	if difference := cmp.Diff(b, a, cmpopts.EquateApprox(1e-9, 0)); difference != "" {
		t.Errorf("the model differs from one machine's:\n%s", difference)
	}
}

// crashing is a program for the executors. The first task of each kind is killed, having printed nothing.
const crashing = `#!/bin/sh
here=%q
[ -e "$here/broken" ] && { echo "hmm: broken for good" >&2; exit 1; }
mkdir "$here/crashed-$1-$3" 2>/dev/null && kill -9 $$
exec "$here/hmm" "$@"
`

const start = `{"start": [0.5, 0.5], "transitions": [[0.8, 0.2], [0.3, 0.7]], "columns": ["x", "y z"],
	"emission": {"type": "gaussian_diag", "means": [[-1, 0], [1, 1]], "variances": [[2, 2], [2, 2]]}}`

// writeVisits writes the same rows in order to all.csv, and shuffled to three files in a folder.
// Their times would be in another order as text.
func writeVisits(t *testing.T) {
	const header = "user,at,x,y z\n"
	rng := rand.New(rand.NewPCG(1, 2))
	var rows []string
	for user := range 60 {
		for at := range 20 + 3*user {
			x := fmt.Sprint(float64(at/9%2*3) + rng.NormFloat64())
			if rng.IntN(50) == 0 {
				x = ""
			}
			rows = append(rows, fmt.Sprintf("\"é,\"\"%d\",%d,%s,%v\n", user, at, x, rng.NormFloat64()))
		}
	}
	check(t, os.WriteFile("all.csv", []byte(header+strings.Join(rows, "")), 0o600))
	check(t, os.Mkdir("visits", 0o700))
	rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	for i, part := range slices.Collect(slices.Chunk(rows, len(rows)/3+1)) {
		check(t, os.WriteFile(fmt.Sprintf("visits/%d.csv", i), []byte(header+strings.Join(part, "")), 0o600))
	}
}

// sameRows compares the files in a folder with one table, in any order. The last column may differ by rounding.
func sameRows(t *testing.T, folder, want string) {
	t.Helper()
	header, _, _ := strings.Cut(want, "\n")
	lastCells := func(text string) map[string]float64 {
		cells := map[string]float64{}
		for line := range strings.Lines(strings.ReplaceAll(text, header+"\n", "")) {
			comma := strings.LastIndexByte(line, ',')
			cells[line[:comma]] += 1 + must(strconv.ParseFloat(line[comma+1:len(line)-1], 64)) // so that a doubled row shows
		}
		return cells
	}
	var got []byte
	for _, path := range must(filepath.Glob(folder + "/part-*")) {
		got = append(got, must(os.ReadFile(path))...)
	}
	if difference := cmp.Diff(lastCells(want), lastCells(string(got)), cmpopts.EquateApprox(1e-9, 0)); difference != "" {
		t.Errorf("%s differ from one machine's:\n%s", folder, difference)
	}
}

func refused(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v, want one line with %q", err, cause)
	}
}

func TestTwoWorkersThatCrashGiveOneMachinesResults(t *testing.T) {
	enter(t)
	writeVisits(t)
	check(t, os.WriteFile("start.json", []byte(start), 0o600))
	check(t, os.WriteFile("crashing", fmt.Appendf(nil, crashing, must(os.Getwd())), 0o700))
	var log bytes.Buffer
	ctx, m := t.Context(), must(hmm.Load(strings.NewReader(start)))
	cluster, err := spark.Start(ctx, spark.Job{
		Data: []string{"visits"}, Sequence: "user", Time: "at", Program: "crashing", Log: &log,
		Partitions: 18, // enough for a tree
		Submit:     append([]string{"--master", "local-cluster[2,1,1024]"}, onLoopback...),
	})
	if err != nil {
		t.Fatalf("%v\n%s", err, &log)
	}
	defer func() {
		if cluster.Close(); t.Failed() {
			t.Log(&log)
		}
	}()

	must(cluster.Cache(ctx, m, nil))
	var got bytes.Buffer
	fit := must(hmm.FitShards(ctx, cluster.Expect, hmm.Spec{Init: m, Iterations: 2}))
	check(t, hmm.Trained{Model: fit.Model, Sequence: "user"}.Save(&got))
	sameModels(t, got.Bytes(), []byte(run(t, "./hmm", "fit", "all.csv", "--sequence", "user", "--init", "start.json", "--iterations", "2", "-o", "-")))

	check(t, cluster.Score(ctx, m, nil, "scores"))
	sameRows(t, "scores", run(t, "./hmm", "score", "start.json", "all.csv", "--sequence", "user"))
	check(t, cluster.Decode(ctx, m, nil, "states"))
	sameRows(t, "states", run(t, "./hmm", "decode", "start.json", "all.csv", "--sequence", "user", "--time", "at"))
	for _, task := range []string{"spark-pack", "spark-estep", "mstep-0.stats", "spark-score", "spark-decode"} {
		if _, err := os.Stat("crashed-" + task); err != nil {
			t.Errorf("%s never crashed", task)
		}
	}

	refused(t, cluster.Score(ctx, m, []string{"x", "w"}, "more"), `there is no column "w"`)
	refused(t, cluster.Score(ctx, m, nil, "scores"), "already exists")
	check(t, os.WriteFile("broken", nil, 0o600))
	_, err = hmm.FitShards(ctx, cluster.Expect, hmm.Spec{Init: m})
	refused(t, err, "broken for good")
}

var onLoopback = []string{"--conf", "spark.ui.enabled=false", "--conf", "spark.driver.host=127.0.0.1"}

// The rare symbol comes too late in its sequence to be in the sample.
func TestCommandFitsParquetFromASample(t *testing.T) {
	enter(t)
	type event struct {
		User   int64     `parquet:"user"`
		At     time.Time `parquet:"at"`
		Action string    `parquet:"action"`
		Wait   float32   `parquet:"wait"`
	}
	rng, events := rand.New(rand.NewPCG(1, 2)), make([]event, 240_000)
	for i := range events {
		state := i / 25 % 2
		events[i] = event{int64(i / 6000), time.Unix(int64(i), 0).UTC(), []string{"look", "search", "buy"}[state+rng.IntN(2)], float32(float64(3*state) + rng.NormFloat64())}
	}
	events[5999].Action = "complain"
	check(t, parquet.WriteFile("ordered.parquet", events))
	slices.Reverse(events)
	check(t, parquet.WriteFile("reversed.parquet", events))

	flags := []string{"--sequence", "user", "--time", "at", "--columns", "action,wait", "--states", "2", "--restarts", "2", "--json"}
	var got, want struct {
		LogLik           float64
		Steps, Sequences int
	}
	check(t, json.Unmarshal([]byte(run(t, "./hmm", slices.Concat([]string{"fit", "ordered.parquet", "-o", "one.json"}, flags)...)), &want))
	check(t, json.Unmarshal([]byte(run(t, "./hmm", slices.Concat(
		[]string{"spark", "fit", "reversed.parquet", "-o", "spark.json", "--master", "local[2]"}, flags, []string{"--"}, onLoopback)...)), &got))
	if math.Abs(got.LogLik-want.LogLik) > 1e-9*math.Abs(want.LogLik) || got.Steps != want.Steps || got.Sequences != want.Sequences {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
