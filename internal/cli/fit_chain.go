package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
)

// chainFlags are the flags of fit that constrain the chain. They stay text until the states have names.
type chainFlags struct {
	topology, start, end string
	limits, ties         []string
}

func addChainFlags(cmd *cobra.Command) *chainFlags {
	c, flags := new(chainFlags), cmd.Flags()
	flags.StringVar(&c.topology, "topology", "", "allow only staying and these `MOVES`: left-to-right, ring, or a list such as 0:1,1:2,1:0")
	flags.StringVar(&c.start, "start", "", "the `STATES` in which a sequence may begin; or stationary, for the chain's long-run distribution")
	flags.StringVar(&c.end, "end", "", "the `STATES` in which a sequence may end")
	flags.StringSliceVar(&c.limits, "limit", nil, "keep a transition at or below a probability, as `MOVE=P` such as 0:1=0.05; or a list of these")
	flags.StringArrayVar(&c.ties, "tie-transitions", nil, "make `MOVES` such as 0:1,1:0 equally likely; or stay, for every state's chance of staying; repeat it for more groups")
	complete(cmd, "topology", []string{"left-to-right", "ring"})
	complete(cmd, "start", []string{"stationary"})
	complete(cmd, "end", []string{"last"})
	complete(cmd, "tie-transitions", []string{"stay"})
	return c
}

// constraints reads the flags for a model of at least so many states, of which the first have names.
func (c *chainFlags) constraints(names []string, states int) (out hmm.Constraints, err error) {
	p := stateParser{names: names, states: states}
	switch c.topology {
	case "":
	case "left-to-right":
		out.Topology = hmm.LeftToRight
	case "ring":
		out.Topology = hmm.Ring
	default:
		out.Topology = hmm.Only(p.moves("--topology", c.topology)...)
	}
	if out.Stationary = c.start == "stationary"; !out.Stationary {
		out.First = p.list("--start", c.start)
	}
	out.Last, out.Limits = p.list("--end", c.end), p.limits(c.limits)
	for _, tie := range c.ties {
		if tie == "stay" {
			out.SameStay = true
		} else {
			out.Ties = append(out.Ties, p.moves("--tie-transitions", tie))
		}
	}
	return out, p.err
}

// stateParser reads states and moves in flags, and keeps the first mistake.
type stateParser struct {
	names  []string
	states int
	err    error
}

func (p *stateParser) fail(flag, text, want string) {
	p.err = cmp.Or(p.err, error(wrongCall(fmt.Sprintf("%s has %q, which is not %s", flag, text, want))))
}

func (p *stateParser) find(text string) (state int, found bool) {
	text = strings.TrimSpace(text)
	if state = slices.Index(p.names, text); state >= 0 || text == "last" {
		return state, true // -1 is the last of any number of states
	}
	state, err := strconv.Atoi(text)
	return state, err == nil && state >= 0 && state < p.states
}

func (p *stateParser) choices() string {
	if p.names != nil {
		return strings.Join(printable(p.names), ", ") + " or last"
	}
	return fmt.Sprintf("0 to %d, or last", p.states-1)
}

func (p *stateParser) list(flag, list string) (states []int) {
	for text := range strings.SplitSeq(list, ",") {
		if state, found := p.find(text); found {
			states = append(states, state)
		} else if list != "" {
			p.fail(flag, text, "a state: "+p.choices())
		}
	}
	return states
}

// move tries each colon, since a name may hold one too.
func (p *stateParser) move(flag, text string) hmm.Move {
	for i, letter := range text {
		if from, found := p.find(text[:i]); found && letter == ':' {
			if to, found := p.find(text[i+1:]); found {
				return hmm.Move{From: from, To: to}
			}
		}
	}
	p.fail(flag, text, "a move FROM:TO between the states "+p.choices())
	return hmm.Move{}
}

func (p *stateParser) moves(flag, list string) (moves []hmm.Move) {
	for text := range strings.SplitSeq(list, ",") {
		moves = append(moves, p.move(flag, text))
	}
	return moves
}

func (p *stateParser) limits(items []string) map[hmm.Move]float64 {
	limits := map[hmm.Move]float64{}
	for _, text := range items {
		cut := strings.LastIndex(text, "=")
		if limit, err := strconv.ParseFloat(text[cut+1:], 64); err == nil && cut > 0 && limit >= 0 && limit <= 1 {
			limits[p.move("--limit", text[:cut])] = limit
		} else {
			p.fail("--limit", text, "a move and a probability, as in 0:1=0.05")
		}
	}
	return limits
}
