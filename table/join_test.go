package table_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gohmm/hmm/table"
)

func TestClockJoinsDateAndTimeOfDay(t *testing.T) {
	const text = "date,time,x\n1970-01-02,23:59:30,0.5\n1970-01-03,00:01,0.2\n1970-01-03,1:00 PM,0.7\n"
	for _, column := range []string{"", "date", "time"} {
		r, err := table.NewReader(strings.NewReader(text), "log.csv", table.Options{Time: column, Clock: true})
		if err != nil {
			t.Fatal(err)
		}
		rows, err := r.ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		if want := []float64{172770, 172860, 219600}; !slices.Equal(rows.Clock, want) {
			t.Errorf("time %q: got %v, want %v", column, rows.Clock, want)
		}
	}
}
