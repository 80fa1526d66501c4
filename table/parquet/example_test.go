package parquet_test

import (
	"bytes"
	"fmt"
	"log"
	"os"

	"github.com/gohmm/hmm/table"
	"github.com/gohmm/hmm/table/parquet"
)

func Example() {
	file, err := os.ReadFile("testdata/arrow.parquet")
	if err != nil {
		log.Fatal(err)
	}
	r, err := table.NewReader(bytes.NewReader(file), "arrow.parquet", table.Options{
		Formats: []table.Format{parquet.Format}, Columns: []string{"nested.x"},
	})
	if err != nil {
		log.Fatal(err)
	}
	rows, err := r.ReadAll()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rows.Values)
	// Output: [1.5 NaN -3]
}
