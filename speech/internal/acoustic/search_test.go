package acoustic

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gohmm/hmm/internal/trellis"
)

// randomGraph has loops, branches, and links that share states.
func randomGraph(rng *rand.Rand, states int) (*Graph, []Moves) {
	g, junctions := new(Graph), 1+rng.IntN(4)
	for j := range junctions {
		g.Junction(j == junctions-1 || rng.IntN(2) == 0)
	}
	for i := range junctions + rng.IntN(5) {
		l := Link{From: int32(rng.IntN(junctions)), To: int32(rng.IntN(junctions)), Cost: 2 * rng.Float64()}
		if i < junctions-1 {
			l.From, l.To = int32(i), int32(i+1)
		}
		for range 2 + rng.IntN(5) {
			l.States = append(l.States, int32(1+rng.IntN(states-1)))
		}
		g.Links = append(g.Links, l)
	}
	moves := []Moves{newMoves(0.9)}
	for range states - 1 {
		moves = append(moves, newMoves(0.1+0.8*rng.Float64()))
	}
	return g, moves
}

func TestSearchFindsThePathThatTheTrellisFinds(t *testing.T) {
	const states = 12
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 40 {
		frames := 20 + rng.IntN(50)
		if trial%20 == 0 {
			frames = leastSteps / 2 // so that steps are freed on the way
		}
		g, moves := randomGraph(rng, states)
		chain, nodes := g.chain(moves)
		search, pruned, endless := NewSearch(g, moves), NewSearch(g, moves), NewSearch(g, moves)
		endless.Endless = true
		endless.Start(math.Inf(1))
		search.Start(5)
		search.Step(make([]float64, states)) // to be forgotten
		search.Start(math.Inf(1))
		pruned.Start(8)
		records, keys, scores := slices.Repeat([]float64{1}, len(nodes)), make([]int32, frames), make([]float64, states)
		for frame := range keys {
			for i := range scores {
				scores[i] = -6 * rng.Float64()
			}
			for _, state := range nodes {
				records = append(records, math.Exp(scores[state]))
			}
			keys[frame] = int32(frame)
			search.Step(scores)
			pruned.Step(scores)
			endless.Step(scores)
		}

		want := make([]int32, frames)
		source := &trellis.Lookup{Table: trellis.NewTable(len(nodes), records), Keys: keys}
		wantScore, err := trellis.Job{Chain: chain, Source: source, Ends: []int{frames}}.Decode(t.Context(), want)
		if err != nil {
			t.Fatal(err)
		}
		for i, node := range want {
			want[i] = nodes[node]
		}
		path, score := search.Best()
		var got []int32
		for _, v := range path {
			got = append(got, slices.Repeat(g.Links[v.Link].States[v.Position:][:1], v.End-v.Start)...)
		}
		if !(math.Abs(score-wantScore[0]) < 1e-7) || !slices.Equal(got, want) {
			t.Fatalf("trial %d: the score is %v, want %v; the same states: %v", trial, score, wantScore[0], slices.Equal(got, want))
		}
		if none, same := endless.Best(); none != nil || same != score {
			t.Fatalf("trial %d: without paths the score is %v, not %v", trial, same, score)
		}
		if _, less := pruned.Best(); less > score || len(search.steps) > 2*(len(path)+leastSteps) {
			t.Fatalf("trial %d: pruning gives %v against %v; %d steps are kept", trial, less, score, len(search.steps))
		}
	}
}
