package hmm

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"

	"github.com/gohmm/hmm/internal/pack"
	"github.com/gohmm/hmm/internal/trellis"
)

// Statistics is all that one EM update needs to know of some shards of the data. They add up, so
// the shards can be on any number of machines.
type Statistics struct {
	Shards          []string // their names, in order
	Rows, Sequences int64
	LogLik          float64 // under the model that they were gathered with

	model  [sha256.Size]byte
	counts *trellis.Counts
	// Per column, for the prior.
	means, seen, floors []float64
}

// fingerprint is the same for a model wherever it is loaded.
func (m *Model) fingerprint() (sum [sha256.Size]byte, err error) {
	hash := sha256.New()
	err = m.Save(hash)
	return [sha256.Size]byte(hash.Sum(nil)), err
}

// Expect is the first half of an EM update. It takes whole sequences, and a name that no other
// shard of the data has.
func (m *Model) Expect(ctx context.Context, d *Data, shard string, options ...Option) (*Statistics, error) {
	d, err := m.prepare(d)
	if err != nil {
		return nil, err
	}
	s := &Statistics{Shards: []string{shard}, Rows: int64(d.Rows()), Sequences: int64(d.Sequences())}
	if s.model, err = m.fingerprint(); err != nil {
		return nil, err
	}
	if s.counts, s.LogLik, err = new(trainer).expect(ctx, m, corpus{Data: d}, workers(options)); err != nil {
		return nil, err
	}
	s.means, s.seen = d.columnMeans()
	s.floors = d.varianceFloors(s.seen)
	return s, nil
}

// ErrStale is the cause of an error about statistics that another model gathered.
var ErrStale = errors.New("these statistics were gathered with another model")

// Check tells whether the statistics belong to a model.
func (s *Statistics) Check(m *Model) error {
	fingerprint, err := m.fingerprint()
	if err == nil && fingerprint != s.model {
		err = ErrStale
	}
	if err == nil && (s.shape() != [4]int{m.States(), len(m.moves.targets), m.size.Statistics, m.size.Columns}) {
		err = errors.New("these statistics do not have the size that their model needs")
	}
	return err
}

func (s *Statistics) shape() [4]int {
	return [4]int{len(s.counts.Start), len(s.counts.Edges), len(s.counts.Emission), len(s.means)}
}

// Matches tells whether two sets of statistics belong to one model. It is far quicker than Check.
func (s *Statistics) Matches(other *Statistics) bool {
	return other != nil && s.model == other.model && s.shape() == other.shape()
}

// Add merges other into s. The last digits depend on the order.
func (s *Statistics) Add(other *Statistics) error {
	if !s.Matches(other) {
		return ErrStale
	}
	for _, shard := range other.Shards {
		if _, found := slices.BinarySearch(s.Shards, shard); found {
			return fmt.Errorf("shard %q is there twice", shard)
		}
	}
	s.Shards = append(s.Shards, other.Shards...)
	slices.Sort(s.Shards)
	s.Rows, s.Sequences, s.LogLik = s.Rows+other.Rows, s.Sequences+other.Sequences, s.LogLik+other.LogLik
	s.counts.Add(other.counts)
	for c, seen := range other.seen {
		if s.seen[c] == 0 || seen > 0 && other.floors[c] < s.floors[c] {
			s.floors[c] = other.floors[c]
		}
		s.seen[c] += seen
		s.means[c] += (other.means[c] - s.means[c]) * seen / max(s.seen[c], 1)
	}
	return nil
}

var statisticsFormat = pack.Format{Kind: "mstep", Version: 1}

type section struct {
	name   string
	values *[]float64
}

func (s *Statistics) numbers() []section {
	return []section{
		{"start", &s.counts.Start}, {"moves", &s.counts.Edges}, {"emission", &s.counts.Emission},
		{"means", &s.means}, {"seen", &s.seen}, {"floors", &s.floors},
	}
}

// Save writes the statistics, with a version and a checksum.
func (s *Statistics) Save(w io.Writer) error {
	file := statisticsFormat.NewWriter()
	pack.Put(file, "model", s.model[:])
	file.PutStrings("shards", s.Shards)
	pack.Put(file, "sizes", []int64{s.Rows, s.Sequences})
	pack.Put(file, "loglik", []float64{s.LogLik})
	for _, section := range s.numbers() {
		pack.Put(file, section.name, *section.values)
	}
	_, err := file.WriteTo(w)
	return err
}

// LoadStatistics reads what Save wrote.
func LoadStatistics(r io.Reader) (*Statistics, error) {
	file, err := statisticsFormat.Read(r)
	if err != nil {
		return nil, asStatistics(err)
	}
	s := &Statistics{Shards: slices.Clone(file.Strings("shards")), counts: new(trellis.Counts)}
	model, sizes, logLik := pack.Get[byte](file, "model"), pack.Get[int64](file, "sizes"), pack.Get[float64](file, "loglik")
	sound := len(model) == len(s.model) && len(sizes) == 2 && len(logLik) == 1 && len(s.Shards) > 0 && slices.IsSorted(s.Shards)
	for _, section := range s.numbers() {
		*section.values = slices.Clone(pack.Get[float64](file, section.name))
		sound = sound && !slices.ContainsFunc(*section.values, math.IsNaN)
	}
	for _, counts := range [][]float64{s.counts.Start, s.counts.Edges, s.seen} {
		sound = sound && !slices.ContainsFunc(counts, func(count float64) bool { return count < 0 || count > math.MaxInt64 })
	}
	if err := file.Err(); err != nil {
		return nil, asStatistics(err)
	}
	if !sound || len(s.seen) != len(s.means) || len(s.floors) != len(s.means) {
		return nil, asStatistics(pack.Damaged("its sections do not fit together"))
	}
	s.model, s.Rows, s.Sequences, s.LogLik = [sha256.Size]byte(model), sizes[0], sizes[1], logLik[0]
	return s, nil
}

// asStatistics rewords an error of the container, which otherwise holds models.
func asStatistics(err error) error {
	if e, ok := errors.AsType[*pack.DamageError](err); ok {
		return errors.New("the file of statistics is damaged: " + e.What)
	}
	if e, ok := errors.AsType[*pack.VersionError](err); ok {
		return fmt.Errorf("the statistics have format %d, and this program reads format %d; gather them with the same program", e.Found, e.Read)
	}
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return err
	}
	return errors.New(`the file holds no statistics from "hmm estep"`)
}
