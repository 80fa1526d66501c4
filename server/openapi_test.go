package server

import (
	"bytes"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

// assets/openapi.json is made here, from the routes and the Go types, so that the program need not link the means.
var update = flag.Bool("update", false, "write assets/openapi.json")

type object = map[string]any

// A contract is what an operation does, takes and gives.
type contract struct {
	summary      string
	body, answer any
}

var contracts = map[string]contract{
	"score":     {"The log-likelihood of each sequence", series{}, scores{}},
	"decode":    {"The state of each row on the most likely path", series{}, decoding{}},
	"posterior": {"Each state's probability at each row, from all the data", series{}, smoothing{}},
	"filter":    {"Each state's probability at each row, from the data so far", series{}, filtering{}},
	"forecast":  {"The states and observations that follow each sequence", series{}, forecast{}},
	"classify":  {"The class of each sequence", series{}, classes{}},
	"watch":     {"A score and an alarm for each row", series{}, verdicts{}},
	"segment":   {"The words of a Chinese text", passage{}, words{}},
	"tag":       {"The tag of each token", sentences{}, tagging{}},
	"feed":      {"Give rows to a stream's filter or alarm: all of them or, after an error, none. The first rows open it", series{}, progress{}},
	"stream":    {"How far a stream has come", nil, streamStatus{}},
	"close":     {"Drop a stream", nil, streamStatus{}},
	"streams":   {"The open streams of a model", nil, streamList{}},
	"model":     {"What a model takes and gives, and its limits", nil, description{}},
	"models":    {"All the models", nil, catalogue{}},
	"health":    {"Whether the server is up", nil, health{}},
	"metrics":   {"Metrics in Prometheus's text format", nil, nil},
}

func parameters() object {
	all := object{}
	add := func(in, name, description string, schema object) {
		all[name] = object{"name": name, "in": in, "description": description, "schema": schema, "required": in == "path"}
	}
	text, yes, count := object{"type": "string"}, object{"type": "boolean"}, object{"type": "integer", "minimum": 1}
	oneOf := func(words ...string) object { return object{"type": "string", "enum": words} }
	add("path", "model", "the model's name", text)
	add("path", "stream", "any name of up to 256 bytes", text)
	add("query", "steps", "how far to look ahead; 1 by default", count)
	add("query", "level", "the probability that a value lies between low and high", object{"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1, "default": 0.9})
	add("query", "seed", "decides the draws of a simulated forecast", object{"type": "integer", "minimum": 0})
	add("query", "reject", "give no label below this typicality", object{"type": "number", "minimum": 0, "exclusiveMaximum": 1})
	add("query", "search", "before each word, add the shorter words inside it", yes)
	add("query", "tags", "add each word's usual part of speech", yes)
	add("query", "confidence", "add the probability that each word is one", yes)
	add("query", "columns", "of a table: the observations, by name or by number from 1, with commas between", text)
	add("query", "sequence", "of a table: the column that tells sequences apart", text)
	add("query", "time", "of a table: the column of times", text)
	add("query", "skip", "of a table: lines to pass over", count)
	add("query", "encoding", "of a table: a name such as gbk", text)
	add("query", "delimiter", "of a table: what separates cells", oneOf(slices.Sorted(maps.Keys(delimiters()))...))
	add("query", "decimal", "of a table: the decimal mark", oneOf("point", "comma"))
	add("query", "header", "of a table: whether the first row has names", oneOf("yes", "no"))
	return all
}

func schemaOf(value any) *jsonschema.Schema {
	return must(jsonschema.ForType(reflect.TypeOf(value), &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[number]():          {Types: []string{"number", "null"}},
		reflect.TypeFor[json.RawMessage](): {Type: "array", Items: &jsonschema.Schema{}},
	}}))
}

func describeAPI() []byte {
	schemas, paths := object{}, map[string]object{}
	content := func(value any) object {
		name := reflect.TypeOf(value).Name()
		schemas[name] = schemaOf(value)
		return object{jsonType: object{"schema": object{"$ref": "#/components/schemas/" + name}}}
	}
	text := object{"schema": object{"type": "string"}}
	for _, route := range new(Server).routes() {
		if route.name == "page" {
			continue
		}
		c, uses, gives := contracts[route.name], []object{}, object{"text/plain": text}
		for _, name := range []string{"model", "stream"} {
			if strings.Contains(route.path, "{"+name+"}") {
				uses = append(uses, object{"$ref": "#/components/parameters/" + name})
			}
		}
		for _, name := range route.options {
			uses = append(uses, object{"$ref": "#/components/parameters/" + name})
		}
		if route.call != nil {
			gives = content(c.answer)
		}
		operation := object{"operationId": route.name, "summary": c.summary, "parameters": uses, "responses": object{
			"200": object{"description": "The answer", "content": gives}, "4XX": object{"$ref": "#/components/responses/refusal"},
		}}
		if c.body != nil {
			takes := content(c.body)
			takes[map[bool]string{true: "text/csv", false: "text/plain"}[slices.Contains(route.options, "columns")]] = text
			operation["requestBody"] = object{"required": true, "content": takes}
		}
		if route.public {
			operation["security"] = []object{}
		}
		if paths[route.path] == nil {
			paths[route.path] = object{}
		}
		paths[route.path][strings.ToLower(route.method)] = operation
	}
	refusal := object{"content": content(fault{}), "description": "400 malformed, 401 no token, 403 another origin, 404 no such model, operation or stream, " +
		"408 too slow, 413 too large or too much work, 415 gzipped, 422 data that the model cannot take, 429 too many streams"}
	return append(must(json.MarshalIndent(object{
		"openapi":  "3.1.0",
		"info":     object{"title": "hmm serve", "version": "1", "description": "Hidden Markov models over HTTP. Data goes in the body, and options in the query."},
		"paths":    paths,
		"security": []object{{}, {"token": []string{}}},
		"components": object{
			"schemas": schemas, "parameters": parameters(), "responses": object{"refusal": refusal},
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
		},
	}, "", " ")), '\n')
}

func TestOpenAPIIsCurrent(t *testing.T) {
	if *update {
		check(t, os.WriteFile("assets/openapi.json", describeAPI(), 0o666))
	} else if !bytes.Equal(describeAPI(), start(t, Config{}).do("GET", "/openapi.json", "").body) {
		t.Error(`assets/openapi.json is out of date; run "go generate ./server"`)
	}
	for _, route := range new(Server).routes() {
		for _, name := range route.options {
			if parameters()[name] == nil {
				t.Errorf("the option %s is not described", name)
			}
		}
	}
}

func TestAnswersAreAsDescribed(t *testing.T) {
	c := start(t, Config{Models: someModels(t)})
	unchecked := maps.Clone(contracts)
	delete(unchecked, "metrics")
	for _, e := range examples {
		got := c.do(e.method, e.path, e.body).wants(t, 200, "")
		conforms(t, e.name+"'s answer", got.body, contracts[e.name].answer)
		if e.body != "" {
			conforms(t, e.name+"'s body", []byte(e.body), contracts[e.name].body)
		}
		delete(unchecked, e.name)
	}
	if len(unchecked) > 0 {
		t.Errorf("no example for %v", slices.Collect(maps.Keys(unchecked)))
	}
}

func conforms(t *testing.T, what string, text []byte, described any) {
	t.Helper()
	var value any
	check(t, json.Unmarshal(text, &value))
	if err := must(schemaOf(described).Resolve(nil)).Validate(value); err != nil {
		t.Errorf("%s, %s: %v", what, text, err)
	}
}
