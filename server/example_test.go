package server_test

import (
	"fmt"
	"log"
	"net/http/httptest"
	"strings"

	"github.com/gohmm/hmm/server"
)

// A Server is a handler, so it can be part of another program. This one has only the built-in models.
func Example() {
	s, err := server.New(server.Config{})
	if err != nil {
		log.Fatal(err)
	}
	answer := httptest.NewRecorder()
	s.ServeHTTP(answer, httptest.NewRequest("POST", "http://localhost/v1/models/anomaly/streams/pump7", strings.NewReader(`{"data": [20.5]}`)))
	fmt.Print(answer.Body)
	if err := s.Close(); err != nil {
		log.Fatal(err)
	}
	// Output: {"rows":1,"verdicts":[{"score":0,"alarm":false}]}
}
