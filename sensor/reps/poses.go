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
	return regexp.MustCompile(`^(?s)\x{feff}?\s*[\[{].*"(keypoints|pose_keypoints_2d|instances|people|meta_info)"\s*:\s*[\[{]`).Match(head)
}

// PosesToCSV turns JSON from a pose estimator into a table of person, frame, x1, y1, c1, x2 and so
// on. It passes each frame on once it is whole. The records are in one array, or follow each other.
//
// A record is a person, as in COCO results, AlphaPose and Ultralytics; or a frame with its people,
// as in MMPose and OpenPose. The "instance_info" of MMPose and the "annotations" of COCO hold records
// too. People with no track id are told apart by where they are.
func PosesToCSV(to io.Writer, from io.Reader) error {
	in := bufio.NewReader(from)
	first, err := firstRune(in)
	if err != nil {
		return err
	}
	p, decoder := poseTable{out: csv.NewWriter(to), tracker: tracker{tracks: map[string][]track{}}}, json.NewDecoder(&quotedNaN{from: in})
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
			return p.endFrame()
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

// quotedNaN turns each NaN, which Python writes and JSON lacks, into a blank string.
type quotedNaN struct {
	from              io.Reader
	inString, escaped bool
	inNaN             bool
}

func (q *quotedNaN) Read(text []byte) (int, error) {
	n, err := q.from.Read(text)
	for i, c := range text[:n] {
		switch {
		case q.inString:
			q.inString, q.escaped = c != '"' || q.escaped, c == '\\' && !q.escaped
		case c == '"':
			q.inString = true
		case c == 'N':
			text[i], q.inNaN = '"', !q.inNaN
		case c == 'a' && q.inNaN:
			text[i] = ' '
		}
	}
	return n, err
}

type poseTable struct {
	out     *csv.Writer
	inArray bool
	records int
	frames  int // values at the top level of the file, which are frames if nothing numbers them
	points  int // in each pose

	frame   string
	waiting []pose // of that frame
	tracker tracker
}

func (p *poseTable) copyRecords(decoder *json.Decoder) error {
	for ; decoder.More(); p.records++ {
		var text json.RawMessage
		if err := decoder.Decode(&text); err != nil {
			return err
		}
		records := []gjson.Result{gjson.ParseBytes(text)}
		if inner := firstOf(records[0], "instance_info", "annotations"); inner.IsArray() {
			records = inner.Array()
		}
		for _, record := range records {
			if err := p.copyRecord(record); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *poseTable) copyRecord(record gjson.Result) error {
	people, position, isFrame := firstOf(record, "instances", "people"), p.records, true
	if record.IsArray() {
		people = record
	} else if !people.Exists() {
		// Ultralytics writes an array of people for each frame.
		if people, isFrame = record, false; p.inArray && record.Get("keypoints.x").Exists() {
			position = p.frames
		}
	}
	if frame := frameNumber(firstOf(record, "frame", "frame_id", "frame_index", "frame_idx", "image_id"), position); frame != p.frame {
		if err := p.endFrame(); err != nil {
			return err
		}
		p.frame = frame
	}
	for _, person := range people.Array() {
		if err := p.add(person); err != nil {
			return err
		}
	}
	if isFrame {
		return p.endFrame()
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

func (p *poseTable) add(person gjson.Result) error {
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
	if len(p.waiting) == mostPeople {
		return fmt.Errorf("frame %s has more than %d people", p.frame, mostPeople)
	}
	id := firstOf(person, "track_id", "person_id.0", "person_id", "person", "idx.0", "idx").String()
	p.waiting = append(p.waiting, pose{id, cells})
	return err
}

func (p *poseTable) endFrame() error {
	for i, name := range p.tracker.name(p.waiting) {
		if err := p.out.Write(append([]string{name, p.frame}, p.waiting[i].cells...)); err != nil {
			return err
		}
	}
	p.waiting = p.waiting[:0]
	p.out.Flush()
	return p.out.Error()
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
			confidence = cell(confidences[i])
		}
		cells = append(cells, cell(xs[i]), cell(ys[i]), confidence)
	}
	return cells, nil
}

func cell(value gjson.Result) string {
	if value.Type == gjson.String {
		return strings.TrimSpace(value.Str)
	}
	return value.Raw
}

func everyNth(list []gjson.Result, n int) (chosen []gjson.Result) {
	for i := 0; i < len(list); i += n {
		chosen = append(chosen, list[i])
	}
	return chosen
}
