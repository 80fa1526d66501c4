package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
)

const jsonType = "application/json"

// An answer is a struct that embeds remarks, and is sent as JSON. Its jsonschema tags go into the OpenAPI description.
type answer interface{ annotate(notes []string) }

type remarks struct {
	Notes []string `json:"notes,omitempty" jsonschema:"guesses about the data that are worth checking"`
}

func (r *remarks) annotate(notes []string) { r.Notes = notes }

type fault struct {
	Error string `json:"error" jsonschema:"the place and the cause"`
}

// A number may be infinite or NaN, and is then null, as on the command line.
type number float64

func (n number) MarshalJSON() ([]byte, error) { return n.appendTo(nil), nil }

func (n number) appendTo(text []byte) []byte {
	if x := float64(n); !math.IsNaN(x) && !math.IsInf(x, 0) {
		return strconv.AppendFloat(text, x, 'g', -1, 64)
	}
	return append(text, "null"...)
}

// A quoted is a string as JSON spells it.
type quoted string

func quote(text string) quoted {
	spelt, _ := json.Marshal(text) // a string always marshals
	return quoted(spelt)
}

// encode spares an answer that writes itself a second pass, in which json.Marshal would check it.
func encode(a answer) ([]byte, error) {
	if own, ok := a.(json.Marshaler); ok {
		return own.MarshalJSON()
	}
	return json.Marshal(a)
}

// matrix cuts values into rows.
func matrix(values []float64, width int) [][]float64 {
	return slices.AppendSeq(make([][]float64, 0, len(values)/width), slices.Chunk(values, width))
}

// A refusal is an error with its status. Any other error is about the data, and gets 422.
type refusal struct {
	status int
	error
}

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

func malformed(format string, args ...any) error {
	return refuse(http.StatusBadRequest, format, args...)
}

func tooMuch(format string, args ...any) error {
	return refuse(http.StatusRequestEntityTooLarge, format, args...)
}

func sendError(w http.ResponseWriter, err error) {
	status := http.StatusUnprocessableEntity
	if refused, ok := errors.AsType[refusal](err); ok {
		status = refused.status
	}
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	text, _ := json.Marshal(fault{Error: err.Error()}) // a string always marshals
	send(w, status, text)
}

// send adds a line end, for a terminal. With the length known, a long answer need not go in chunks.
func send(w http.ResponseWriter, status int, text []byte) {
	w.Header().Set("Content-Type", jsonType)
	w.Header().Set("Content-Length", strconv.Itoa(len(text)+1))
	w.WriteHeader(status)
	_, _ = w.Write(append(text, '\n')) // the client may have gone
}
