package tasks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cogsim-go/cogsim/internal/datafile"
	"github.com/cogsim-go/cogsim/internal/rowfilter"
	"github.com/cogsim-go/cogsim/internal/suggest"
)

// wrongAnswer is a response that the correct column shows to be the other category.
const wrongAnswer = -2

// A trialAnswer is a label of the category or response column.
type trialAnswer struct {
	isCategory bool
	first      string // where it is first a response
}

// readAnswers fills in the category and the response, and whether the trial teaches.
func (r *trialReader) readAnswers(file *trialFile, t *trial) (err error) {
	t.response = None
	if t.category, err = r.answer(file, r.category); err != nil {
		return err
	}
	if t.category != None {
		r.answerUses[t.category].isCategory = true
	}
	if t.teaches, err = r.feedback.Holds(file); err != nil {
		return err
	}
	if t.teaches = t.teaches && t.category != None; !r.answered() {
		return nil
	}
	t.missed = r.response != nil && missingLabel(r.response.label(file), &r.categories)
	if !t.missed && r.correct != nil {
		if t.category == None && (r.response != nil || !datafile.Missing(r.correct.label(file))) {
			r.unjudgeable.add(file)
			return nil
		}
		t.missed = datafile.Missing(r.correct.label(file))
	}
	if t.missed {
		return nil
	}
	if scored, err := r.score.Holds(file); !scored || err != nil {
		return err
	}
	if r.correct == nil {
		t.response, err = r.answer(file, r.response)
		return err
	}
	switch label := r.correct.label(file); rowfilter.Truth(label) {
	case 1:
		t.response = t.category
	case 0:
		t.response = wrongAnswer
	default:
		return r.correct.errorf(file, `%.60q is not 1, 0, true or false; say which it is, or that it is a miss, as in %s`, label, r.correct.recodeExample(label, `"NA"`))
	}
	return nil
}

// answer returns the index in r.answers of the category or response column's label, or None.
func (r *trialReader) answer(file *trialFile, column *trialColumn) (int16, error) {
	label := column.label(file)
	i := r.answers.exact(label)
	if i == None {
		if missingLabel(label, &r.categories) {
			return None, nil
		}
		if len(r.categories.list) > 0 && r.categories.find(label) == None {
			return None, r.noCategory(column, file.Where(), label)
		}
		if i = r.answers.add(label); i >= MaxCategories {
			return None, column.errorf(file, "there are more than the limit of %d categories; check that category and response name the right columns", MaxCategories)
		}
		r.answerUses = append(r.answerUses, trialAnswer{first: file.Where()})
	}
	return int16(i), nil
}

func (r *trialReader) noCategory(column *trialColumn, where, label string) error {
	return column.errorAt(where, `%.60q is not a category (%s); say which it means, or "NA" for none, as in %s`,
		label, suggest.List(r.categories.list), column.recodeExample(label, fmt.Sprintf("%q", r.categories.list[0])))
}

// settleCategories decides the categories if the study does not, and renumbers the trials' answers by them.
func (r *trialReader) settleCategories(l *loader) {
	declared := len(r.categories.list) > 0
	if !declared {
		r.defaultCategories()
		l.defineCategories(r.table.Get("category"), r.categories.list)
	}
	if n := len(r.categories.list); r.correct != nil && n != 2 {
		r.table.Get("correct").Errorf("this tells the choice only between two categories, and there are %d (%s); use response", n, suggest.List(r.categories.list))
	}
	if l.failed() {
		return
	}
	category := make([]int16, len(r.answers.list))
	for i, label := range r.answers.list {
		if category[i] = int16(r.categories.find(label)); category[i] == None {
			r.table.Fail(r.noCategory(r.response, r.answerUses[i].first, label))
			return
		}
	}
	var narrow []string // people whose own trials would give fewer categories
	for _, person := range r.persons {
		met := make([]bool, len(r.categories.list))
		for _, run := range person.runs {
			for i := range run.trials {
				t := &run.trials[i]
				if t.category != None {
					t.category = category[t.category]
					met[t.category] = true
				}
				if t.response == wrongAnswer {
					t.response = 1 - t.category
				} else if t.response != None {
					t.response = category[t.response]
				}
			}
		}
		if slices.Contains(met, false) {
			narrow = append(narrow, person.runs[0].task.Participant)
		}
	}
	if !declared && len(narrow) > 0 {
		r.table.Get("category").Warnf("%s met only some of the categories %s, but the models choose among all; state categories to confirm this",
			suggest.List(narrow), suggest.List(r.categories.list))
	}
}

// defaultCategories takes the values of the category column, sorted.
func (r *trialReader) defaultCategories() {
	var names []string
	for i, use := range r.answerUses {
		if use.isCategory {
			names = append(names, r.answers.list[i])
		}
	}
	slices.SortFunc(names, labelOrder)
	r.categories = newVocabulary(names)
	if a, b, found := r.categories.caseTwins(); found {
		r.table.Get("category").Errorf("the column holds both %q and %q; list the categories, as in categories = [%[1]q, ...], to say whether they differ", a, b)
	}
	if len(names) < 2 {
		r.table.Get("category").Errorf("there must be two categories or more, and the column holds %s; check its name, or list them under categories", cmp.Or(rowfilter.Quoted(names), "none"))
	}
}
