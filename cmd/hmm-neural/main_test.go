package main

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gohmm/hmm/internal/cli"
	"github.com/gohmm/hmm/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"hmm-neural": main, "hmm": func() { os.Exit(cli.Main()) }})
}

func TestScripts(t *testing.T) {
	testenv.NeedProgram(t)
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true, Setup: func(env *testscript.Env) error {
		env.Setenv("GORACE", "atexit_sleep_ms=0")
		return os.CopyFS(env.WorkDir, os.DirFS("../../neural/onnx/testdata"))
	}})
}
