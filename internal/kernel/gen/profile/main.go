// Command profile writes the assembly of package bio/profile/internal/simd; run it with go generate.
//
// Each kernel is described once and emitted for both instruction sets.
// The Go twins in that package say what each must compute.
package main

import (
	"errors"
	"flag"
	"log"
	"os"

	. "github.com/mmcloughlin/avo/build"
)

func main() {
	// The package is loaded for its types, and must compile without this program's output.
	if err := errors.Join(os.Chdir("../../../../bio/profile/internal/simd"), os.Setenv("GOFLAGS", "-tags=purego")); err != nil {
		log.Fatal(err)
	}
	Package(".")
	ConstraintExpr("!purego")
	for _, a := range []isa{avx2, avx512} {
		for vectors := 1; vectors <= 8; vectors++ {
			a.band(vectors)
		}
		a.climb()
		a.viterbi()
		a.forward()
		a.accuracy()
		a.backward()
		a.scale()
	}
	// Naming an output empties it, so this comes after the package is loaded.
	if err := errors.Join(flag.Set("out", "kernels_amd64.s"), flag.Set("stubs", "kernels_amd64.go")); err != nil {
		log.Fatal(err)
	}
	Generate()
}
