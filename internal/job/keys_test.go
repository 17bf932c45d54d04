package job

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cogsim-go/cogsim/alcove"
	"github.com/cogsim-go/cogsim/fit"
	"github.com/cogsim-go/cogsim/model"
	"github.com/cogsim-go/cogsim/tasks"
)

const (
	models = `
[models.one]
type = "alcove"
c = { max = 9 }
[models.two]
type = "alcove"
lambda_a = 0
`
	trials = `seed = 1
dimensions = ["x"]
categories = ["A", "B"]
[stimuli]
unseen = [5]
lo = [0]
hi = [1]
[trials]
files = "data.csv"
participant = "who"
block = "block"
stimulus = "item"
category = "category"
response = "response"
` + models + `---who,block,item,category,response,rt
ann,1,lo,A,A,0.5
ann,1,hi,B,A,0.6
bob,1,hi,B,B,0.7
bob,2,lo,A,B,0.8
`
	counts = `seed = 1
learners = 100
dimensions = ["x"]
[stimuli]
lo = [0]
hi = [1]
[categories]
A = ["lo"]
B = ["hi"]
[[phases]]
name = "learn"
blocks = 2
[observed]
file = "data.csv"
response = "A"
` + models + `---participant,stimulus,count,n
ann,lo,8,10
ann,hi,3,10
bob,lo,7,10
`
)

// loadStudy reads a study and, after ---, its data, in a new folder.
func loadStudy(t *testing.T, text string) (*tasks.Study, []*model.Spec) {
	t.Helper()
	dir := t.TempDir()
	text, data, _ := strings.Cut(text, "---")
	must(t, os.WriteFile(filepath.Join(dir, "data.csv"), []byte(data), 0o666))
	must(t, os.WriteFile(filepath.Join(dir, "study.toml"), []byte(text), 0o666))
	return loadFile(t, filepath.Join(dir, "study.toml"))
}

