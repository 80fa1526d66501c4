// Package server answers JSON over HTTP for a set of model files.
//
// [New] loads the models, and [Server.Serve] answers on a listener from [Server.Listen] until its context
// ends. Meanwhile it reloads the files that change, and keeps named streams, each a filter or an
// alarm. docs/serving.md is the guide, and /openapi.json describes every endpoint.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"runtime"
	"sync"
	"time"
)

// The defaults of a Config.
const (
	DefaultMaxBody    = 8 << 20
	DefaultMaxStreams = 100_000
	DefaultStreamIdle = 24 * time.Hour
)

// How long a client may take, and how often the server does its chores.
const (
	headerTime = 10 * time.Second
	bodyTime   = time.Minute
	answerTime = 2 * time.Minute // from the end of the headers
	idleTime   = 2 * time.Minute
	drainTime  = 25 * time.Second // Kubernetes waits 30, and the streams have yet to be saved

	reloadEvery = time.Second
	saveEvery   = time.Minute
)

// Config says what to serve. Every field is optional.
type Config struct {
	// Models gives the file of each name. The built-in "seg" and "anomaly" are served too, unless it takes their names.
	Models map[string]string
	// Token, if set, must come with each request. Without one, only requests to a loopback address are answered.
	Token string
	// State is a folder in which streams outlast the server.
	State string

	MaxBody    int64 // in bytes
	MaxStreams int
	StreamIdle time.Duration // a stream that gets no rows for so long is dropped
	Workers    int           // how many large requests are worked on at once; by default one per core
	Log        *log.Logger   // hears of reloads and faults; by default the standard one
}

// Server is an [http.Handler], but only [Server.Serve] reloads models and saves streams by itself.
type Server struct {
	config  Config
	models  map[string]*slot // the names never change
	streams streams
	state   *stateFolder // or nil
	meters  meters
	turns   chan struct{} // a large request holds one
	origins http.CrossOriginProtection
	mux     http.ServeMux
}

// New loads the models, and any saved streams. The caller must Close the server.
func New(c Config) (*Server, error) {
	c.MaxBody, c.MaxStreams = cmp.Or(c.MaxBody, DefaultMaxBody), cmp.Or(c.MaxStreams, DefaultMaxStreams)
	c.StreamIdle, c.Log = cmp.Or(c.StreamIdle, DefaultStreamIdle), cmp.Or(c.Log, log.Default())
	if err := checkToken(c.Token); err != nil {
		return nil, err
	}
	s := &Server{config: c, turns: make(chan struct{}, cmp.Or(c.Workers, runtime.GOMAXPROCS(0)))}
	s.streams = streams{most: c.MaxStreams, open: map[streamKey]*stream{}}
	var err error
	if s.models, err = loadModels(c.Models); err != nil {
		return nil, err
	}
	if c.State != "" {
		if s.state, err = openState(c.State, &s.streams); err != nil {
			return nil, err
		}
	}
	s.startMeters()
	s.route()
	return s, nil
}

// Serve answers until ctx ends, and then finishes the requests that have begun.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	web := &http.Server{
		Handler: s, ErrorLog: s.config.Log, MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: headerTime, ReadTimeout: bodyTime, WriteTimeout: answerTime, IdleTimeout: idleTime,
	}
	var chores sync.WaitGroup
	defer chores.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	chores.Go(func() { every(ctx, reloadEvery, s.Reload) })
	chores.Go(func() { every(ctx, min(saveEvery, max(s.config.StreamIdle/2, time.Second)), s.tidy) })
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(l) }()
	select {
	case err := <-failed:
		return errors.Join(err, web.Close())
	case <-ctx.Done():
	}
	defer time.AfterFunc(time.Second, func() { s.config.Log.Printf("stopping: the open requests have up to %v to finish", drainTime) }).Stop()
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
	defer cancel()
	if err := web.Shutdown(draining); err != nil {
		return errors.Join(fmt.Errorf("some requests were cut off after %v: %w", drainTime, err), web.Close())
	}
	return nil
}

func every(ctx context.Context, period time.Duration, chore func()) {
	for ticks := time.Tick(period); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			chore()
		}
	}
}

// tidy drops the idle streams, and saves the others.
func (s *Server) tidy() {
	s.streams.expire(time.Now().Add(-s.config.StreamIdle))
	if s.state == nil {
		return
	}
	if err := s.state.save(); err != nil {
		s.meters.failedSaves.Inc()
		s.config.Log.Print(err)
	}
}

// Close saves the streams, if there is a state folder, and lets another server have it.
func (s *Server) Close() error {
	if s.state == nil {
		return nil
	}
	return errors.Join(s.state.save(), s.state.lock.Unlock())
}
