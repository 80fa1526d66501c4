package acoustic

import (
	"context"

	"github.com/gohmm/hmm/emit"
	"github.com/gohmm/hmm/internal/kernel"
	"github.com/gohmm/hmm/internal/trellis"
)

// align sets the states of some sequences of features to those on the best path through a
// graph, and returns each path's log-probability.
func align(ctx context.Context, g *Graph, mixtures []emit.Emission, moves []Moves, features []float64, ends []int, states []int32) ([]float64, error) {
	chain, nodes := g.chain(moves)
	source := trellis.Compute(&nodeScores{mixtures: mixtures, nodes: nodes, features: features})
	scores, err := trellis.Job{Chain: chain, Source: source, Ends: ends}.Decode(ctx, states)
	if err != nil {
		return nil, err
	}
	for t, node := range states {
		states[t] = nodes[node]
	}
	return scores, nil
}

// nodeScores gives the trellis the scores of the states that one graph uses, and no others.
type nodeScores struct {
	mixtures []emit.Emission
	nodes    []int32
	features []float64
	*workspace
}

func (n nodeScores) NewScorer() trellis.Scorer {
	n.workspace = workspaces.Get().(*workspace)
	return &n
}

func (n *nodeScores) Score(dst kernel.Matrix, w *trellis.Window) {
	n.load(n.features, w.Rows())
	scoredAt := make(map[int32]int, len(n.nodes))
	for node, state := range n.nodes {
		if earlier, ok := scoredAt[state]; ok {
			copy(dst.Row(node), dst.Row(earlier))
		} else {
			scoredAt[state] = node
			n.mixtures[state].LogDensities(row(dst, node), &n.batch)
		}
	}
}

// Learn is never called: mixtures are fitted to the alignment afterwards.
func (*nodeScores) Learn([]float64, *trellis.Window, kernel.Matrix) {}

func (n *nodeScores) Close() { workspaces.Put(n.workspace) }
