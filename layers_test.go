package hmm_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers is the table of docs/architecture.md. A folder stands for all below it that is not listed itself.
var layers = [][]string{
	{"cmd", "bench", "internal/cli"},
	{"report", "server", "spark"},
	{"text/seg", "text/tag", "sensor/anomaly", "sensor/activity", "sensor/health", "sensor/reps", "speech/words", "speech/wake", "bio/gene", "bio/profile", "vision", "neural"},
	{"classify", "audio", "table", "metrics", "hmmtest", "speech/internal", "bio/internal"},
	{"."},
	{"emit", "transform"},
	{"internal"},
}

const applications = 2

func layerOf(t *testing.T, path string) (layer int, folder string) {
	for layer, folders := range layers {
		if i := slices.IndexFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }); i >= 0 {
			return layer, folders[i]
		}
	}
	t.Fatalf("%s is in no layer", path)
	return 0, ""
}

func TestImportsPointDown(t *testing.T) {
	if testing.Short() {
		t.Skip("it does not depend on the build")
	}
	list := string(must(exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()))
	for line := range strings.Lines(list) {
		var paths []string
		for path := range strings.FieldsSeq(line) {
			if rest, ours := strings.CutPrefix(path, "github.com/gohmm/hmm"); ours {
				paths = append(paths, max(strings.TrimPrefix(rest, "/"), "."))
			}
		}
		from, own := layerOf(t, paths[0])
		for _, path := range paths[1:] {
			if to, other := layerOf(t, path); to < from || to == from && from == applications && other != own {
				t.Errorf("%s imports %s", paths[0], path)
			}
		}
	}
}
