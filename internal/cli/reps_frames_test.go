package cli

import (
	"bufio"
	"strings"
	"testing"
	"testing/iotest"
)

func TestPosesMayArriveInPieces(t *testing.T) {
	for text, want := range map[string]bool{"[\n {\"keypoints\": [1, 2, 3]}]": true, "{\"knee\": 90}\n": false, "knee\n90\n": false, "[": false} {
		if got := startsWithPoses(bufio.NewReader(iotest.OneByteReader(strings.NewReader(text))), ""); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
