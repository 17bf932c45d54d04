package tasks

import (
	"math"
	"path/filepath"
	"slices"

	"github.com/cogsim-go/cogsim/internal/datafile"
	"github.com/cogsim-go/cogsim/internal/tomlfile"
)

// fileOptions are the keys that may stand beside the name of a data file.
var fileOptions = []string{"encoding", "sheet", "columns"}

// readFileOptions reads a table's fileOptions.
func readFileOptions(table tomlfile.Value) datafile.Options {
	return datafile.Options{
		Encoding: table.Get("encoding").Label(""),
		Sheet:    table.Get("sheet").Label(""),
		Columns:  table.Get("columns").Labels(),
	}
}

// locate returns the place on disk of a path in the study.
func (l *loader) locate(path string) string {
	if path = filepath.FromSlash(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(l.study.File), path)
}

// open opens the data file that v names and adds it to the study's sources.
// It returns nil after recording a problem.
func (l *loader) open(v tomlfile.Value, opts datafile.Options) *datafile.Reader {
	var (
		path = v.Path()
		r    *datafile.Reader
		err  error
	)
	switch {
	case l.failed():
		return nil
	case l.builtin:
		r, err = datafile.OpenFS(builtinFiles, path, opts)
	default:
		r, err = datafile.Open(l.locate(path), opts)
	}
	if err != nil {
		v.Errorf("%w", err)
		return nil
	}
	if source := (Source{path, r.SHA256()}); !slices.Contains(l.study.Sources, source) {
		l.study.Sources = append(l.study.Sources, source)
	}
	return r
}

// eachRow calls visit at each row of r, up to the first problem. An empty cell
// has a meaning in the given columns, so a line that stops short of one is a problem.
func (l *loader) eachRow(r *datafile.Reader, columns []int, visit func()) {
	last := slices.Max(columns)
	for short := 0; !l.failed() && r.Next(); short = r.ShortRows() {
		if r.ShortRows() > short && r.Text(last) == "" {
			l.root.Fail(r.Errorf(last, "the line ends before this column; give every line all its cells, with NA for a missing value"))
		}
		visit()
	}
	l.root.Fail(r.Err())
}

// number returns a cell of r's current row, or NaN if it is missing.
func (l *loader) number(r *datafile.Reader, column int) float64 {
	x, err := r.Number(column)
	l.root.Fail(err)
	return x
}

// readStimulusFile fills a set from the file that v names. The table holds its options.
func (l *loader) readStimulusFile(set *stimulusSet, v, table tomlfile.Value) {
	opts := readFileOptions(table)
	opts.Need = append([]string{"stimulus"}, set.dimensions...)
	r := l.open(v, opts)
	if r == nil {
		return
	}
	columns := make([]int, len(opts.Need))
	for i, name := range opts.Need {
		columns[i] = r.Find(name)
	}
	l.eachRow(r, columns, func() {
		s := Stimulus{Name: r.Label(columns[0]), Features: make([]float64, len(set.dimensions))}
		switch _, added := set.names.add(s.Name); {
		case s.Name == "":
			l.root.Fail(r.Errorf(columns[0], "the stimulus has no name; give it one, or remove the row"))
		case !added:
			l.root.Fail(r.Errorf(columns[0], "the stimulus %q is stated twice; give each its own name", s.Name))
		case len(set.stimuli) == MaxStimuli:
			l.root.Fail(r.Errorf(columns[0], "there are more stimuli than the limit of %d", MaxStimuli))
		}
		for d, column := range columns[1:] {
			if s.Features[d] = l.number(r, column); math.Abs(s.Features[d]) > MaxFeature {
				l.root.Fail(r.Errorf(column, featureTooLarge, r.Text(column), MaxFeature))
			}
		}
		set.stimuli = append(set.stimuli, s)
	})
}
