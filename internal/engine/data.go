package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/cogsim-go/cogsim/internal/datafile"
	"github.com/cogsim-go/cogsim/internal/scale"
)

// roles say what each column in use is for.
type roles struct {
	inputs  []string
	targets []string // of numbers
	label   string   // a classifier's target, or a map's labels
	id      string
}

// outputs returns the names of what a network predicts.
func (r roles) outputs() []string {
	if r.label != "" {
		return []string{r.label}
	}
	return r.targets
}

// data are the rows of a file. NaN and "" mark what is missing.
type data struct {
	roles
	file string

	rows        []int     // each row's number in the file, from 1 below the header
	x, y        []float64 // the inputs and targets, row after row
	labels, ids []string  // nil without such a column

	gaps []gap // of the file as it was read
}

// A gap is the missing cells of one column.
type gap struct {
	column string
	input  bool
	cells  int
	first  string // its place and spelling
}

func (g *gap) add(r *datafile.Reader, column int) {
	if g.cells++; g.cells == 1 {
		g.first = fmt.Sprintf("%q at %s", r.Text(column), r.Where())
	}
}

func (g gap) String() string {
	return fmt.Sprintf("column %q lacks %s, the first being %s", g.column, count(g.cells, "value"), g.first)
}

// widestGap returns the input, or unless inputsOnly any column, with most cells missing.
func (d *data) widestGap(inputsOnly bool) (widest gap) {
	for _, g := range d.gaps {
		if g.cells > widest.cells && (g.input || !inputsOnly) {
			widest = g
		}
	}
	return widest
}

func (d *data) matrix() *mat.Dense { return mat.NewDense(len(d.rows), len(d.inputs), d.x) }

func (d *data) inputsOf(i int) []float64  { return d.x[i*len(d.inputs) : (i+1)*len(d.inputs)] }
func (d *data) targetsOf(i int) []float64 { return d.y[i*len(d.targets) : (i+1)*len(d.targets)] }

func (d *data) hasInputs(i int) bool { return !slices.ContainsFunc(d.inputsOf(i), math.IsNaN) }

func (d *data) hasTargets(i int) bool {
	return !slices.ContainsFunc(d.targetsOf(i), math.IsNaN) && (d.labels == nil || d.labels[i] != "")
}

// at returns an item of a column that the data may lack.
func at(column []string, i int) string {
	if column == nil {
		return ""
	}
	return column[i]
}

func (d *data) pick(rows []int) *data {
	p := &data{roles: d.roles, file: d.file, gaps: d.gaps, x: make([]float64, 0, len(rows)*len(d.inputs))}
	for _, i := range rows {
		p.rows, p.x, p.y = append(p.rows, d.rows[i]), append(p.x, d.inputsOf(i)...), append(p.y, d.targetsOf(i)...)
		if d.labels != nil {
			p.labels = append(p.labels, d.labels[i])
		}
		if d.ids != nil {
			p.ids = append(p.ids, d.ids[i])
		}
	}
	return p
}

// where returns the rows that keep accepts, which are d itself if it accepts all.
func (d *data) where(keep func(i int) bool) *data {
	rows := make([]int, 0, len(d.rows))
	for i := range d.rows {
		if keep(i) {
			rows = append(rows, i)
		}
	}
	if len(rows) == len(d.rows) {
		return d
	}
	return d.pick(rows)
}

// A rowTest decides whether the current row of a file is used.
type rowTest func(*datafile.Reader) (bool, error)

// read reads the rows that keep, which may be nil, accepts. The inputs must be
// there; other columns that the file lacks read as missing.
func read(r *datafile.Reader, use roles, keep rowTest) (*data, error) {
	d := &data{roles: use, file: r.Name}
	var numbers []int
	for i, name := range slices.Concat(use.inputs, use.targets) {
		numbers, d.gaps = append(numbers, r.Find(name)), append(d.gaps, gap{column: name, input: i < len(use.inputs)})
	}
	label, id, labelGap, known := find(r, use.label), find(r, use.id), gap{column: use.label}, map[string]string{}
	for row := 1; r.Next(); row++ {
		if keep != nil {
			if kept, err := keep(r); err != nil {
				return nil, err
			} else if !kept {
				continue
			}
		}
		if err := d.addNumbers(r, numbers); err != nil {
			return nil, err
		}
		d.rows = append(roomFor(d.rows, 1), row)
		if label >= 0 {
			text := labelOf(r, label, known)
			if d.labels = append(roomFor(d.labels, 1), text); text == "" {
				labelGap.add(r, label)
			}
		}
		if id >= 0 {
			d.ids = append(roomFor(d.ids, 1), strings.Clone(r.Text(id)))
		}
	}
	d.gaps = append(d.gaps, labelGap)
	if len(d.rows) == 0 && keep == nil {
		return nil, noRows(r)
	}
	return d, r.Err()
}

func noRows(r *datafile.Reader) error {
	return cmp.Or(r.Err(), fmt.Errorf("%s: there are no rows below the header", r.Name))
}

// roomFor doubles a full slice, where append would copy a long one many more times.
func roomFor[T any](s []T, n int) []T {
	if cap(s)-len(s) < n {
		return slices.Grow(s, len(s)+n)
	}
	return s
}

func (d *data) addNumbers(r *datafile.Reader, columns []int) error {
	d.x, d.y = roomFor(d.x, len(d.inputs)), roomFor(d.y, len(d.targets))
	for i, column := range columns {
		x, err := r.Number(column)
		switch {
		case err != nil && i >= len(d.inputs):
			return fmt.Errorf("%w (classify takes a target for classes)", err)
		case err != nil && len(d.rows) == 0 && !strings.ContainsAny(r.Text(column), "0123456789"):
			return fmt.Errorf("%w (an input of words needs a column of 0 and 1 for each word)", err)
		case err != nil:
			return err
		case math.Abs(x) > scale.MaxValue:
			return r.Errorf(column, "%g is past the limit of ±%g; use other units, or write NA for a missing value", x, scale.MaxValue)
		case math.IsNaN(x) && column >= 0:
			d.gaps[i].add(r, column)
		}
		if i < len(d.inputs) {
			d.x = append(d.x, x)
		} else {
			d.y = append(d.y, x)
		}
	}
	return nil
}

// labelOf returns a cell as a label. All rows share one copy of each, which known holds.
func labelOf(r *datafile.Reader, column int, known map[string]string) string {
	label, ok := known[r.Text(column)]
	if !ok {
		if label = strings.Clone(r.Label(column)); datafile.Missing(label) {
			label = ""
		}
		known[strings.Clone(r.Text(column))] = label
	}
	return label
}

// find is Reader.Find for a role that may have no column.
func find(r *datafile.Reader, name string) int {
	if name == "" {
		return -1
	}
	return r.Find(name)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
