package fit

import (
	"fmt"
	"math"
	"slices"

	"github.com/cogsim-go/cogsim/internal/vec"
	"github.com/cogsim-go/cogsim/tasks"
)

// A tally sums the probabilities of each response over a cell's trials: Error,
// Correct, and then each category.
type tally []float64

func outcome(r tasks.Response) int { return int(r - tasks.Error) }

const firstCategory = -int(tasks.Error)

// add counts the probability p of choosing a category on a trial whose right answer is truth.
func (t tally) add(category, truth int, p float64) {
	t[firstCategory+category] += p
	if truth != tasks.None {
		t[judged(category, truth)] += p
	}
}

func judged(category, truth int) int {
	if category == truth {
		return outcome(tasks.Correct)
	}
	return outcome(tasks.Error)
}

// alternatives returns the outcomes that share a probability of 1 with a response.
func (t tally) alternatives(r tasks.Response) (from, to int) {
	if r < 0 {
		return 0, firstCategory
	}
	return firstCategory, len(t)
}

// total returns the number of trials on which a response was possible.
func (t tally) total(r tasks.Response) float64 {
	from, to := t.alternatives(r)
	return sum(t[from:to])
}

// share returns the mean probability of a response.
func (t tally) share(r tasks.Response) float64 { return t[outcome(r)] / t.total(r) }

// A cell is one of a group study's, with what its rows say.
type cell struct {
	*tasks.Cell
	rows []int // into Study.Rows

	// The multinomial counts, for a likelihood. Unlisted responses are pooled in one.
	counts []count
}

type count struct {
	outcomes []int // into a tally
	n        float64
}

// groupDatasets returns one dataset for each participant whose counts are given, or one for all.
func groupDatasets(study *tasks.Study) ([]*dataset, error) {
	cells := make([]cell, len(study.Cells))
	for i, row := range study.Rows {
		cells[row.Cell].rows = append(cells[row.Cell].rows, i)
	}
	for i := range cells {
		cells[i].Cell = &study.Cells[i]
		if study.Loss == tasks.NLL {
			cells[i].count(study)
		}
	}
	names, groups := groupBy(cells, func(c cell) string { return owner(study, c.Participant) })
	datasets, room := make([]*dataset, len(groups)), maxBinning
	for i, group := range groups {
		d := &dataset{study: study, name: names[i], cells: group}
		byCondition := map[string][]int{}
		for c := range group {
			byCondition[group[c].Condition] = append(byCondition[group[c].Condition], c)
		}
		for _, task := range study.Tasks {
			candidates := byCondition[""]
			if task.Condition != "" {
				candidates = slices.Concat(candidates, byCondition[task.Condition])
			}
			if len(candidates) == 0 {
				continue
			}
			b, err := newBinning(task, group, candidates, room)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", study.File, err)
			}
			if room -= b.bytes; len(b.bins) > 0 {
				d.tasks, d.bins = append(d.tasks, task), append(d.bins, b)
			}
		}
		datasets[i] = d
	}
	return datasets, nil
}

func (c *cell) count(study *tasks.Study) {
	listed := map[int]bool{}
	rest := count{n: c.N}
	for _, i := range c.rows {
		row := study.Rows[i]
		listed[outcome(row.Response)] = true
		c.counts = append(c.counts, count{[]int{outcome(row.Response)}, row.Observed * c.N})
		rest.n -= float64(row.Observed * c.N)
	}
	from, to := newTally(study).alternatives(study.Rows[c.rows[0]].Response)
	for o := from; o < to; o++ {
		if !listed[o] {
			rest.outcomes = append(rest.outcomes, o)
		}
	}
	if rest.outcomes != nil {
		if rest.n < 1e-9*c.N { // only rounding is left
			rest.n = 0
		}
		c.counts = append(c.counts, rest)
	}
}

func newTally(study *tasks.Study) tally { return make(tally, firstCategory+len(study.Categories)) }

// newTallies returns an empty tally for each candidate and cell.
func newTallies(study *tasks.Study, candidates, cells int) [][]tally {
	size := len(newTally(study))
	each := slices.Collect(slices.Chunk(make(tally, candidates*cells*size), size))
	return slices.Collect(slices.Chunk(each, cells))
}

// loss returns the cell's part of a study's loss. A cell that no learner met adds nothing.
func (c *cell) loss(study *tasks.Study, t tally) (loss float64) {
	total := t.total(study.Rows[c.rows[0]].Response)
	if total == 0 {
		return 0
	}
	if study.Loss == tasks.SSE {
		return c.squaredError(study, t)
	}
	for _, group := range c.counts {
		if group.n > 0 {
			p := 0.0
			for _, o := range group.outcomes {
				p += t[o]
			}
			loss = math.FMA(-group.n, vec.Log(p/total), loss)
		}
	}
	return loss
}

func (c *cell) squaredError(study *tasks.Study, t tally) (sse float64) {
	for _, i := range c.rows {
		miss := study.Rows[i].Observed - t.share(study.Rows[i].Response)
		sse = math.FMA(miss, miss, sse)
	}
	return sse
}

// saturated returns the nll of a model that predicts the cell's proportions exactly.
func (c *cell) saturated() (nll float64) {
	for _, group := range c.counts {
		if group.n > 0 {
			nll = math.FMA(-group.n, vec.Log(group.n/c.N), nll)
		}
	}
	return nll
}
