package profile_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/gohmm/hmm/bio/profile"
)

func Example() {
	family := &profile.Alignment{Rows: []profile.Row{
		{Name: "one", Text: []byte("YKCPE--CGKSFSQKSNLQKHQRTH")},
		{Name: "two", Text: []byte("FQCRI--CMRNFSRSDHLTTHIRTH")},
		{Name: "three", Text: []byte("YACPVESCDRRFSRSDELTRHIRIH")},
	}}
	finger, err := profile.Build(family, profile.BuildOptions{Name: "finger"})
	if err != nil {
		log.Fatal(err)
	}
	proteins := profile.ReadSequences(strings.NewReader(`>unrelated
MSTNPKPQRKTKRNTNRRPQDVKFPGG
>two_fingers
MAEERPYKCPECGKSFSRSDNLTRHQRTHTGEKPFACDICGRKFARSDERKRHTKIHLRQKD
`), "proteins")
	err = profile.Search(context.Background(), profile.From(finger), proteins, profile.Options{}, func(r *profile.Result) error {
		for _, hit := range r.Hits {
			for _, d := range hit.Domains {
				fmt.Printf("%s %v %s\n", hit.Sequence.Name, d.Aligned, d.Text)
			}
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// two_fingers {7 29} YKCPECGKSFSRSDNLTRHQRTH
	// two_fingers {35 57} FACDICGRKFARSDERKRHTKIH
}
