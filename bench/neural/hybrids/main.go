// Command hybrids counts the errors of Gaussian mixtures, of a network alone, and of the two parts
// joined, on people whom training never saw.
//
//	go run ./bench/neural/hybrids hapt ../shared/data/signal/hapt
//	go run ./bench/neural/hybrids hapt-folds ../shared/data/signal/hapt
//	go run ./bench/neural/hybrids fsdd ../shared/data/signal/fsdd
//
// Settings for HAPT are to be chosen with hapt-folds, which leaves out the test people.
package main

import (
	"archive/tar"
	"compress/gzip"
	"fmt"
	"io"
	"log"
	"os"
	"path"
)

func main() {
	corpora := map[string]func(folder string){"hapt": hapt, "hapt-folds": haptFolds, "fsdd": fsdd}
	if len(os.Args) != 3 || corpora[os.Args[1]] == nil {
		log.Fatal("the call is: hybrids hapt|hapt-folds|fsdd FOLDER")
	}
	corpora[os.Args[1]](os.Args[2])
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func eachFile(archive string, visit func(name string, content io.Reader)) {
	file := must(os.Open(archive))
	for r := tar.NewReader(must(gzip.NewReader(file))); ; {
		h, err := r.Next()
		if err == io.EOF {
			break
		}
		if check(err); h.Typeflag == tar.TypeReg {
			visit(path.Base(h.Name), r)
		}
	}
	check(file.Close())
}

// What is compared.
const mixtures, alone, hybrid = "mixtures", "network alone", "hybrid"

// tally is the cases and the errors of each of those.
type tally struct{ cases, errors map[string]int }

func (t *tally) add(name string, cases, errors int) {
	if t.cases == nil {
		t.cases, t.errors = map[string]int{}, map[string]int{}
	}
	t.cases[name] += cases
	t.errors[name] += errors
}

func (t *tally) count(name string, right bool) {
	if right {
		t.add(name, 1, 0)
	} else {
		t.add(name, 1, 1)
	}
}

// report prints a part, and adds it to the whole.
func (t *tally) report(title string, part tally) {
	part.print(title)
	for name, cases := range part.cases {
		t.add(name, cases, part.errors[name])
	}
}

func (t *tally) print(title string) {
	fmt.Printf("%s: errors in %d", title, t.cases[hybrid])
	for _, name := range []string{mixtures, alone, hybrid} {
		if t.cases[name] > 0 {
			fmt.Printf(", %s %.2f%%", name, 100*float64(t.errors[name])/float64(t.cases[name]))
		}
	}
	if t.errors[mixtures] > 0 {
		fmt.Printf(" (%.0f%% fewer)", 100*(1-float64(t.errors[hybrid])/float64(t.errors[mixtures])))
	}
	fmt.Println()
}
