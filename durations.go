package hmm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/dirichlet"
	"github.com/gohmm/hmm/internal/nums"
	"github.com/gohmm/hmm/internal/sojourn"
	"github.com/gohmm/hmm/internal/trellis"
	"github.com/gohmm/hmm/internal/valid"
)

// With durations, a history is a state and the age of its stay: age × states + state.

// maxAgedMoves limits the longest duration times the number of transitions.
const maxAgedMoves = 1 << 22

// Durations returns the lengths of stays, as in [Params], or nil.
func (m *Model) Durations() [][]float64 { return valid.Clone(m.durations) }

func (m *Model) setDurations(durations [][]float64) error {
	if len(durations) == 0 {
		return nil
	}
	if err := valid.Count("durations", len(durations), m.States()); err != nil {
		return err
	}
	m.durations = valid.Clone(durations)
	for state, lengths := range m.durations {
		field := fmt.Sprintf("durations[%d]", state)
		if len(lengths) == 0 {
			m.durations[state] = []float64{1}
			continue
		}
		if err := errors.Join(valid.Row(field, lengths, len(lengths), valid.Probability), checkLongest(len(lengths), m)); err != nil {
			return err
		}
		if err := valid.Normalise(field, lengths); err != nil {
			return err
		}
		if m.tail(state).Leave == 0 && nums.Sum(lengths[:len(lengths)-1]) > 0 {
			return fmt.Errorf("%s ends a stay, but the state's transitions lead nowhere else", field)
		}
	}
	return nil
}

func checkLongest(longest int, m *Model) error {
	if most := maxAgedMoves / len(m.moves.targets); longest > most {
		return fmt.Errorf("durations of up to %d steps are more than the limit of %d for this chain", longest, most)
	}
	return nil
}

func (m *Model) longestDuration() (longest int) {
	for _, lengths := range m.durations {
		longest = max(longest, len(lengths))
	}
	return longest
}

// tail is the odds of a state's own row of transitions.
func (m *Model) tail(state int) (tail sojourn.Odds) {
	for k := m.moves.firsts[state]; k < m.moves.firsts[state+1]; k++ {
		if p := m.moves.probabilities[k]; int(m.moves.targets[k]) == state {
			tail.Stay = p
		} else {
			tail.Leave += p // unlike 1 minus the chance of staying, this loses no digits
		}
	}
	return tail
}

func (m *Model) hazards(state int) []sojourn.Odds {
	if m.durations == nil {
		return []sojourn.Odds{m.tail(state)}
	}
	return sojourn.Hazards(m.durations[state], m.tail(state))
}

func (m *Model) agedEdges() (edges []trellis.Edge) {
	n := m.States()
	add := func(from, to int, weight float64) {
		if weight > 0 {
			edges = append(edges, trellis.Edge{From: int32(from), To: int32(to), Weight: min(weight, 1)})
		}
	}
	for state := range n {
		hazards, leaving := m.hazards(state), m.tail(state).Leave
		for age, h := range hazards {
			add(age*n+state, min(age+1, len(hazards)-1)*n+state, h.Stay)
			for k := m.moves.firsts[state]; k < m.moves.firsts[state+1]; k++ {
				if to := int(m.moves.targets[k]); to != state {
					add(age*n+state, to, h.Leave*(m.moves.probabilities[k]/leaving))
				}
			}
		}
	}
	return edges
}

// foldAges moves what the counts of the aged edges say of durations to the statistics.
func (m *Model) foldAges(c *trellis.Counts) {
	n, sums, moves := m.States(), m.chainSums(c.Emission), make([]float64, len(m.moves.targets))
	for k, e := range m.chain.Edges() {
		from, to := int(e.From)%n, int(e.To)%n
		if from == to {
			sums[2*e.From+1] += c.Edges[k]
		} else {
			sums[2*e.From] += c.Edges[k]
		}
		if move := m.moves.find(from, to); move >= 0 {
			moves[move] += c.Edges[k]
		}
	}
	c.Edges = moves
}

// destinations gives where a state leads once its stay ends, in the places of its moves.
func (m *Model) destinations(state int) []float64 {
	row, leaving := slices.Clone(m.moves.row(m.moves.probabilities, state)), m.tail(state).Leave
	for k := range row {
		if row[k] /= leaving; int(m.moves.targets[m.moves.firsts[state]+k]) == state {
			row[k] = 0
		}
	}
	return row
}

func (t *trainer) stays(prior emit.Prior) sojourn.Estimator {
	return sojourn.Estimator{Free: t.Plain, Pseudocount: prior.Pseudocount}
}

// updateDurations estimates how long each state lasts, and where it leads.
func (t *trainer) updateDurations(m *Model, counts *trellis.Counts, prior emit.Prior) (durations [][]float64, probabilities []float64) {
	sums := m.chainSums(counts.Emission)
	for state := range m.States() {
		seen := make([]sojourn.Odds, len(m.durations[state]))
		for age := range seen {
			pair := sums[2*(age*m.States()+state):]
			seen[age] = sojourn.Odds{Leave: pair[0], Stay: pair[1]}
		}
		lengths, tail := sojourn.Lengths(t.stays(prior).Update(m.hazards(state), seen))
		if tail.Leave == 0 || lengths[len(lengths)-1] == 0 { // the row must still say where stays lead
			tail = m.tail(state)
		}
		row := m.destinations(state)
		estimate(row, m.moves.row(counts.Edges, state), prior)
		for k := range row {
			if row[k] *= tail.Leave; int(m.moves.targets[m.moves.firsts[state]+k]) == state {
				row[k] = tail.Stay
			}
		}
		durations, probabilities = append(durations, lengths), append(probabilities, row...)
	}
	return durations, probabilities
}

func (t *trainer) durationsLogPrior(m *Model, prior emit.Prior) (sum float64) {
	for state := range m.States() {
		sum += t.stays(prior).LogPrior(m.hazards(state)) + dirichlet.LogPrior(m.destinations(state), prior.Pseudocount)
	}
	return sum
}

// durationParameters is how many more there are than in the transitions alone.
func (t *trainer) durationParameters(m *Model) (count int) {
	for state := range m.durations {
		count += t.stays(t.prior).Parameters(m.hazards(state)) - t.stays(t.prior).Parameters([]sojourn.Odds{m.tail(state)})
	}
	return count
}

// geometric gives durations of up to so many steps that change nothing.
func (m *Model) geometric(longest int) (durations [][]float64, err error) {
	if err := checkLongest(longest, m); err != nil {
		return nil, err
	}
	for state := range m.States() {
		lengths, _ := sojourn.Lengths(slices.Repeat([]sojourn.Odds{m.tail(state)}, longest))
		durations = append(durations, lengths)
	}
	return durations, nil
}
