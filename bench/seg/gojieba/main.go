//go:build gojieba

package main

import (
	"fmt"
	"log"
	"os"
	"strings"
	"syscall"

	"github.com/yanyiwu/gojieba"
)

func main() {
	text, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	lines, jieba, best := strings.Split(string(text), "\n"), gojieba.NewJieba(), 0.0
	for range 5 {
		began := cpuSeconds()
		for _, line := range lines {
			jieba.Cut(line, true)
		}
		best = max(best, float64(len(text))/1e6/(cpuSeconds()-began))
	}
	fmt.Printf("gojieba Cut\t%.1f MB/s\n", best)
}

func cpuSeconds() float64 {
	var used syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &used); err != nil {
		log.Fatal(err)
	}
	return float64(used.Utime.Nano()+used.Stime.Nano()) / 1e9
}
