package reps_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/gohmm/hmm/sensor/reps"
)

var poseFiles = map[string][2]string{
	"COCO results": {
		`[{"image_id": 7, "keypoints": [1, 2, 0.5]}, {"image_id": 7, "keypoints": [3, 4, 1]}, {"image_id": 9, "keypoints": [5, 6, 1]}]`,
		"1,7,1,2,0.5\n2,7,3,4,1\n2,9,5,6,1\n",
	},
	"AlphaPose": {
		`[{"image_id": "run2/010.jpg", "idx": [0.0], "keypoints": [1, 2, 0.5]}, {"image_id": "run2/010.jpg", "idx": [0.0], "keypoints": [3, 4, 1]}]`,
		"0,10,1,2,0.5\n0/2,10,3,4,1\n",
	},
	"Ultralytics": {
		`[{"track_id": 4, "keypoints": {"x": [1], "y": [2], "visible": [0.5]}}] [] [{"track_id": 4, "keypoints": {"x": [3], "y": [4]}}]`,
		"4,0,1,2,0.5\n4,2,3,4,1\n",
	},
	"MMPose": {
		"\ufeff" + `[{"frame_id": 3, "instances": [{"keypoints": [[1, 2]], "keypoint_scores": [0.5]}, {"keypoints": [[3, 4, 0.1]]}]}]`,
		"1,3,1,2,0.5\n2,3,3,4,0.1\n",
	},
	"MMPose's demos": {
		`{"meta_info": {"name": "\"NaN"}, "instance_info": [{"frame_id": 1, "instances": [{"keypoints": [[1, 2]]}]}, {"frame_id": 2, "instances": [{"keypoints": [[NaN, NaN]]}]}]}`,
		"1,1,1,2,1\n1,2,,,1\n",
	},
	"COCO annotations, in changing order": {
		`{"annotations": [{"image_id": 1, "keypoints": [1, 2, 2]}, {"image_id": 1, "keypoints": [50, 2, 2]},
			{"image_id": 2, "keypoints": [99, 2, 2]}, {"image_id": 2, "keypoints": [51, 2, 2]}, {"image_id": 2, "keypoints": [2, 2, 2]}]}`,
		"1,1,1,2,2\n2,1,50,2,2\n3,2,99,2,2\n2,2,51,2,2\n1,2,2,2,2\n",
	},
	"OpenPose": {
		`{"people": []} {"people": [{"person_id": [-1], "pose_keypoints_2d": [1, 2, 0.5]}]}`,
		"-1,1,1,2,0.5\n",
	},
}

func TestPosesToCSV(t *testing.T) {
	for name, c := range poseFiles {
		var got strings.Builder
		if err := reps.PosesToCSV(&got, strings.NewReader(c[0])); err != nil || got.String() != "person,frame,x1,y1,c1\n"+c[1] || !reps.IsPoseJSON([]byte(c[0])) {
			t.Errorf("%s: got %q, %v", name, got.String(), err)
		}
	}
	for text, want := range map[string]string{
		`[{"keypoints": [1, 2, 3]}, {"keypoints": [1, 2, 3, 4, 5, 6]}]`: "record 2: the pose has 2 keypoints, and the first had 1",
		`[{"keypoints": [1, 2, 3]}`:                                     "record 2: unexpected",
		`{"keypoints": [1, 2, 3]} {"keypoints": [1, 2]}`:                "record 2: the pose has 2 numbers",
		`{"keypoints": [1, 2, 3]} } {"keypoints": [1, 2, 3]}`:           "record 2: invalid character",
	} {
		if err := reps.PosesToCSV(io.Discard, strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestFalseDetectionTakesNobodyOver(t *testing.T) {
	at := func(y int) string { return fmt.Sprintf(`{"keypoints": [[5, %d], [5, %d]]}`, y, y+100) }
	text := ""
	for _, people := range []string{at(1), at(2), at(3) + "," + at(9), at(8), at(9)} {
		text += `{"instances": [` + people + "]}"
	}
	var got strings.Builder
	if err := reps.PosesToCSV(&got, strings.NewReader(text)); err != nil || strings.Count(got.String(), "\n1,") != 5 {
		t.Errorf("got %s, %v", got.String(), err)
	}
}

func FuzzPosesToCSV(f *testing.F) {
	for _, c := range poseFiles {
		f.Add(c[0])
	}
	f.Fuzz(func(_ *testing.T, text string) {
		_ = reps.PosesToCSV(io.Discard, strings.NewReader(text)) // it must not panic or hang
	})
}
