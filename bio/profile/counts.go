package profile

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gohmm/hmm/bio/internal/seqio"
)

// The codes of an alignment that are not residues. What lies beyond a fragment's ends is missing, not deleted.
const (
	gap     = noCode - 1
	missing = noCode - 2
)

// msa is an alignment on its way to a profile.
type msa struct {
	alphabet        Alphabet
	rows            [][]byte // of codes
	reference, mask []byte
	weights         []float64 // of the rows; their mean is 1
	columns         []int     // of the match states
}

func newMSA(a *Alignment, alphabet Alphabet) (*msa, error) {
	m := &msa{alphabet: alphabet, reference: seqio.Find(a.Columns, "RF"), mask: seqio.Find(a.Columns, "MM")}
	table := *alphabet.codes()
	table['-'], table['.'], table['_'], table['~'] = gap, gap, gap, missing
	for _, row := range a.Rows {
		if len(row.Text) != a.Width() {
			return nil, fmt.Errorf("sequence %s has %d columns, not %d", row.Name, len(row.Text), a.Width())
		}
		codes := make([]byte, len(row.Text))
		for c, letter := range row.Text {
			if codes[c] = table[letter]; codes[c] == noCode {
				return nil, fmt.Errorf("sequence %s has %q in column %d, which is not in the %s alphabet", row.Name, letter, c+1, alphabet)
			}
		}
		m.rows = append(m.rows, codes)
	}
	if a.Width() == 0 {
		return nil, errors.New("it is empty")
	}
	return m, nil
}

// residueSpan gives the columns from a row's first residue up to its last, and the number of residues.
func residueSpan(row []byte) (from, to, residues int) {
	for c, code := range row {
		if code < missing {
			if residues++; residues == 1 {
				from = c
			}
			to = c + 1
		}
	}
	return from, to, residues
}

// chooseColumns weighs the sequences, marks the fragments, and picks the match columns.
func (m *msa) chooseColumns(o BuildOptions) error {
	if o.Hand {
		if m.columns = m.referenceColumns(); m.columns == nil {
			return errors.New("it has no #=GC RF line that marks match columns")
		}
	}
	m.weigh()
	for _, row := range m.rows {
		if from, to, residues := residueSpan(row); 2*residues <= len(row) {
			for c := range row {
				if c < from || c >= to {
					row[c] = missing
				}
			}
		}
	}
	if o.SymbolFraction == nil {
		o.SymbolFraction = new(0.5)
	}
	if !o.Hand {
		m.columns = m.filledColumns(m.weights, false, func(filled, all float64) bool { return filled > 0 && filled >= (*o.SymbolFraction-1e-9)*all })
	}
	if len(m.columns) == 0 || len(m.columns) > maxLen {
		return fmt.Errorf("%d columns are full enough for a match state; a profile needs 1 to %d", len(m.columns), maxLen)
	}
	return nil
}

func (m *msa) referenceColumns() (columns []int) {
	for c, mark := range m.reference[:min(len(m.reference), len(m.rows[0]))] {
		if !seqio.IsGap(mark) {
			columns = append(columns, c)
		}
	}
	return columns
}

// filledColumns picks columns by the weight of their residues, and that of their residues and gaps.
// It can pass over the ends of each row that spans less than half the alignment.
func (m *msa) filledColumns(weights []float64, spareFragments bool, enough func(filled, all float64) bool) (columns []int) {
	width := len(m.rows[0])
	filled, all := make([]float64, width), make([]float64, width)
	for i, row := range m.rows {
		from, to, _ := residueSpan(row)
		if !spareFragments || 2*(to-from) >= width {
			from, to = 0, width
		}
		for c := from; c < to; c++ {
			if row[c] < missing {
				filled[c] += weights[i]
			}
			if row[c] != missing {
				all[c] += weights[i]
			}
		}
	}
	for c := range width {
		if enough(filled[c], all[c]) {
			columns = append(columns, c)
		}
	}
	return columns
}

