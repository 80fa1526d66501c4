package crf

import "github.com/gohmm/hmm/text/seg/internal/unit"

// layout says where a feature's row of weights is. First come the rows that features share by
// their hash. Then each code has a row for each place around a unit, and so has each pair. A code's
// or a pair's rows lie together, so that it costs one cache miss and not several.
type layout struct {
	Hashed uint32 // the number of shared rows
	Codes  uint32 // the size of the alphabet
}

const (
	rowsPerCode = 2*margin + 1
	rowsPerPair = 2 * margin
	hashedCount = 14
	// featureCount is how many features each unit has.
	featureCount = rowsPerCode + rowsPerPair + hashedCount

	golden = 0x9e3779b97f4a7c15
)

func (l layout) firstPair() int { return int(l.Hashed) + int(l.Codes)*rowsPerCode }

func (o opinion) matches() uint64 { return uint64(o.known&(begins|ends|passes))<<3 | uint64(o.state) }
func (o opinion) word() uint64    { return uint64(o.rarity)<<3 | uint64(o.state) }

func same(a, b unit.Code) uint64 { return (uint64(a^b) - 1) >> 63 }

// features gives the rows of the middle one of five places. Stored models depend on it.
func (l layout) features(rows *[featureCount]uint32, around *[2*margin + 1]place) {
	a, b, c, d, e := &around[0], &around[1], &around[2], &around[3], &around[4]
	byCode := func(p *place, k uint32) uint32 { return l.Hashed + uint32(p.code)*rowsPerCode + k }
	rows[0], rows[1], rows[2], rows[3], rows[4] = byCode(a, 0), byCode(b, 1), byCode(c, 2), byCode(d, 3), byCode(e, 4)
	byPair := func(p *place, k uint32) uint32 { return uint32(l.firstPair()) + p.pair*rowsPerPair + k }
	rows[5], rows[6], rows[7], rows[8] = byPair(a, 0), byPair(b, 1), byPair(c, 2), byPair(d, 3)

	hashed := func(row int, value uint64) {
		rows[row] = uint32((value<<5 | uint64(row)) * golden >> 32 * uint64(l.Hashed) >> 32)
	}
	states := func(p *place) uint64 { return uint64(p.own.state)<<3 | uint64(p.general.state) }
	tagged := func(p *place) uint64 { return uint64(p.tag)<<3 | uint64(p.general.state) }
	code := uint64(c.code) << 16
	hashed(9, uint64(a.class)<<12|uint64(b.class)<<9|uint64(c.class)<<6|uint64(d.class)<<3|uint64(e.class))
	hashed(10, same(a.code, c.code)<<4|same(b.code, c.code)<<3|same(c.code, d.code)<<2|same(b.code, d.code)<<1|same(c.code, e.code))
	hashed(11, c.own.matches())
	hashed(12, c.general.matches())
	hashed(13, c.own.word()<<8|c.general.word())
	hashed(14, b.own.word()<<16|c.own.word()<<8|d.own.word())
	hashed(15, states(b)<<12|states(c)<<6|states(d))
	hashed(16, tagged(c)<<3|uint64(c.own.state))
	hashed(17, tagged(b)<<11|tagged(c))
	hashed(18, tagged(d)<<11|tagged(c))
	hashed(19, code|states(c))
	hashed(20, code|uint64(c.own.known&(begins|ends)))
	hashed(21, code|tagged(b))
	hashed(22, code|tagged(d))
}
