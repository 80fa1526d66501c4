package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/gohmm/hmm/internal/jsonfile"
)

// A request has its data in the body, and its options in the query, named as the command line's flags are.
type request struct {
	*http.Request
	route *route
	slot  *slot // if the path names a model
	body  []byte
	query url.Values
	notes []string

	badOption error // the first that an option function has met
}

func (s *Server) newRequest(w http.ResponseWriter, r *http.Request, route *route) (_ *request, err error) {
	req := &request{Request: r, route: route}
	if name := r.PathValue("model"); name != "" {
		if req.slot = s.models[name]; req.slot == nil {
			return nil, refuse(http.StatusNotFound, "there is no model %q; there are %s", name, strings.Join(slices.Sorted(maps.Keys(s.models)), ", "))
		}
	}
	if r.URL.RawQuery != "" && !route.public {
		if req.query, err = readQuery(r.URL.RawQuery, route); err != nil {
			return nil, err
		}
	}
	if r.Method == http.MethodPost {
		req.body, err = readBody(w, r, s.config.MaxBody)
	}
	return req, err
}

func readQuery(text string, route *route) (url.Values, error) {
	query, err := url.ParseQuery(text)
	if err != nil {
		return nil, malformed("the query: %w", err)
	}
	for name, values := range query {
		switch {
		case route.options == nil:
			return nil, malformed("unknown option %q; %s has none", name, route.name)
		case !slices.Contains(route.options, name):
			return nil, malformed("unknown option %q; %s has %s", name, route.name, strings.Join(route.options, ", "))
		case len(values) > 1 && name != "columns":
			return nil, malformed("the option %s is given more than once", name)
		}
	}
	return query, nil
}

func readBody(w http.ResponseWriter, r *http.Request, most int64) (body []byte, err error) {
	if err = (&http.MaxBytesError{Limit: most}); r.ContentLength <= most {
		const trusted = 1 << 20 // of the length that is announced
		buffer := bytes.NewBuffer(make([]byte, 0, min(r.ContentLength, trusted)+bytes.MinRead+1))
		_, err = buffer.ReadFrom(http.MaxBytesReader(w, r.Body, most))
		body = buffer.Bytes()
	}
	switch _, long := errors.AsType[*http.MaxBytesError](err); {
	case long:
		return nil, tooMuch("the body has more than %d bytes; send it in parts, or raise --max-body", most)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refuse(http.StatusRequestTimeout, "the body did not arrive within %v", bodyTime)
	case err != nil:
		return nil, malformed("the body is cut short: %w", err)
	case len(body) == 0:
		return nil, malformed("the body is empty")
	case bytes.HasPrefix(body, []byte("\x1f\x8b")): // the readers of tables and text would unpack it, to any size
		return nil, refuse(http.StatusUnsupportedMediaType, "the body is gzipped; send it unpacked")
	}
	return body, nil
}

// isText tells a table or plain text from JSON. Any other type is JSON, since "curl -d" calls everything a form.
func (r *request) isText() bool {
	return strings.HasPrefix(strings.ToLower(r.Header.Get("Content-Type")), "text/")
}

func (r *request) note(text string) { r.notes = append(r.notes, text) }

// object gives the body, if it is one JSON object. The example is for an error.
func (r *request) object(example string) ([]byte, error) {
	text := bytes.TrimSpace(bytes.TrimPrefix(r.body, []byte("\ufeff")))
	switch {
	case !bytes.HasPrefix(text, []byte("{")):
		return nil, malformed("the body must be a JSON object, such as %s; a table or plain text needs a Content-Type of text/csv or text/plain", example)
	case !utf8.Valid(text):
		return nil, malformed("the body is not UTF-8")
	case !isJSON(text):
		broken, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(struct{})))
		return nil, malformed("the JSON is broken at byte %d: %w", broken.Offset, broken)
	}
	return text, nil
}

// isJSON is json.Valid. gjson's check is three times as fast, but recurses with no limit.
func isJSON(text []byte) bool {
	const deepest = 10_000 // as in encoding/json
	shallow := bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) <= deepest
	return shallow && gjson.ValidBytes(text) || json.Valid(text)
}

// readJSON reads the body, which must have only T's keys.
func readJSON[T any](r *request, example string) (body T, err error) {
	text, err := r.object(example)
	if err != nil {
		return body, err
	}
	return decodeObject[T](text, example)
}

func decodeObject[T any](text []byte, example string) (body T, err error) {
	if body, err = jsonfile.Decode[T](text); err != nil {
		return body, malformed("%w; the body is like %s, and options go in the query", err, example)
	}
	return body, nil
}

// option gives the value of an option, or else its default. A value that parse refuses sets r.badOption.
func option[T any](r *request, name string, usual T, rule string, parse func(string) (T, bool)) T {
	if !r.query.Has(name) {
		return usual
	}
	value, ok := parse(r.query.Get(name))
	if !ok && r.badOption == nil {
		r.badOption = malformed("the option %s must be %s, not %q", name, rule, r.query.Get(name))
	}
	return value
}

func (r *request) count(name string) int {
	return option(r, name, 0, "a whole number from 1 up", func(text string) (int, bool) {
		n, err := strconv.Atoi(text)
		return n, err == nil && n > 0
	})
}

func (r *request) flag(name string) bool {
	return option(r, name, false, "true or false", func(text string) (bool, bool) {
		on, err := strconv.ParseBool(text)
		return on || text == "", err == nil || text == ""
	})
}

func choice[T any](r *request, name string, choices map[string]T) (chosen T) {
	return option(r, name, chosen, "one of "+strings.Join(slices.Sorted(maps.Keys(choices)), ", "), func(word string) (T, bool) {
		value, ok := choices[word]
		return value, ok
	})
}
