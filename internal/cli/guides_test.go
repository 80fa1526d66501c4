package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gohmm/hmm/internal/testenv"
)

// TestGuides runs the sh blocks of docs/NAME.md or of a README, in order and in one folder, for each script
// testdata/guides/NAME.sh. That script first makes the files which the guide asks its reader to bring;
// $SHARED is the folder of test data. Each line of a text block that directly follows a sh block must be
// in its output, in order, where "..." stands for any text. A shell block is not run.
func TestGuides(t *testing.T) {
	if testing.Short() {
		t.Skip("the guides run on whole data sets")
	}
	needProgram(t)
	setups, err := filepath.Glob("testdata/guides/*.sh")
	check(t, err)
	for _, setup := range setups {
		name := strings.TrimSuffix(filepath.Base(setup), ".sh")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			page := filepath.Join(testenv.Root(t), "docs", name+".md")
			if strings.HasPrefix(name, "README") {
				page = filepath.Join(testenv.Root(t), name+".md")
			}
			followGuide(t, readFile(t, setup), strings.ReplaceAll(readFile(t, page), "go run ./cmd/hmm ", "hmm "))
		})
	}
}

var guideStep = regexp.MustCompile("(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?")

func followGuide(t *testing.T, setup, guide string) {
	dir, env := t.TempDir(), os.Environ()
	check(t, os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(filepath.Join(testenv.Root(t), "examples"))))
	if strings.Contains(setup, "$SHARED") {
		env = append(env, "SHARED="+testenv.Shared(t, "."))
	}
	if strings.Contains(setup, "sox ") {
		testenv.Tool(t, "sox")
	}
	testenv.Tool(t, "bash")
	run := func(script string) string {
		cmd := exec.CommandContext(t.Context(), "bash", "-e", "-o", "pipefail", "-c", script)
		cmd.Dir, cmd.Env = dir, env
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s%v:\n%s", script, err, output)
		}
		return string(output)
	}
	run(setup)
	steps := guideStep.FindAllStringSubmatch(guide, -1)
	if len(steps) == 0 {
		t.Fatal("the guide has no commands")
	}
	for _, step := range steps {
		var lines []string
		for line := range strings.Lines(step[2]) {
			lines = append(lines, strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(line)), `\.\.\.`, ".*"))
		}
		if output := run(step[1]); !regexp.MustCompile(strings.Join(lines, "(?s:.*)")).MatchString(output) {
			t.Errorf("%sprints\n%sbut the guide shows\n%s", step[1], output, step[2])
		}
	}
}

func readFile(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}
