package tag

import "github.com/gohmm/hmm/internal/nums"

// countTable has a row of counts for each context that was seen.
type countTable struct {
	width  int
	rows   []int32 // for each context, its row plus one
	counts []float32
}

func newCountTable(contexts, width int) *countTable {
	return &countTable{width: width, rows: make([]int32, contexts)}
}

func (t *countTable) add(context int, outcome int32) {
	if t.rows[context] == 0 {
		if len(t.counts) == cap(t.counts) {
			t.counts = append(make([]float32, 0, 2*len(t.counts)+t.width), t.counts...)
		}
		t.counts = t.counts[:len(t.counts)+t.width]
		t.rows[context] = int32(len(t.counts) / t.width)
	}
	t.row(context)[outcome]++
}

// row is nil for a context that was not seen.
func (t *countTable) row(context int) []float32 {
	if t.rows[context] == 0 {
		return nil
	}
	return t.counts[int(t.rows[context]-1)*t.width:][:t.width]
}

// blend moves the probabilities p towards some counts, by Witten-Bell smoothing: p is worth so
// many observations for each outcome that was seen.
func blend(p, counts []float32, worth float32) {
	var total, prior float32
	for _, count := range counts {
		if total += count; count > 0 {
			prior += worth
		}
	}
	if total > 0 {
		for i, count := range counts {
			p[i] = (count + prior*p[i]) / (total + prior)
		}
	}
}

// moveCounts counts tags after ever longer contexts, and states after states.
type moveCounts struct {
	afterTag, afterTags, afterState, afterTagState, afterStates, stateAfterState *countTable

	tags, states []float32
}

// countMoves learns the moves from the state of each token.
func (m *trigram) countMoves(path []int32, ends []int) {
	tags, states := m.tags+1, len(m.stateTags)
	c := moveCounts{
		newCountTable(tags, tags), newCountTable(tags*tags, tags), newCountTable(states, tags),
		newCountTable(tags*states, tags), newCountTable(states*states, tags), newCountTable(states, states),
		make([]float32, tags), make([]float32, states),
	}
	from := 0
	for _, end := range ends {
		a, b := 0, 0
		for i := from; i <= end; i++ {
			var state int32
			if i < end {
				state = path[i]
			}
			tagA, tagB, tag := int(m.stateTags[a]), int(m.stateTags[b]), int32(m.stateTags[state])
			c.tags[tag]++
			c.states[state]++
			c.afterTag.add(tagB, tag)
			c.afterTags.add(tagA*tags+tagB, tag)
			c.afterState.add(b, tag)
			c.afterTagState.add(tagA*states+b, tag)
			c.afterStates.add(a*states+b, tag)
			c.stateAfterState.add(b, state)
			a, b = b, int(state)
		}
		from = end
	}
	m.moves = make([]move, states*states)
	m.estimateContexts(&c)
	m.estimateClasses(&c)
}

// estimateContexts gives P(tag | states a, b). Pairs that were hardly seen share a row with others.
func (m *trigram) estimateContexts(c *moveCounts) {
	tags, states := m.tags+1, len(m.stateTags)
	least := float32(max(3, tags/32)) // occurrences, to be worth the memory of a row
	byTag := make([][]int, tags)
	for state, tag := range m.stateTags {
		byTag[tag] = append(byTag[tag], state)
	}
	keep := func(p []float32) move {
		for _, x := range p {
			m.contexts = append(m.contexts, smallCostOf(x))
		}
		return move(len(m.contexts)/tags-1) << 8
	}
	givenTag, givenB, p, q := make([]float32, tags), make([]float32, tags), make([]float32, tags), make([]float32, tags)
	for b, tagB := range m.stateTags {
		for i := range givenTag {
			givenTag[i] = 1 / float32(tags)
		}
		blend(givenTag, c.tags, 1)
		blend(givenTag, c.afterTag.row(int(tagB)), 1)
		copy(givenB, givenTag)
		blend(givenB, c.afterState.row(b), 3)
		alone := keep(givenB)
		for tagA, members := range byTag {
			shared := alone
			copy(p, givenB)
			if counts := c.afterTagState.row(tagA*states + b); nums.Sum(counts) >= least {
				// What the tag before adds to the tag, it is taken to add to the state as well.
				copy(q, givenTag)
				blend(q, c.afterTags.row(tagA*tags+int(tagB)), 5)
				for i := range p {
					p[i] *= q[i] / givenTag[i]
				}
				nums.Normalise(p)
				blend(p, counts, 8)
				shared = keep(p)
			}
			for _, a := range members {
				m.moves[a*states+b] = shared
				if counts := c.afterStates.row(a*states + b); nums.Sum(counts) >= least {
					copy(q, p)
					blend(q, counts, 10)
					m.moves[a*states+b] = keep(q)
				}
			}
		}
	}
}

// estimateClasses gives P(state | its tag, state a).
func (m *trigram) estimateClasses(c *moveCounts) {
	tags, states := m.tags+1, len(m.stateTags)
	afterTag := make([]float32, tags*states)
	for a, tagA := range m.stateTags {
		for state, count := range c.stateAfterState.row(a) {
			afterTag[int(tagA)*states+state] += count
		}
	}
	// The same as blend, within each tag.
	total, prior := make([]float32, tags), make([]float32, tags)
	blendByTag := func(p, counts []float32, worth float32) {
		clear(total)
		clear(prior)
		for state, count := range counts {
			if tag := m.stateTags[state]; count > 0 {
				total[tag] += count
				prior[tag] += worth
			}
		}
		for state, count := range counts {
			if tag := m.stateTags[state]; total[tag] > 0 {
				p[state] = (count + prior[tag]*p[state]) / (total[tag] + prior[tag])
			}
		}
	}
	p := make([]float32, states)
	for a, tagA := range m.stateTags {
		for state, tag := range m.stateTags {
			p[state] = max(c.states[state], 0.5) / max(c.tags[tag], 1)
		}
		blendByTag(p, afterTag[int(tagA)*states:][:states], 3)
		blendByTag(p, c.stateAfterState.row(a), 2)
		for state, x := range p {
			m.moves[a*states+state] |= move(smallCostOf(x))
		}
	}
}