func loadFile(t testing.TB, path string) (study *tasks.Study, specs []*model.Spec) {
	t.Helper()
	study, err := tasks.Load(path)
	must(t, err)
	for _, section := range study.Models {
		spec, _, err := model.Bind(section, []*model.Type{alcove.Model()})
		must(t, err)
		specs = append(specs, spec)
	}
	return study, specs
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fitKeys(t *testing.T, program string, plan fit.Plan, text string) []Key {
	study, specs := loadStudy(t, text)
	j, err := Fit(program, plan, study, specs)
	must(t, err)
	return j.Keys
}

func recoveryKeys(t *testing.T, program, text string, change func(*fit.Recovery)) []Key {
	r := fit.Recovery{N: 2}
	r.Study, r.Models = loadStudy(t, text)
	change(&r)
	j, err := Recover(program, r)
	must(t, err)
	return j.Keys
}

// oneEach asks for as many data sets as there are people, or two for a pooled study.
func oneEach(r *fit.Recovery) {
	units, _ := fit.Units(r.Study, r.Models[:1])
	r.N = max(2, len(units))
}

func fresh(before, after []Key) int {
	return len(slices.DeleteFunc(after, func(k Key) bool { return slices.Contains(before, k) }))
}

// Each study has 2 models and 2 people: 4 units to fit, and 8 to recover.
func TestAChangeRedoesJustWhatItBearsOn(t *testing.T) {
	for _, c := range []struct {
		name, study, from, to string
		fits, refits          int
	}{
		{"another folder", trials, "", "", 0, 0},
		{"a title, and lines that move", trials, "seed", "title = 'T'\n\nseed", 0, 0},
		{"a label", trials, "lambda_a = 0", "lambda_a = 0\nlabel = 'Two'", 0, 0},
		{"an unused column", trials, "0.5", "0.9", 0, 0},
		{"other line ends", trials, "0.5\n", "0.5\r\n", 0, 0},
		{"an unused stimulus", trials, "unseen = [5]", "", 0, 0},
		{"learners, which trials have none of", trials, "seed = 1", "seed = 1\nlearners = 7", 0, 0},
		{"a new first participant", trials, "rt\n", "rt\nal,0,unseen,A,A,1\nal,3,hi,B,A,1\n", 2, 4},
		{"a new first model", trials, "[models.one]", "[models.alcove]\n[models.one]", 2, 10},
		{"the seed", trials, "seed = 1", "seed = 2", 4, 8},
		{"a response", trials, "ann,1,hi,B,A", "ann,1,hi,B,B", 2, 4},
		{"a missed response", trials, "ann,1,hi,B,A", "ann,1,hi,B,", 2, 4},
		{"a category", trials, "bob,2,lo,A", "bob,2,lo,B", 2, 4},
		{"a block", trials, "bob,2", "bob,1", 2, 4},
		{"the order of trials", trials, "ann,1,lo,A,A,0.5\nann,1,hi,B,A", "ann,1,hi,B,A,0.5\nann,1,lo,A,A", 2, 4},
		{"a feature", trials, "hi = [1]", "hi = [1.000000001]", 4, 8},
		{"the feedback", trials, "[trials]", "[trials]\nfeedback = { block = 1 }", 2, 4},
		{"pooling", trials, "[trials]", "[fit]\nlevel = 'pooled'\n[trials]", 2, 8},
		{"a bound", trials, "max = 9", "max = 8", 2, 6},
		{"a fixed value", trials, "lambda_a = 0", "lambda_a = 0.1", 2, 6},
		{"an option", trials, "lambda_a = 0", "lambda_a = 0\nteacher = 'strict'", 2, 6},

		{"a new first participant's counts", counts, "n\nann", "n\nal,hi,1,4\nann", 2, 4},
		{"learners", counts, "learners = 100", "learners = 101", 4, 8},
		{"a count", counts, "bob,lo,7", "bob,lo,6", 2, 4},
		{"n", counts, "bob,lo,7,10", "bob,lo,14,20", 2, 4},
		{"a cell", counts, "bob,lo", "bob,hi", 2, 4},
		{"the schedule", counts, "blocks = 2", "blocks = 3", 4, 8},
		{"the loss", counts, "[observed]", "[fit]\nloss = 'sse'\n[observed]", 4, 8},
	} {
		t.Run(c.name, func(t *testing.T) {
			if !strings.Contains(c.study, c.from) {
				t.Fatal("there is nothing to change")
			}
			changed := strings.Replace(c.study, c.from, c.to, 1)
			if n := fresh(fitKeys(t, "p", fit.Plan{}, c.study), fitKeys(t, "p", fit.Plan{}, changed)); n != c.fits {
				t.Errorf("%d units of the fit are new, want %d", n, c.fits)
			}
			if n := fresh(recoveryKeys(t, "p", c.study, oneEach), recoveryKeys(t, "p", changed, oneEach)); n != c.refits {
				t.Errorf("%d units of the recovery are new, want %d", n, c.refits)
			}
		})
	}
}

func TestTheProgramAndTheFlagsCount(t *testing.T) {
	same := func(*fit.Recovery) {}
	fits, refits := fitKeys(t, "p", fit.Plan{}, trials), recoveryKeys(t, "p", trials, same)
	_, narrow := loadStudy(t, strings.Replace(trials, "max = 9", "max = 8", 1))
	for name, c := range map[string][2]int{
		"program":            {fresh(fits, fitKeys(t, "q", fit.Plan{}, trials)), 4},
		"intervals":          {fresh(fits, fitKeys(t, "p", fit.Plan{Intervals: true}, trials)), 4},
		"folds":              {fresh(fitKeys(t, "p", fit.Plan{Folds: 2}, trials), fitKeys(t, "p", fit.Plan{Folds: 3}, trials)), 4},
		"recovery's program": {fresh(refits, recoveryKeys(t, "q", trials, same)), 8},
		"draw":               {fresh(refits, recoveryKeys(t, "p", trials, func(r *fit.Recovery) { r.FromRanges = true })), 8},
		"generate":           {fresh(refits, recoveryKeys(t, "p", trials, func(r *fit.Recovery) { r.Generating = narrow })), 4},
		"one more data set":  {fresh(refits, recoveryKeys(t, "p", trials, func(r *fit.Recovery) { r.N++ })), 4},
	} {
		if c[0] != c[1] {
			t.Errorf("%s: %d units are new, want %d", name, c[0], c[1])
		}
	}
}

func TestARecoveryRefusesTooLargeAFitAtOnce(t *testing.T) {
	text, _, _ := strings.Cut(trials, models)
	text += "condition = \"group\"\n[models.alcove]\nc = { by = \"condition\" }\n---who,group,block,item,category,response\n"
	for i := range 501 {
		text += fmt.Sprintf("ann,g%d,1,lo,A,A\n", i)
	}
	study, specs := loadStudy(t, text)
	if _, err := Recover("program", fit.Recovery{Study: study, Models: specs}); err == nil || !strings.Contains(err.Error(), "free values are above the limit") {
		t.Errorf("got %v", err)
	}
}
