package model

import (
	"fmt"
	"slices"

	"github.com/cogsim-go/cogsim/internal/vec"
	"github.com/cogsim-go/cogsim/tasks"
)

// A Runner takes cohorts of one model through one task. Simulating, fitting
// and tracing all use it. It allocates nothing once it has run, and is not
// safe for concurrent use.
type Runner struct {
	Cohort Cohort

	task   *tasks.Task
	params Params
	values []Row // all of params, end to end
	lapse  *Row
	trial  Trial
	shared bool // whether all lanes have one order

	// A record is an item's features and then the category that it teaches, padded to whole groups of four.
	records []float64
	stride  int

	chunk          int // trials whose inputs and scores are handled together
	inputs, scores []Row
}

// chunkRows keeps a chunk's inputs and scores in a small part of the first-level cache.
const chunkRows = 96

// NewRunner returns a runner whose parameters are all 0. The seed is the study's.
func NewRunner(spec *Spec, task *tasks.Task, seed uint64) (*Runner, error) {
	spec = new(*spec) // the caller's may serve other studies
	spec.seed = seed
	r := &Runner{task: task, params: Params{spec: spec}, stride: (len(task.Dimensions) + 4) &^ 3}
	total := 0
	for _, p := range spec.Params {
		total += len(p.Entries(task))
	}
	r.values = make([]Row, total)
	rest := r.values
	for _, p := range spec.Params {
		n := len(p.Entries(task))
		r.params.values, rest = append(r.params.values, rest[:n:n]), rest[n:]
	}
	r.lapse = r.params.Get(lapse.Name)

	r.records = make([]float64, len(task.Items)*r.stride)
	for i, item := range task.Items {
		record := r.records[i*r.stride:]
		taught := &record[copy(record, task.Stimuli[item.Stimulus].Features)]
		if *taught = tasks.None; item.Teaches {
			*taught = float64(item.Category)
		}
	}
	r.chunk = max(1, chunkRows/(r.stride+len(task.Categories)))
	r.inputs = make([]Row, r.chunk*r.stride)
	r.scores = make([]Row, r.chunk*len(task.Categories))
	r.trial.task = task

	var err error
	if p := catch(func() { r.Cohort, err = spec.Type.New(task, spec) }); p != nil {
		err = fmt.Errorf("model %s panics before its first trial: %w", spec.Name, p)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", spec.Where, err)
	}
	return r, nil
}

// Values returns the parameters, for the caller to set before Run: one row for
// each entry of each of the spec's Params.
func (r *Runner) Values() []Row { return r.values }

// A Listener says what is wanted from a run.
type Listener struct {
	// Blocks marks those whose responses are wanted; nil marks all.
	Blocks []bool
	// Log asks for log-probabilities, which do not underflow. A probability of 0 is at most LogOfZero.
	Log bool
	// Before, if set, is called ahead of each trial's learning.
	Before func(trial int)
	// Hear receives the responses to some trials of a block, from the given trial
	// of the task on: one row for each category of each trial.
	Hear func(block, first int, p []Row)
}

// LogOfZero bounds the log-probability of an impossible response.
const LogOfZero = -1e299

// Run resets the cohort and takes it through the task. orders has the items
// that each lane meets, as from Task.Order. The last order serves any spare lanes.
func (r *Runner) Run(orders [][]int32, l *Listener) {
	r.shared, r.trial.index = len(orders) == 1, Unknown
	for lane := range r.trial.orders {
		r.trial.orders[lane] = orders[min(lane, len(orders)-1)]
	}
	r.Cohort.Reset(&r.params)
	blockLearner, _ := r.Cohort.(BlockLearner)
	first := 0
	for b := range r.task.Blocks {
		wanted := l.Blocks == nil || l.Blocks[b]
		for end := first + len(r.task.Blocks[b].Fixed); first < end; {
			n := min(r.chunk, end-first)
			r.step(first, n, wanted, l.Before)
			if wanted {
				p := r.scores[:n*len(r.task.Categories)]
				r.choose(p, l.Log)
				l.Hear(b, first, p)
			}
			first += n
		}
		if blockLearner != nil {
			blockLearner.EndBlock()
		}
	}
	r.trial.index = Unknown
}

// step presents n trials.
func (r *Runner) step(first, n int, wanted bool, before func(int)) {
	r.gather(first, n)
	t, dimensions, categories := &r.trial, len(r.task.Dimensions), len(r.task.Categories)
	for i := range n {
		inputs := r.inputs[i*r.stride:]
		t.Features, t.Category, t.index = inputs[:dimensions], &inputs[dimensions], first+i
		teaches := slices.ContainsFunc(t.Category[:], func(category float64) bool { return category >= 0 })
		switch {
		case wanted:
			r.Cohort.Respond(t, r.scores[i*categories:][:categories])
		case teaches:
			r.Cohort.Respond(t, nil)
		}
		if before != nil {
			before(t.index)
		}
		if teaches {
			r.Cohort.Learn(t)
		}
	}
}

// gather copies the records of n trials into the lanes.
func (r *Runner) gather(first, n int) {
	orders, stride := &r.trial.orders, r.stride
	if r.shared {
		for i, item := range orders[0][first : first+n] {
			vec.Fill(r.inputs[i*stride:][:len(r.task.Dimensions)+1], r.records[int(item)*stride:])
		}
		return
	}
	for lane, order := range orders {
		for field := 0; field < stride; field += 4 {
			gatherFour(r.inputs[field:], r.records[field:], stride, order[first:first+n], lane)
		}
	}
}

// gatherFour copies four fields of each item's record into one lane.
func gatherFour(inputs []Row, records []float64, stride int, items []int32, lane int) {
	lane &= Lanes - 1 // spares the bounds checks
	at := 0
	for _, item := range items {
		from := int(item) * stride
		rows, record := inputs[at:at+4:at+4], records[from:from+4:from+4]
		rows[0][lane], rows[1][lane], rows[2][lane], rows[3][lane] = record[0], record[1], record[2], record[3]
		at += stride
	}
}

// choose turns scores into probabilities or their logarithms.
func (r *Runner) choose(scores []Row, log bool) {
	switch categories := len(r.task.Categories); {
	case log && categories == 2:
		vec.LogSoftmaxOfTwo(scores)
	case log:
		vec.LogSoftmax(scores, categories)
	case categories == 2:
		vec.SoftmaxOfTwo(scores)
	default:
		vec.Softmax(scores, categories)
	}
	// P becomes (1 − lapse)·P + lapse/K.
	switch chance := 1 / float64(len(r.task.Categories)); {
	case *r.lapse == Row{}:
	case log:
		vec.LogLapse(scores, r.lapse, chance)
	default:
		vec.Lapse(scores, r.lapse, chance)
	}
}