// weigh shares each well-filled column equally among its kinds of residue, and each kind's part among
// its sequences (Henikoff and Henikoff 1994). So a cluster of near copies counts little more than one.
func (m *msa) weigh() {
	size, even := m.alphabet.Size(), slices.Repeat([]float64{1}, len(m.rows))
	columns := m.columns
	if columns == nil {
		columns = m.filledColumns(even, true, func(filled, all float64) bool { return 2*filled > all })
	}
	if columns == nil {
		columns = m.filledColumns(even, true, func(float64, float64) bool { return true })
	}
	counts, kinds := make([]float64, len(columns)*size), make([]float64, len(columns))
	eachResidue := func(row []byte, visit func(j, at int)) {
		for j, c := range columns {
			if int(row[c]) < size {
				visit(j, j*size+int(row[c]))
			}
		}
	}
	for _, row := range m.rows {
		eachResidue(row, func(j, at int) {
			if counts[at]++; counts[at] == 1 {
				kinds[j]++
			}
		})
	}
	m.weights = make([]float64, len(m.rows))
	for i, row := range m.rows {
		sum, residues := 0.0, 0.0
		eachResidue(row, func(j, at int) { sum, residues = sum+1/(kinds[j]*counts[at]), residues+1 })
		m.weights[i] = sum / max(1, residues)
	}
	if slices.Max(m.weights) == 0 {
		m.weights = even
	}
	floats.Scale(float64(len(m.rows)), normalise(m.weights))
}

// visit is a step of a sequence's path through the model.
type visit struct {
	state int // MM, MI or MD: the transition that leads from a match state to this kind
	node  int
	code  byte
}

// path reads a row as states. Plan 7 has no step between an insertion and a deletion, so such a pair becomes a match.
func (m *msa) path(row []byte, path []visit) []visit {
	path = append(path[:0], visit{MM, 0, gap})
	k := 0
	for c, code := range row {
		v := visit{MI, k, code}
		if k < len(m.columns) && m.columns[k] == c {
			k++
			if v.state, v.node = MM, k; code == gap {
				v.state = MD
			}
		}
		switch last := &path[len(path)-1]; {
		case code == missing:
			if last.code != missing {
				path = append(path, visit{MM, k, missing})
			}
		case code == gap && v.state == MI:
		case last.state == MD && v.state == MI:
			last.state, last.code = MM, code
		case last.state == MI && v.state == MD:
			last.state, last.node = MM, k
		default:
			path = append(path, v)
		}
	}
	return append(path, visit{MM, k + 1, gap})
}

// count sums the weights of the sequences that use each emission and transition.
func (m *msa) count() []Node {
	size, meanings := m.alphabet.Size(), m.alphabet.meanings()
	counts := make([]Node, len(m.columns)+1)
	for k := range counts {
		counts[k].Match, counts[k].Insert = make([]float64, size), make([]float64, size)
	}
	var whole []visit
	for i, row := range m.rows {
		whole = m.path(row, whole)
		path := observed(whole)
		for j := 1; j < len(path); j++ {
			v, next := path[j-1], path[j]
			if v.code == missing {
				continue
			}
			node := &counts[v.node]
			if next.code != missing {
				node.Transitions[transition[v.state][next.state]] += m.weights[i]
			}
			emissions := node.Insert
			if v.state == MM {
				emissions = node.Match
			}
			if v.code == gap || v.state == MM && m.masked(v.node) {
				continue
			}
			for _, x := range meanings[v.code] {
				emissions[x] += m.weights[i] / float64(len(meanings[v.code]))
			}
		}
	}
	return counts
}

// transition names the step between two kinds of state.
var transition = [3][3]int{MM: {MM, MI, MD}, MI: {MM: IM, MI: II}, MD: {MM: DM, MD: DD}}

func (m *msa) masked(k int) bool {
	return m.columns[k-1] < len(m.mask) && m.mask[m.columns[k-1]] == 'm'
}

// observed cuts a fragment's path to the part from its first match to its last.
func observed(path []visit) []visit {
	isMatch := func(v visit) bool { return v.state == MM && v.code < missing }
	if first := slices.IndexFunc(path, isMatch); first < 0 {
		return path
	} else if path[1].code == missing {
		path = path[first:]
	}
	if path[len(path)-2].code == missing {
		for !isMatch(path[len(path)-1]) {
			path = path[:len(path)-1]
		}
	}
	return path
}
