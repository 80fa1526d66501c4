//go:build !gojieba

// Gojieba times gojieba on each line of a file. That needs cgo and a long C++ build, so it is behind
// the build tag gojieba.
package main

import "log"

func main() { log.Fatal("build with -tags gojieba") }
