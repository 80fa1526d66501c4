package table

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A role is what a column seems to be for.
type role uint8

const (
	roleNumbers role = iota
	roleText
	roleEmpty
	roleTime
	roleCounter
	roleID
	roleState
)

func (r role) String() string {
	return [...]string{"numbers", "text", "empty", "a time", "row numbers", "an id", "known states"}[r]
}

const (
	profileRows  = 1000 // rows that a column's role is judged by
	leastCounted = 4    // rows it takes to tell that a column counts them
)

// profile is what the first rows of a column hold.
type profile struct {
	role    role
	evident bool      // the role is from its name, or it holds dates
	text    bool      // most of its cells are not numbers
	dated   bool      // it holds dates
	numbers []float64 // NaN where a cell is none
}

// guessRoles judges each column by its name and its first rows.
func guessRoles(head *Block, names []string) []profile {
	profiles := make([]profile, len(names))
	for i, name := range names {
		profiles[i] = newProfile(&head.Columns[i], min(head.Rows, profileRows), name)
	}
	for _, counter := range profiles {
		if counter.role != roleCounter && counter.role != roleTime {
			continue
		}
		for i, p := range profiles {
			if p.role == roleNumbers && changesAtRestarts(p.numbers, counter.numbers) {
				profiles[i].role = roleID
			}
		}
	}
	return profiles
}

func newProfile(cells *Cells, rows int, name string) profile {
	p := profile{numbers: make([]float64, rows)}
	var numbers, words, dates int
	const datesTried = 10
	for row := range rows {
		cell := cells.at(row, nil)
		p.numbers[row] = readCount(cell)
		switch {
		case !math.IsNaN(p.numbers[row]) || isNumber(cell):
			numbers++
		case !isMissingNumber(cell):
			if words++; words <= datesTried && isDate(cell) {
				dates++
			}
		}
	}
	p.text = words > numbers
	named, isNamed := roleByName(name)
	switch {
	case p.text && 2*dates > min(words, datesTried):
		p.role, p.evident, p.dated = roleTime, true, true
	case isNamed:
		p.role, p.evident = named, true
	case numbers+words == 0:
		p.role = roleEmpty
	case p.text:
		p.role = roleText
	case countsRows(p.numbers):
		p.role = roleCounter
	case ticks(p.numbers):
		p.role = roleTime
	}
	return p
}

var camelCase = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([a-z])([A-Z])`) })

func roleByName(name string) (role, bool) {
	words := strings.FieldsFunc(strings.ToLower(camelCase().ReplaceAllString(name, "$1 $2")), func(r rune) bool {
		return !unicode.IsLetter(r) && r != '#' && !unicode.IsDigit(r)
	})
	if len(words) == 0 {
		return 0, false
	}
	switch strings.Join(words, " ") {
	case "t", "ts", "time", "time s", "time ms", "time sec", "date time", "datetime", "epoch", "year", "quarter", "month", "week", "day", "hour",
		"period", "step", "timestep", "time step", "cycle", "frame", "时间", "日期":
		return roleTime, true
	case "#", "index", "idx", "row", "rownames", "row names", "row number", "rownum", "unnamed 0", "index level 0":
		return roleCounter, true
	case "sequence", "seq", "series", "session", "subject", "user", "unit", "trial", "patient", "uuid", "userid":
		return roleID, true
	case "state", "label":
		return roleState, true
	}
	switch words[len(words)-1] {
	case "date", "timestamp":
		return roleTime, true
	case "id", "session":
		return roleID, true
	}
	return 0, false
}

// countsRows recognises 1, 2, 3 and so on, which may start again now and then.
func countsRows(x []float64) bool {
	restarts := 0
	for i := 1; i < len(x); i++ {
		if x[i] != x[i-1]+1 {
			if x[i] != x[0] {
				return false
			}
			restarts++
		}
	}
	return len(x) >= leastCounted*(restarts+1)
}

// ticks recognises a clock: numbers that rise in even steps, or rising seconds since 1970.
func ticks(x []float64) bool {
	if len(x) < 2*leastCounted || !slices.IsSorted(x) || x[0] == x[len(x)-1] || math.IsNaN(x[0]) {
		return false
	}
	step := (x[len(x)-1] - x[0]) / float64(len(x)-1)
	for i := 1; i < len(x); i++ {
		if math.Abs(x[i]-x[i-1]-step) > step/100 {
			return x[0] >= 1e8 || x[0] >= 19000101 && x[len(x)-1] <= 21001231
		}
	}
	return true
}

// changesAtRestarts reports whether x changes just where a counter starts again, as an id does.
func changesAtRestarts(x, counter []float64) bool {
	restarts := 0
	for i := 1; i < len(x); i++ {
		restart := counter[i] < counter[i-1]
		if restart != (x[i] != x[i-1]) {
			return false
		}
		if restart {
			restarts++
		}
	}
	return restarts > 0 && len(x) >= leastCounted*restarts
}
