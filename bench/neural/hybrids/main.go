// Command hybrids counts the errors of Gaussian mixtures, of a network alone, and of the two parts
// joined, on people whom training never saw.
//
//	go run ./bench/neural/hybrids hapt ../shared/data/signal/hapt
//	go run ./bench/neural/hybrids fsdd ../shared/data/signal/fsdd
//
// Any further arguments are the people to test on, in place of the usual ones.
package main

import (
	"archive/tar"
	"compress/gzip"
	"fmt"
	"io"
	"log"
	"os"
	"path"
	"time"
)

func main() {
	corpora := map[string]func(folder string, tested []string){"hapt": hapt, "fsdd": fsdd}
	if len(os.Args) < 3 || corpora[os.Args[1]] == nil {
		log.Fatal("the call is: hybrids hapt|fsdd FOLDER [PERSON...]")
	}
	corpora[os.Args[1]](os.Args[2], os.Args[3:])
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

// tally is the cases, and the errors of the mixtures, the network alone and the hybrid.
type tally struct {
	cases    int
	errors   [3]int
	training time.Duration
}

func (t *tally) count(right ...bool) {
	t.cases++
	for i, ok := range right {
		if !ok {
			t.errors[i]++
		}
	}
}

func (t tally) print(title string) {
	share := func(i int) float64 { return 100 * float64(t.errors[i]) / float64(t.cases) }
	fmt.Printf("%s: errors in %d: mixtures %.2f%%, network alone %.2f%%, hybrid %.2f%% (%.0f%% fewer); the network trains in %.0f s\n",
		title, t.cases, share(0), share(1), share(2), 100*(1-share(2)/share(0)), t.training.Seconds())
}
