package ts_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/gohmm/hmm/classify/ts"
)

func Example() {
	cases, err := ts.Read(strings.NewReader(`@problemName Gestures
@classLabel true wave tap
@data
1,2,3:4,5,6:wave
7,8:9,?:tap
`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(cases.Labels, cases.Data.Lengths(), cases.Data.Values())
	// Output: [wave tap] [3 2] [1 4 2 5 3 6 7 9 8 NaN]
}
