package reps

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// IsPoseJSON tells whether the start of a file is that of JSON from a pose estimator.
func IsPoseJSON(head []byte) bool {
	return regexp.MustCompile(`^(?s)\x{feff}?\s*[\[{].*"(keypoints|pose_keypoints_2d|instances|people)"\s*:\s*[\[{]`).Match(head)
}

// PosesToCSV turns JSON from a pose estimator into a table of person, frame, x1, y1, c1, x2 and so
// on. It passes each record on as it arrives. The records are in one array, or follow each other.
//
// A record is a person, as in COCO results, AlphaPose and Ultralytics; or a frame with its people,
// as in MMPose and OpenPose. People with no track id are told apart by their order in the frame.
func PosesToCSV(to io.Writer, from io.Reader) error {
	in := bufio.NewReader(from)
	first, err := firstRune(in)
	if err != nil {
		return err
	}
	p, decoder := poseTable{out: csv.NewWriter(to)}, json.NewDecoder(in)
	for first == '[' && err == nil && decoder.More() {
		var token json.Token
		if token, err = decoder.Token(); token == json.Delim('[') {
			p.inArray = true
			err = p.copyRecords(decoder)
		} else if err == nil {
			err = errors.New("an array is followed by something else")
		}
		if err == nil {
			_, err = decoder.Token()
		}
		p.frames++
	}
	if err == nil {
		err = p.copyRecords(decoder)
	}
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err == nil {
		if _, err = decoder.Token(); errors.Is(err, io.EOF) { // anything else is a stray bracket
			return nil
		}
	}
	return fmt.Errorf("record %d: %w", p.records+1, err)
}

func firstRune(in *bufio.Reader) (rune, error) {
	for {
		r, _, err := in.ReadRune()
		if err != nil {
			return 0, err
		}
		if !strings.ContainsRune("\ufeff \t\r\n", r) {
			return r, in.UnreadRune()
		}
	}
}

type poseTable struct {
	out     *csv.Writer
	inArray bool
	records int
	frames  int // values at the top level of the file, which are frames if nothing numbers them
	points  int // in each pose

	frame  string
	people map[string]int // how often each id has come in that frame
}

func (p *poseTable) copyRecords(decoder *json.Decoder) error {
	for ; decoder.More(); p.records++ {
		var text json.RawMessage
		if err := decoder.Decode(&text); err != nil {
			return err
		}
		record := gjson.ParseBytes(text)
		people, position := firstOf(record, "instances", "people"), p.records
		if record.IsArray() {
			people = record
		} else if !people.Exists() {
			// Ultralytics writes an array of people for each frame.
			if people = record; p.inArray && record.Get("keypoints.x").Exists() {
				position = p.frames
			}
		}
		frame := frameNumber(firstOf(record, "frame", "frame_id", "image_id"), position)
		for _, person := range people.Array() {
			if err := p.write(frame, person); err != nil {
				return err
			}
		}
		if p.out.Flush(); p.out.Error() != nil {
			return p.out.Error()
		}
	}
	return nil
}

func firstOf(record gjson.Result, keys ...string) (value gjson.Result) {
	for _, key := range keys {
		if value = record.Get(key); value.Exists() {
			break
		}
	}
	return value
}

// frameNumber takes the last digits of a name such as "run2/0017.jpg".
func frameNumber(id gjson.Result, position int) string {
	if id.Type == gjson.Number {
		return id.Raw
	}
	name := strings.TrimSuffix(id.Str, filepath.Ext(id.Str))
	if n, err := strconv.Atoi(name[len(strings.TrimRight(name, "0123456789")):]); err == nil {
		position = n
	}
	return strconv.Itoa(position)
}

func (p *poseTable) write(frame string, person gjson.Result) error {
	if frame != p.frame || p.people == nil {
		p.frame, p.people = frame, map[string]int{}
	}
	// Without a tracker, people have no id, or all have the same.
	name := firstOf(person, "track_id", "person_id.0", "person_id", "person", "idx.0", "idx").String()
	if p.people[name]++; name == "" {
		name = strconv.Itoa(p.people[name])
	} else if p.people[name] > 1 {
		name += "/" + strconv.Itoa(p.people[name])
	}
	cells, err := pointCells(person)
	if err != nil || len(cells) == 0 {
		return err
	}
	if p.points == 0 {
		p.points = len(cells) / 3
		header := []string{"person", "frame"}
		for i := range p.points {
			n := strconv.Itoa(i + 1)
			header = append(header, "x"+n, "y"+n, "c"+n)
		}
		err = p.out.Write(header)
	}
	if len(cells) != 3*p.points {
		return fmt.Errorf("the pose has %d keypoints, and the first had %d", len(cells)/3, p.points)
	}
	return errors.Join(err, p.out.Write(append([]string{name, frame}, cells...)))
}

// pointCells gives x, y and the confidence of each point.
func pointCells(person gjson.Result) (cells []string, err error) {
	keypoints := firstOf(person, "keypoints", "pose_keypoints_2d")
	var xs, ys []gjson.Result
	confidences, list := person.Get("keypoint_scores").Array(), keypoints.Array()
	switch {
	case keypoints.IsObject():
		xs, ys, confidences = keypoints.Get("x").Array(), keypoints.Get("y").Array(), keypoints.Get("visible").Array()
	case !keypoints.Exists():
		return nil, errors.New(`there is no "keypoints"`)
	case len(list) > 0 && list[0].IsArray():
		for _, point := range list {
			if xs, ys = append(xs, point.Get("0")), append(ys, point.Get("1")); len(confidences) < len(xs) {
				confidences = append(confidences, point.Get("2"))
			}
		}
	case len(list) == 2*cocoPoints:
		xs, ys = everyNth(list, 2), everyNth(list[1:], 2)
	case len(list)%3 != 0:
		return nil, fmt.Errorf("the pose has %d numbers, which is not x, y and a confidence for each point", len(list))
	case len(list) > 0:
		xs, ys, confidences = everyNth(list, 3), everyNth(list[1:], 3), everyNth(list[2:], 3)
	}
	if len(xs) != len(ys) {
		return nil, errors.New("the pose does not have a y for each x")
	}
	for i := range xs {
		confidence := "1"
		if i < len(confidences) && confidences[i].Exists() {
			confidence = confidences[i].Raw
		}
		cells = append(cells, xs[i].Raw, ys[i].Raw, confidence)
	}
	return cells, nil
}

func everyNth(list []gjson.Result, n int) (chosen []gjson.Result) {
	for i := 0; i < len(list); i += n {
		chosen = append(chosen, list[i])
	}
	return chosen
}
