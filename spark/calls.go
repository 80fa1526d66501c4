package spark

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/gohmm/hmm"
)

// Sample returns up to 200,000 rows as CSV, to find a starting model on. They are the beginnings of
// sequences from all over the data, in order, and the same for any cluster.
func (c *Cluster) Sample(ctx context.Context) (string, error) {
	return call[string](ctx, c, "sample", struct{}{})
}

// Distinct returns the different values of a column as JSON Lines.
func (c *Cluster) Distinct(ctx context.Context, column string) (string, error) {
	return call[string](ctx, c, "distinct", map[string]string{"name": column})
}

// application is a model, and the columns to give it.
type application struct {
	Model   string   `json:"model"`
	Columns []string `json:"columns"`
	Task    string   `json:"task,omitempty"`
	Folder  string   `json:"folder,omitempty"`
}

func (a application) of(m *hmm.Model) (_ application, err error) {
	if a.Columns == nil {
		a.Columns = m.Columns()
	}
	a.Model, err = saved(m)
	return a, err
}

func saved(m *hmm.Model) (string, error) {
	var text strings.Builder
	err := m.Save(&text)
	return text.String(), err
}

// Score writes what "hmm score" prints to a new folder, with a file for each partition. If columns is nil,
// they are the model's or, if it names none, all but the sequence and the time.
func (c *Cluster) Score(ctx context.Context, m *hmm.Model, columns []string, folder string) error {
	return c.write(ctx, m, application{Task: "score", Columns: columns, Folder: folder})
}

// Decode is like Score, for "hmm decode".
func (c *Cluster) Decode(ctx context.Context, m *hmm.Model, columns []string, folder string) error {
	return c.write(ctx, m, application{Task: "decode", Columns: columns, Folder: folder})
}

func (c *Cluster) write(ctx context.Context, m *hmm.Model, a application) error {
	a, err := a.of(m)
	if err == nil {
		_, err = call[struct{}](ctx, c, "write", a)
	}
	return err
}

// Cache has the executors parse some columns once, and keep them as a model like m takes them.
// Columns is as for Score. It returns their names.
func (c *Cluster) Cache(ctx context.Context, m *hmm.Model, columns []string) ([]string, error) {
	a, err := application{Columns: columns}.of(m)
	if err != nil {
		return nil, err
	}
	return call[[]string](ctx, c, "cache", a)
}

// Expect is the [hmm.Gatherer] of the data that Cache has kept.
func (c *Cluster) Expect(ctx context.Context, m *hmm.Model) (total *hmm.Statistics, err error) {
	model, err := saved(m)
	if err != nil {
		return nil, err
	}
	parts, err := call[[][]byte](ctx, c, "expect", map[string]string{"model": model})
	if err == nil && len(parts) == 0 {
		err = errors.New("the table has no rows of data")
	}
	for i := 0; i < len(parts) && err == nil; i++ {
		var part *hmm.Statistics
		if part, err = hmm.LoadStatistics(bytes.NewReader(parts[i])); err != nil || total == nil {
			total = part
		} else {
			err = total.Add(part)
		}
	}
	return total, err
}
