package report

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/internal/parallel"
	"github.com/gohmm/hmm/report/chart"
)

//go:embed assets
var assets embed.FS

const (
	pageSize    = 4_700_000 // the bytes that a page may grow to
	mostColumns = 24        // on a page
	mostCells   = 1 << 29   // rows × states, of which a page needs a table
	cardWidth   = 340       // fits a phone
)

// A Page is a report on a model and some data.
type Page struct {
	Title    string
	Model    *hmm.Model
	Training *hmm.Training // optional
	Data     *hmm.Data
	Timeline Timeline
	Workers  int    // 0 means one
	Seed     uint64 // of the path that is drawn for the checks
}

// A study is a page, with what its sections share.
type study struct {
	Page
	colouring
	columns []Column // as modelled
	shades  []uint8  // of each row, on the best path
	// drawn is a path from the posterior. If the model is right, each state's values and stays on it
	// have the model's distributions. On the best path they do not: it shuns overlaps and short stays.
	drawn     []int32
	residuals []float64 // nil if the family has none
	beliefs   beliefs
}

// view is what assets/page.html shows.
type view struct {
	Title, Summary string
	Notes          []string
	Keys           []chart.Key
	Graph          template.HTML
	States         table
	Sentences      []string
	Distributions  []group
	Stays          []card
	Residuals      []group
	Training       *trainingView
}

// A group is the cards about one column.
type group struct {
	Name, Note string
	Cards      []card
}

type card struct {
	Picture template.HTML
	Caption string
}

type table struct {
	Head []string
	Rows [][]string
}

// Write makes the page. An error about the data is a [hmm.DataError].
func (p Page) Write(w io.Writer) error {
	if p.Data.Rows() > mostCells/p.Model.States() {
		return fmt.Errorf("a report on %d states takes up to %d rows, not %d", p.Model.States(), mostCells/p.Model.States(), p.Data.Rows())
	}
	p.Title, p.Timeline, p.Workers = cmp.Or(p.Title, "Hidden states"), p.Timeline.settled(p.Data.Rows()), max(p.Workers, 1)
	s, err := newStudy(p)
	if err != nil {
		return err
	}
	functions := template.FuncMap{"hex": chart.Hex, "short": short, "css": asset[template.CSS], "js": asset[template.JS], "text": asset[string]}
	page, err := template.New("").Funcs(functions).ParseFS(assets, "assets/page.html")
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if err := page.ExecuteTemplate(&text, "body", s.view()); err != nil {
		return err
	}
	if err := page.ExecuteTemplate(&text, "series", s.zoomable(pageSize-text.Len())); err != nil {
		return err
	}
	_, err = text.WriteTo(w)
	return err
}

func asset[T ~string](name string) (T, error) {
	text, err := assets.ReadFile("assets/" + name)
	return T(text), err
}

// short keeps a long name from taking over the page.
func short(name string) string { return runewidth.Truncate(name, 60, "…") }

func newStudy(p Page) (*study, error) {
	best, err := p.Model.Decode(p.Data, hmm.Workers(p.Workers))
	if err != nil {
		return nil, err
	}
	s := &study{Page: p}
	s.colouring, s.shades = colourPath(p.Model.StateNames(), best.States)
	if s.columns, err = columnsOf(p.Model, p.Data); err != nil {
		return nil, err
	}
	passes := []func() error{s.drawPath, s.findResiduals, s.findBeliefs}
	return s, parallel.Try(len(passes), p.Workers, func(i int) error { return passes[i]() })
}

func (s *study) drawPath() error {
	paths, err := s.Model.SamplePaths(s.Data, 1, s.Seed)
	if err == nil {
		s.drawn = paths[0]
	}
	return err
}

func (s *study) view() view {
	m := s.Model
	v := view{
		Title: s.Title, Keys: s.keys, Stays: s.stayCards(), Training: viewTraining(s.Training, m.States()),
		Summary: fmt.Sprintf("%s with %s emissions, applied to %s in %s. The log-likelihood is %.2f, or %.4g a row.",
			counted(m.States(), "state"), m.Emission().Type(), counted(s.Data.Rows(), "row"), counted(s.Data.Sequences(), "sequence"),
			s.beliefs.logLik, s.beliefs.logLik/float64(s.Data.Rows())),
	}
	if len(s.states) < m.States() {
		v.Notes = append(v.Notes, fmt.Sprintf("The %d states with the most rows have a colour and charts of their own.", len(s.states)))
	}
	if all := len(withOriginals(m, s.Data, s.columns)); all > mostColumns {
		v.Notes = append(v.Notes, fmt.Sprintf("The first %d of %d columns are shown.", mostColumns, all))
	}
	var shares []float64
	v.States, shares = s.stateTable()
	trained := hmm.Trained{Model: m, Training: s.Training}
	v.Graph = inline(graph(trained, s.colouring, shares))
	sentences := Sentences(trained)
	for _, state := range s.states {
		v.Sentences = append(v.Sentences, sentences[state])
	}

	modelled := min(len(s.columns)-m.Input().Covariates, mostColumns)
	v.Distributions = make([]group, modelled)
	if s.residuals != nil {
		v.Residuals = make([]group, modelled)
	}
	parallel.For(modelled, s.Workers, func(_, c int) {
		if v.Distributions[c] = s.distributions(c); s.residuals != nil {
			v.Residuals[c] = s.residualChecks(c)
		}
	})
	return v
}

// stateTable sums up the best path, and gives the share of each shade.
func (s *study) stateTable() (t table, shares []float64) {
	const mostMeans = 2
	shares = make([]float64, len(s.keys))
	for _, shade := range s.shades {
		shares[shade]++
	}
	t.Head = []string{"state", "rows", "share"}
	var numeric []int
	for c, column := range s.columns[:len(s.columns)-s.Model.Input().Covariates] {
		if column.Symbols == nil && len(numeric) < mostMeans && s.distribution() != nil {
			numeric, t.Head = append(numeric, c), append(t.Head, column.Name+": mean ± sd")
		}
	}
	for shade, key := range s.keys {
		rows := shares[shade]
		shares[shade] /= float64(len(s.shades))
		cells := []string{key.Name, strconv.Itoa(int(rows)), percent(shares[shade])}
		for i := 0; i < len(numeric) && shade < len(s.states); i++ {
			means, variances := s.Model.Moments(s.states[shade])
			cells = append(cells, plusOrMinus(means[numeric[i]], math.Sqrt(variances[numeric[i]])))
		}
		t.Rows = append(t.Rows, cells)
	}
	return t, shares
}

// plusOrMinus keeps three digits of a spread, and as many places of its mean.
func plusOrMinus(mean, sd float64) string {
	if !(sd > 1e-9 && sd < 1e12) {
		return fmt.Sprintf("%.6g ± %.3g", mean, sd)
	}
	places := max(2-int(math.Floor(math.Log10(sd))), 0)
	return fmt.Sprintf("%.*f ± %.*f", places, mean, places, sd)
}

// inline makes a picture part of the page. Package chart escapes all the text in it.
func inline(picture interface{ SVG(io.Writer) error }) template.HTML {
	var text strings.Builder
	_ = picture.SVG(&text) // a Builder cannot fail
	return template.HTML(text.String())
}

func newCard(title string, x, y chart.Axis, marks ...chart.Mark) card {
	return card{Picture: inline(chart.Figure{Title: title, Width: cardWidth, X: x, Panels: []chart.Panel{{Y: y, Height: 130, Marks: marks}}})}
}
