package server

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gohmm/hmm/classify"
	"github.com/gohmm/hmm/internal/pack"
	"github.com/gohmm/hmm/sensor/anomaly"
	"github.com/gohmm/hmm/text/seg"
	"github.com/gohmm/hmm/text/tag"
)

// A model is one of the kinds that can be served. It never changes.
type model interface {
	// describe fills in all but the name, the version and the problem.
	describe() description
}

type description struct {
	Name       string   `json:"name"`
	Kind       string   `json:"kind" jsonschema:"hmm, classify, anomaly, seg or tag"`
	Version    string   `json:"version" jsonschema:"the start of the file's SHA-256, or built-in"`
	Problem    string   `json:"problem,omitempty" jsonschema:"why the file as it is now could not take this version's place"`
	Operations []string `json:"operations" jsonschema:"what may follow the model's path"`
	States     []string `json:"states,omitempty"`
	Labels     []string `json:"labels,omitempty" jsonschema:"the classes or the tags"`
	Columns    []string `json:"columns,omitempty" jsonschema:"what a row holds, in order"`
	Symbols    []string `json:"symbols,omitempty" jsonschema:"the alphabet, if a row is a symbol"`
	MaxRows    int      `json:"max_rows,omitempty" jsonschema:"the most rows, or tokens, in a request"`
	MaxSteps   int      `json:"max_steps,omitempty" jsonschema:"the most steps in a forecast, over all its sequences"`
	remarks
}

const builtIn = "built-in"

// A version is a model as its file once was. A request keeps the one that it began with.
type version struct {
	model
	id      string
	problem string
}

// A slot has the current version of a model.
type slot struct {
	name, path string
	current    atomic.Pointer[version]

	reloading sync.Mutex
	seen      os.FileInfo // the file when it was last read, or nil if it could not be
}

func loadModels(paths map[string]string) (map[string]*slot, error) {
	slots := map[string]*slot{}
	for name, m := range map[string]model{"seg": &segmenter{seg.Default()}, "anomaly": newAlarm(nil)} {
		slots[name] = &slot{name: name}
		slots[name].current.Store(&version{model: m, id: builtIn})
	}
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		s := &slot{name: name, path: paths[name]}
		if strings.Trim(name, ".") == "" || strings.Contains(name, "/") {
			return nil, fmt.Errorf("%s: a model cannot be named %q", s.path, name)
		}
		v, err := s.read()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.path, err)
		}
		s.current.Store(v)
		slots[name] = s
	}
	return slots, nil
}

// read looks at the file before it reads it, so that a change in between is seen the next time.
func (s *slot) read() (_ *version, err error) {
	if s.seen, err = os.Stat(s.path); err != nil {
		return nil, errors.Unwrap(err)
	}
	if !s.seen.Mode().IsRegular() {
		return nil, errors.New("a model to serve must be a plain file")
	}
	file, err := os.ReadFile(s.path)
	if err != nil {
		s.seen = nil // a new owner or mode would not show as a change
		return nil, errors.Unwrap(err)
	}
	m, err := parseModel(file)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(file)
	return &version{model: m, id: hex.EncodeToString(sum[:8])}, nil
}

func parseModel(file []byte) (model, error) {
	switch kind, text := pack.KindOf(file), bytes.NewReader(file); kind {
	case "":
		return loadChain(text)
	case "classify":
		return load(text, classify.Load, newClassifier)
	case anomaly.Kind:
		return load(text, anomaly.Load, newAlarm)
	case "seg":
		return load(text, seg.Load, func(m *seg.Model) model { return &segmenter{m} })
	case "tag":
		return load(text, tag.Load, func(m *tag.Model) model { return &tagger{m} })
	default:
		return nil, fmt.Errorf("%w; the server takes those of fit, classify, anomaly, seg and tag", &pack.KindError{Kind: kind})
	}
}

func load[M any](r io.Reader, read func(io.Reader) (M, error), serve func(M) model) (model, error) {
	m, err := read(r)
	if err != nil {
		return nil, err
	}
	return serve(m), nil
}

// Reload takes up each model whose file has changed. If the new one is bad, or of another kind, the old one stays.
func (s *Server) Reload() {
	for _, slot := range s.models {
		switch old, now := slot.reload(); {
		case now.problem != "" && now.problem != old.problem:
			s.meters.failedReloads.Inc()
			s.config.Log.Printf("%s: %s; version %s stays", slot.path, now.problem, now.id)
		case now.id != old.id:
			s.meters.reloads.Inc()
			s.config.Log.Printf("%s: now serving version %s", slot.path, now.id)
		}
	}
}

func (s *slot) reload() (old, now *version) {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	if old = s.current.Load(); s.path == "" || s.unchanged() {
		return old, old
	}
	now, err := s.read()
	if kind := old.describe().Kind; err == nil && now.describe().Kind != kind {
		err = fmt.Errorf("its kind has changed from %s to %s, which takes a restart", kind, now.describe().Kind)
	}
	if err != nil {
		now = &version{old.model, old.id, err.Error()}
	} else if now.id == old.id {
		now.model = old.model // the streams have it already
	}
	s.current.Store(now)
	return old, now
}

func (s *slot) unchanged() bool {
	now, err := os.Stat(s.path)
	return err == nil && s.seen != nil && os.SameFile(now, s.seen) && now.Size() == s.seen.Size() && now.ModTime().Equal(s.seen.ModTime())
}

func (s *slot) description() description {
	v := s.current.Load()
	d := v.describe()
	d.Name, d.Version, d.Problem = s.name, v.id, v.problem
	return d
}

func (s *slot) cannot(operation string) error {
	return refuse(http.StatusNotFound, "the model %q has no %s; it has %s", s.name, operation, strings.Join(s.description().Operations, ", "))
}

func describeModel(r *request) (answer, error) { return new(r.slot.description()), nil }

type catalogue struct {
	Models []description `json:"models"`
	remarks
}

func (s *Server) listModels(*request) (answer, error) {
	var all catalogue
	for _, name := range slices.Sorted(maps.Keys(s.models)) {
		all.Models = append(all.Models, s.models[name].description())
	}
	return &all, nil
}
