package anomaly

import "math"

// A Window is the rows, counted from 0, in which an alarm is wanted. Both ends are in it.
type Window struct{ First, Last int }

// An Evaluation compares alarms with windows, by the standard profile of the Numenta Anomaly
// Benchmark (Lavin and Ahmad, 2015).
type Evaluation struct {
	Rows, Windows, Detected, FalseAlarms int
	// Points has up to 1 for each window with an alarm, the more the earlier; -1 for each without;
	// and down to -0.11 for each alarm outside, the less the closer it follows a window.
	Points float64
}

// Add merges other into e.
func (e *Evaluation) Add(other Evaluation) {
	e.Rows += other.Rows
	e.Windows += other.Windows
	e.Detected += other.Detected
	e.FalseAlarms += other.FalseAlarms
	e.Points += other.Points
}

// Score is 0 for no alarms, and 100 for one at the start of each window. Without windows it is NaN.
func (e Evaluation) Score() float64 {
	if e.Windows == 0 {
		return math.NaN()
	}
	return 50 * (e.Points/float64(e.Windows) + 1)
}

// Evaluate scores the rows of a series that raised alarms. They and the windows must be in order,
// and the windows must not overlap. The first 15% of the rows, or 750 at most, are not scored.
func Evaluate(rows int, alarms []int, windows []Window) Evaluation {
	const falseAlarmCost = 0.11
	probation := min(rows*15/100, 750)
	e := Evaluation{Rows: rows}
	for _, w := range windows {
		if w.Last >= probation {
			e.Windows++
			e.Points--
		}
	}
	latest, detected := -1, -1 // the last window to have begun, and to have had an alarm
	for _, row := range alarms {
		for latest+1 < len(windows) && windows[latest+1].First <= row {
			latest++
		}
		if row < probation {
			continue
		}
		if latest < 0 {
			e.FalseAlarms++
			e.Points -= falseAlarmCost
			continue
		}
		w := windows[latest]
		if width := float64(w.Last - w.First + 1); row > w.Last {
			e.FalseAlarms++
			e.Points += falseAlarmCost * sigmoid(float64(row-w.Last)/(width-1))
		} else if detected != latest {
			detected = latest
			e.Detected++
			e.Points += 1 + sigmoid(-float64(w.Last-row+1)/width)/sigmoid(-1)
		}
	}
	return e
}

func sigmoid(position float64) float64 {
	if position > 3 {
		return -1
	}
	return 2/(1+math.Exp(5*position)) - 1
}
