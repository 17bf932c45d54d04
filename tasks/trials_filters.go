package tasks

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cogsim-go/cogsim/internal/datafile"
	"github.com/cogsim-go/cogsim/internal/suggest"
	"github.com/cogsim-go/cogsim/internal/tomlfile"
)

// A trialFilter is one of keep, drop, feedback and score: a test for each column that it names.
type trialFilter []*trialTest

// A trialTest asks whether a column has one of some values, or lies in one of some ranges.
type trialTest struct {
	entry  tomlfile.Value
	column *trialColumn
	values []trialValue
	ranges [][2]float64

	passed int      // rows
	seen   []string // the first few labels of the column, for messages
}

type trialValue struct {
	label   string
	missing bool // whether it matches every missing cell
	truth   int  // for true and false, what truthOf gives; else None
	hit     bool
}

func (s *trialSpec) filter(table tomlfile.Value) (filter trialFilter) {
	for _, entry := range table.Entries() {
		test := &trialTest{entry: entry, column: s.column(entry.Key(), entry)}
		for _, v := range entry.OneOrList() {
			if v.IsTable() {
				test.addRange(v)
				continue
			}
			value := trialValue{label: datafile.Label(v.Label("")), truth: None}
			value.missing = s.meansMissing(value.label)
			if value.label == "true" || value.label == "false" {
				value.truth = truthOf(value.label)
			}
			test.values = append(test.values, value)
		}
		if len(test.values)+len(test.ranges) == 0 {
			entry.Errorf("the list is empty; give a value, or remove the key")
		}
		filter = append(filter, test)
	}
	return filter
}

// meansMissing reports whether a label is a spelling of NA that the study does not use as a name.
func (s *trialSpec) meansMissing(label string) bool {
	return missingLabel(label, &s.categories) && missingLabel(label, &s.conditions) && missingLabel(label, &s.shared.names)
}

func (t *trialTest) addRange(v tomlfile.Value) {
	for _, bound := range v.Entries() {
		if key := bound.Key(); key != "min" && key != "max" {
			bound.Errorf(`a range has only min and max; a column's name with a dot needs quotes, as in "%s.%s"`, t.entry.Key(), key)
		}
	}
	low, high := v.Get("min").Float(math.Inf(-1)), v.Get("max").Float(math.Inf(1))
	if low > high {
		v.Errorf("min %v is above max %v; swap them", low, high)
	}
	t.ranges = append(t.ranges, [2]float64{low, high})
}

// truthOf returns 1 or 0 for the ways in which programs write yes and no, and otherwise None.
func truthOf(label string) int {
	switch strings.ToLower(label) {
	case "1", "true", "yes", "correct":
		return 1
	case "0", "false", "no", "incorrect", "wrong", "error":
		return 0
	}
	return None
}

func (t *trialTest) passes(s *trialSpec, file *trialFile) (bool, error) {
	if len(t.values) > 0 {
		label := t.column.label(file)
		if len(t.seen) < 12 && !slices.Contains(t.seen, label) {
			t.seen = append(t.seen, label)
		}
		for i := range t.values {
			v := &t.values[i]
			if v.missing && s.meansMissing(label) || !v.missing && strings.EqualFold(v.label, label) || v.truth != None && v.truth == truthOf(label) {
				v.hit = true
				return true, nil
			}
		}
	}
	if len(t.ranges) == 0 {
		return false, nil
	}
	x, err := t.column.number(file)
	return slices.ContainsFunc(t.ranges, func(r [2]float64) bool { return r[0] <= x && x <= r[1] }), err
}

// first returns the first test with the given outcome on the current row, or nil.
// Text where a range needs a number is an error only if no other test settles the matter.
func (f trialFilter) first(outcome bool, s *trialSpec, file *trialFile) (found *trialTest, err error) {
	for _, test := range f {
		passes, problem := test.passes(s, file)
		if passes {
			test.passed++
		}
		if problem != nil {
			err = problem
		} else if passes == outcome && found == nil {
			found = test
		}
	}
	if found != nil {
		return found, nil
	}
	return nil, err
}

// holds reports whether the current row passes every test.
func (f trialFilter) holds(s *trialSpec, file *trialFile) (bool, error) {
	failed, err := f.first(false, s, file)
	return failed == nil, err
}

func (t *trialTest) String() string { return fmt.Sprintf("%s = %s", t.column.name, t.entry.Raw()) }

// requireMatches records an error for a test that no row passed.
func (f trialFilter) requireMatches() {
	for _, t := range f {
		if t.passed == 0 {
			t.entry.Errorf("no row has %s; %s", t, t.hint())
		}
	}
}

// warnOfIdleValues notes values that no row has, which are often misspelt.
func (f trialFilter) warnOfIdleValues() {
	for _, t := range f {
		var idle []string
		for _, v := range t.values {
			if !v.hit && !v.missing && v.truth == None {
				idle = append(idle, v.label)
			}
		}
		if len(idle) > 0 {
			t.entry.Warnf("no row has %s; %s", quotedLabels(idle), t.hint())
		}
	}
}

func (t *trialTest) hint() string {
	if len(t.seen) == 0 {
		return "check the range and its unit"
	}
	return "the column has values such as " + quotedLabels(t.seen)
}

func quotedLabels(labels []string) string {
	quoted := make([]string, len(labels))
	for i, label := range labels {
		quoted[i] = fmt.Sprintf("%.40q", label)
	}
	return suggest.List(quoted)
}
