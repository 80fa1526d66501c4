package server

import (
	"embed"
	"net/http"
	"strings"
	"time"
)

//go:generate go test -run TestOpenAPIIsCurrent . -update
//go:embed assets
var assets embed.FS

// A route is a method and a path. It has either a call, whose answer is sent as JSON, or a page.
type route struct {
	name, method, path string
	options            []string // of the query
	public             bool     // it needs no token
	call               func(*request) (answer, error)
	page               http.HandlerFunc
}

const (
	modelPath  = "/v1/models/{model}"
	streamPath = modelPath + "/streams/{stream}"
)

func (s *Server) routes() []route {
	post := func(name string, call func(*request) (answer, error), options ...string) route {
		return route{name: name, method: http.MethodPost, path: modelPath + "/" + name, call: call, options: options}
	}
	file := func(path, name, kind string) route {
		return route{name: "page", method: http.MethodGet, path: path, public: true, page: serveAsset(name, kind)}
	}
	ofTable := func(options ...string) []string {
		return append(options, tableOptions...)
	}
	return []route{
		post("score", on((*chain).score), ofTable()...),
		post("decode", on((*chain).decode), ofTable()...),
		post("posterior", on((*chain).posterior), ofTable()...),
		post("filter", on((*chain).filter), ofTable()...),
		post("forecast", on((*chain).forecast), ofTable("steps", "level", "seed")...),
		post("classify", on((*classifier).classify), ofTable("reject")...),
		post("watch", on((*alarm).watch), ofTable()...),
		post("segment", on((*segmenter).segment), "search", "tags", "confidence"),
		post("tag", on((*tagger).tag)),
		{name: "feed", method: http.MethodPost, path: streamPath, call: s.streams.feed, options: ofTable()},
		{name: "stream", method: http.MethodGet, path: streamPath, call: s.streams.describe},
		{name: "close", method: http.MethodDelete, path: streamPath, call: s.streams.close},
		{name: "streams", method: http.MethodGet, path: modelPath + "/streams", call: s.streams.list},
		{name: "model", method: http.MethodGet, path: modelPath, call: describeModel},
		{name: "models", method: http.MethodGet, path: "/v1/models", call: s.listModels},
		{name: "health", method: http.MethodGet, path: "/healthz", call: s.checkHealth, public: true},
		{name: "metrics", method: http.MethodGet, path: "/metrics", page: s.writeMetrics},
		file("/openapi.json", "openapi.json", jsonType),
		file("/{$}", "home.html", "text/html; charset=utf-8"),
		file("/home.js", "home.js", "text/javascript; charset=utf-8"),
		file("/home.css", "home.css", "text/css; charset=utf-8"),
	}
}

// on makes a call of a method that only one kind of model has.
func on[M model](method func(M, *request) (answer, error)) func(*request) (answer, error) {
	return func(r *request) (answer, error) {
		m, ok := r.slot.current.Load().model.(M)
		if !ok {
			return nil, r.slot.cannot(r.route.name)
		}
		return method(m, r)
	}
}

func (s *Server) route() {
	methods := map[string][]string{}
	for _, route := range s.routes() {
		s.handle(route.method+" "+route.path, route)
		methods[route.path] = append(methods[route.path], route.method)
	}
	// The mux would refuse the rest in plain text.
	for path, allowed := range methods {
		s.handle(path, route{name: "unknown", page: func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Allow", strings.Join(allowed, ", "))
			sendError(w, refuse(http.StatusMethodNotAllowed, "this path takes %s, not %s", strings.Join(allowed, " or "), r.Method))
		}})
	}
	s.handle("/", route{name: "unknown", page: func(w http.ResponseWriter, _ *http.Request) {
		sendError(w, refuse(http.StatusNotFound, "there is no such path; /openapi.json lists them"))
	}})
}

// ServeHTTP answers one request.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

func (s *Server) handle(pattern string, route route) {
	tally := s.meters.tally(route.name)
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		out, began := &recorder{ResponseWriter: w, status: http.StatusOK}, time.Now()
		out.Header().Set("X-Content-Type-Options", "nosniff")
		err := s.admit(r, route.public)
		if err == nil && route.page != nil {
			route.page(out, r)
		} else if err == nil {
			err = s.call(out, r, &route)
		}
		if err != nil {
			sendError(out, err)
		}
		tally(out.status, time.Since(began).Seconds())
	})
}

func (s *Server) call(w *recorder, r *http.Request, route *route) error {
	req, err := s.newRequest(w.ResponseWriter, r, route)
	if err != nil {
		return err
	}
	text, err := s.work(req)
	if err == nil {
		send(w, http.StatusOK, text)
	}
	return err
}

// work gives the text of the answer. Large requests take turns, which bounds their memory; small ones pass them by.
func (s *Server) work(r *request) ([]byte, error) {
	const small = 16 << 10
	if len(r.body) > small {
		select {
		case s.turns <- struct{}{}:
			defer func() { <-s.turns }()
		case <-r.Context().Done():
			return nil, refuse(http.StatusRequestTimeout, "the client has gone")
		}
	}
	result, err := r.route.call(r)
	if err != nil {
		return nil, err
	}
	result.annotate(r.notes)
	text, err := encode(result)
	if err != nil {
		return nil, refusal{http.StatusInternalServerError, err}
	}
	return text, nil
}

func serveAsset(name, kind string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", kind)
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
		http.ServeFileFS(w, r, assets, "assets/"+name)
	}
}

type health struct {
	Status     string `json:"status" jsonschema:"always ok"`
	NeedsToken bool   `json:"needs_token,omitempty"`
	remarks
}

func (s *Server) checkHealth(*request) (answer, error) {
	return &health{Status: "ok", NeedsToken: s.config.Token != ""}, nil
}
