package fit

import (
	"fmt"
	"math"
	"slices"

	"github.com/cogsim-go/cogsim/internal/random"
	"github.com/cogsim-go/cogsim/model"
	"github.com/cogsim-go/cogsim/tasks"
)

// A Trace is one learner's way through one task.
type Trace struct {
	Task      *tasks.Task
	Items     []int32  // by trial
	Variables []string // of the model's state

	// By trial, before that trial's learning:
	P     [][]float64 // of each category
	State [][]float64
}

// Trace follows one learner through each of the estimate's tasks: the
// participant, or for group data the first simulated learner.
func (e *Estimate) Trace(visit func(*Trace)) error {
	u, pool := e.unit, e.unit.newPool()
	for i, task := range u.tasks {
		t := &Trace{Task: task, Items: make([]int32, task.Len())}
		task.Order(t.Items, random.Nth(u.streamKey(i, u.reported()), 0))
		if err := pool.with(i, [][]float64{e.values}, t.record); err != nil {
			return err
		}
		for trial, p := range t.P {
			if total := sum(p) + sum(t.State[trial]); math.IsNaN(total) || math.IsInf(total, 0) {
				return u.breakdown(e.values, task, trial)
			}
		}
		visit(t)
	}
	return nil
}

func (t *Trace) record(r *model.Runner) {
	tracer, _ := r.Cohort.(model.Tracer)
	categories := len(t.Task.Categories)
	r.Run([][]int32{t.Items}, &model.Listener{
		Before: func(trial int) {
			var names []string
			var values []float64
			if tracer != nil {
				for _, v := range tracer.State() {
					names, values = append(names, v.Name), append(values, v.Values[0])
				}
			}
			if trial > 0 && !slices.Equal(names, t.Variables) {
				panic(fmt.Sprintf("its State must always show the same variables, but %v became %v", t.Variables, names))
			}
			t.Variables, t.State = names, append(t.State, values)
		},
		Hear: func(_, _ int, rows []model.Row) {
			for ; len(rows) > 0; rows = rows[categories:] {
				p := make([]float64, categories)
				for k := range p {
					p[k] = rows[k][0]
				}
				t.P = append(t.P, p)
			}
		},
	})
}
