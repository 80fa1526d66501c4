// Command gen writes the assembly of package kernel; run it with go generate.
// It is a module of its own so that users of the library do not depend on avo.
//
// Each kernel is described once, on vectors of eight numbers, and emitted for both
// instruction sets. The Go twins in package kernel say what each must compute.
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
	if err := errors.Join(os.Chdir(".."), os.Setenv("GOFLAGS", "-tags=purego")); err != nil {
		log.Fatal(err)
	}
	Package(".")
	ConstraintExpr("!purego")
	for _, a := range []isa{avx2, avx512} {
		a.sweeps(lanes)
		a.sweeps(row)
		a.expLog()
		a.densities()
		a.sums()
	}
	moves()
	laneBooks()
	// Naming an output empties it, so this comes after the package is loaded.
	if err := errors.Join(flag.Set("out", "kernels_amd64.s"), flag.Set("stubs", "kernels_amd64.go")); err != nil {
		log.Fatal(err)
	}
	Generate()
}
