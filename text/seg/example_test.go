package seg_test

import (
	"fmt"
	"log"

	"github.com/gohmm/hmm/text/seg"
)

func ExampleCut() {
	fmt.Println(seg.Cut("我爱自然语言处理"))
	// Output: [我 爱 自然语言 处理]
}

func ExampleSegmenter() {
	s := seg.New(seg.Default(), seg.Options{Tags: true, IgnoreCase: true})
	if err := s.Add(seg.Entry{Word: "Go语言", Tag: "nz"}); err != nil {
		log.Fatal(err)
	}
	for _, t := range s.Tokens("我用GO语言") {
		fmt.Println(t.Text, t.Tag, t.Start, t.End)
	}
	// Output:
	// 我 r 0 3
	// 用 p 3 6
	// GO语言 nz 6 14
}
