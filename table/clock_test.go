package table_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gohmm/hmm/table"
)

func TestClock(t *testing.T) {
	const march4 = 1709510400 // 2024, by date -u -d 2024-03-04 +%s
	for _, times := range [][2]string{
		{"2024-03-04 23:00", "2024-03-05 01:00"}, {"03/04/2024 23:00", "03/05/2024 01:00"},
		{"04/03/2024 23:00", "05/03/2024 01:00"}, {"2024-03-05T00:00+01:00", "2024-03-05T01:00Z"}, {"1709593200", "1709600400"},
	} {
		text := "time,x\n" + times[0] + ",1.5\n" + times[1] + ",0.5\n"
		r, err := table.NewReader(strings.NewReader(text), "test", table.Options{Clock: true})
		if err != nil {
			t.Fatal(err)
		}
		rows, err := r.ReadAll()
		if err != nil || !slices.Equal(rows.Clock, []float64{march4 + 23*3600, march4 + 25*3600}) || r.HasDates() != strings.Contains(text, ":") {
			t.Errorf("%v: got %v, %v", times, rows.Clock, err)
		}
	}
	if table.ParseTime("2024-03-04 00:00:00.000000") != march4 || table.ParseTime("12.5") != 12.5 || !math.IsNaN(table.ParseTime("03/04/2024")) {
		t.Error("ParseTime misreads a time")
	}
}
