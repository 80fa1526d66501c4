package table_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

// The delimiter and the decimal comma are found, and the rows of each user are brought together.
func Example() {
	const file = "user;minutes\nann;1,5\nbob;20\nann;2,5\nbob;\n"
	r, err := table.NewReader(strings.NewReader(file), "visits.csv", table.Options{Sequence: "user"})
	if err != nil {
		log.Fatal(err)
	}
	rows, err := r.ReadAll()
	if err != nil {
		log.Fatal(err)
	}
	groups := rows.Group()
	data, err := hmm.Numbers(table.Gather(groups, rows.Values), r.Width(), groups.Lengths...)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Sequences(), data.Lengths(), data.Values())
	// Output: [ann bob] [2 2] [1.5 2.5 20 NaN]
}

func ExampleWriter() {
	w := table.NewWriter(os.Stdout, table.JSONLines, 1)
	columns := append(table.Floats([]float64{0.25, 0.9}, "risk"), table.Codes("state", []int32{0, 1}, []string{"calm", "wild"}))
	if err := errors.Join(w.Write(2, columns...), w.Close()); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"risk":0.25,"state":"calm"}
	// {"risk":0.9,"state":"wild"}
}
