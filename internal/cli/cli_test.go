package cli_test

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gohmm/hmm/internal/cli"
	"github.com/gohmm/hmm/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"hmm": func() { os.Exit(cli.Main()) }})
}

func TestScripts(t *testing.T) { runScripts(t, "testdata", "") }

func TestScriptsOnPublicData(t *testing.T) {
	runScripts(t, "testdata/public", testenv.Shared(t, "data/signal"))
}

// runScripts runs each script beside the models of testdata/models and the examples.
func runScripts(t *testing.T, dir, signal string) {
	needProgram(t)
	testscript.Run(t, testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"near": near, "reaches": reaches, "exits": exits,
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("SIGNAL", signal)
			env.Setenv("GODEBUG", os.Getenv("GODEBUG"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			if err := os.CopyFS(filepath.Join(env.WorkDir, "examples"), os.DirFS("../../examples")); err != nil {
				return err
			}
			return os.CopyFS(env.WorkDir, os.DirFS("testdata/models"))
		},
	})
}

// near COLUMN VALUE... compares a column of the last CSV output with values of six decimals.
func near(ts *testscript.TestScript, _ bool, args []string) {
	records, err := csv.NewReader(strings.NewReader(ts.ReadFile("stdout"))).ReadAll()
	ts.Check(err)
	for column, name := range records[0] {
		if name != args[0] || len(records) != len(args) {
			continue
		}
		for row := 1; row < len(args); row++ {
			if got := number(ts, records[row][column]); !(math.Abs(got-number(ts, args[row])) <= 1e-6) {
				ts.Fatalf("row %d is %v, want %s", row, got, args[row])
			}
		}
		return
	}
	ts.Fatalf("no column %s of %d rows", args[0], len(args)-1)
}

// reaches LOGLIK checks the last summary of fit.
func reaches(ts *testscript.TestScript, _ bool, args []string) {
	var summary struct{ LogLik float64 }
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &summary))
	if want := number(ts, args[0]); summary.LogLik < want || summary.LogLik > want+1 {
		ts.Fatalf("the log-likelihood is %v, want %v or a little better", summary.LogLik, want)
	}
}

// exits STATUS COMMAND... runs a command that must end with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

func number(ts *testscript.TestScript, text string) float64 {
	x, err := strconv.ParseFloat(text, 64)
	ts.Check(err)
	return x
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var needProgram = testenv.NeedProgram
