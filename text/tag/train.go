package tag

import (
	"context"
	"errors"
	"fmt"

	"github.com/gohmm/hmm/internal/parallel"
)

// The most tags that a model can have. Each type of entity counts as up to four.
const (
	maxTags         = 1024
	maxAccurateTags = 256 // also for dialogue acts
)

var errNoSpeakers = errors.New("the model was trained with speakers, and none are given")

// Options says what to train.
type Options struct {
	// Accurate asks for a slower model that makes fewer mistakes.
	Accurate bool
	// Dialogue says that each token is a whole utterance. There is only the accurate kind of model.
	Dialogue bool
	// Seed decides every random choice. The same Seed gives the same model for any Workers.
	Seed uint64
	// Workers is the most goroutines to use. The default is one per core.
	Workers int
}

// Train learns from a tagged corpus. If every tag is O or has a prefix such as B- or I-, they are
// taken for entities.
func Train(ctx context.Context, c *Corpus, o Options) (*Model, error) {
	if err := c.check(true); err != nil {
		return nil, err
	}
	m := new(Model)
	names, tags := numbered(c.Tags)
	if m.scheme = findScheme(c, names.names); m.scheme != nil {
		names, tags = numbered(inIOBES(c))
	} else if err := findStrayTag(c, names.names); err != nil {
		return nil, err
	}
	m.tags = names.names
	switch n := len(m.tags); {
	case n == 1:
		return nil, fmt.Errorf("every token has the tag %q, so there is nothing to learn; is it the right column?", c.Tags[0])
	case n > maxTags:
		return nil, fmt.Errorf("there are %d different tags, such as %q, and the limit is %d; is it the right column?", n, m.tags[n-1], maxTags)
	case n > maxAccurateTags && (o.Accurate || o.Dialogue):
		return nil, fmt.Errorf("there are %d different tags, and the limit for accurate and dialogue models is %d", n, maxAccurateTags)
	}

	var err error
	if o.Dialogue {
		err = m.learnActs(ctx, c, tags, o)
	} else {
		err = m.learnWords(ctx, c, tags, o)
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Model) learnWords(ctx context.Context, c *Corpus, tags []int32, o Options) error {
	material := m.newMaterial(c, tags)
	if !o.Accurate {
		m.trigram = trainTrigram(material)
		return ctx.Err()
	}
	var heldOut clues
	jobs := []func(){
		func() { heldOut = heldOutClues(material, c.Tokens, max(parallel.Workers(o.Workers)-1, 1)) },
		func() { m.trigram = trainTrigram(material) },
	}
	parallel.For(len(jobs), parallel.Workers(o.Workers), func(_, job int) { jobs[job]() })
	m.kind = Accurate
	m.shapeLinear()
	what := lesson{evidence: wordEvidence{heldOut, m.Entities()}, tags: tags, ends: c.Ends, passes: 6, margin: 24, dropout: material.dropout, outside: material.outside}
	return m.linear.learn(ctx, what, o.Seed)
}

func (m *Model) learnActs(ctx context.Context, c *Corpus, tags []int32, o Options) error {
	m.kind, m.speakers = Acts, c.Speakers != nil
	m.shapeLinear()
	return m.linear.learn(ctx, lesson{evidence: newTurns(c, m.speakers), tags: tags, ends: c.Ends, passes: 20, margin: 120, dropout: 0.25, outside: -1}, o.Seed)
}

// shapeLinear makes the linear model that the rest of m calls for, with no weights.
func (m *Model) shapeLinear() {
	m.linear = &linear{tags: len(m.tags), situations: 1}
	if m.kind == Acts && m.speakers {
		m.linear.situations = 2 // the same speaker again, or another
	}
	if m.kind == Accurate && m.Entities() {
		m.linear.types = entityTypes(m.tags)
	}
}

// entityTypes numbers the types of the tags, from after the last tag.
func entityTypes(tags []string) []int32 {
	var kinds numbering
	types := make([]int32, len(tags))
	for i, tag := range tags {
		_, kind := parseTag(tag)
		types[i] = int32(len(tags)) + kinds.number(kind)
	}
	return types
}
