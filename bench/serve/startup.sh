#!/usr/bin/env bash
# Why server/metrics.go uses no library: what linking one adds to the start of every command, which
# should stay under 5 times that of an empty Go program. Run it in the checkout; it needs hyperfine.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

echo 'package main; func main() {}' >"$work/empty.go"
go build -o "$work/empty" "$work/empty.go"
go build -o "$work/hmm" ./cmd/hmm

# linked NAME PACKAGE VERSION builds hmm with one more import, and leaves the checkout as it is.
linked() {
	cp go.mod "$work/$1.mod" && cp go.sum "$work/$1.sum"
	go get -modfile "$work/$1.mod" "$2@$3"
	echo "package main; import _ \"$2\"" >"$work/$1.go"
	echo "{\"Replace\": {\"$PWD/cmd/hmm/linked.go\": \"$work/$1.go\"}}" >"$work/$1.json"
	go build -modfile "$work/$1.mod" -overlay "$work/$1.json" -o "$work/$1" ./cmd/hmm
}
linked prometheus github.com/prometheus/client_golang/prometheus/promhttp v1.25.0
linked victoria github.com/VictoriaMetrics/metrics v1.45.0

cd "$work"
hyperfine --shell none --warmup 20 --runs 500 --parameter-list program empty,hmm,prometheus,victoria './{program} --version'
