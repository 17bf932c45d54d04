package fit

import (
	"context"
	"slices"

	"github.com/cogsim-go/cogsim/internal/search"
)

// A finding is what a search saw on its way.
type finding struct {
	search.Result
	doubts []Diagnostic
}

// search fits the simpler models first, then the unit as a whole, and then each condition by itself.
func (u *Unit) search(ctx context.Context, f objective, o Options) (best candidate, found finding, err error) {
	start := u.space.start()
	u.space.normalise(start)
	known := [][]float64{start}

	simpler, conditions := u.simpler(), u.space.conditions()
	o = o.Part(1 / float64(len(simpler)+1+min(len(conditions), 1)))
	for _, inner := range simpler {
		c, err := inner.best(ctx, o)
		if err != nil {
			return best, found, err
		}
		known = append(known, c.values)
	}
	if best, found, err = u.minimize(ctx, f, known, o); err != nil || conditions == nil {
		return best, found, err
	}
	best, err = u.refine(ctx, f, best, &found, o.Part(1/float64(len(conditions))))
	return best, found, err
}

// minimize searches the whole space. The known candidates are starts and
// finalists. If the starts disagree and the loss is cheap, it searches again.
func (u *Unit) minimize(ctx context.Context, f objective, known [][]float64, o Options) (best candidate, found finding, err error) {
	problem := u.problem(ctx, f, known, o)
	if found.Result, err = search.MinimizeAround(problem, u.space.focus()); err != nil {
		return best, found, err
	}
	if found.doubts = u.disagreement(found.Result); found.doubts != nil && !u.noisy() {
		problem.Key, problem.Starts, problem.Progress = u.key("second search"), problem.Starts[:1], func(float64) {}
		second, err := search.MinimizeAround(problem, u.space.focus())
		if err != nil {
			return best, found, err
		}
		found.Result = found.Merge(second)
		found.doubts = u.disagreement(found.Result)
	}
	var finalists [][]float64
	for _, point := range found.Finalists {
		finalists = append(finalists, u.space.at(point.At))
	}
	best, err = u.choose(ctx, f, append(finalists, known...))
	return best, found, err
}

func (u *Unit) problem(ctx context.Context, f objective, starts [][]float64, o Options) search.Problem {
	p := search.Problem{
		Func: u.searchFunc(ctx, f, u.space.decode), Key: u.key("search"), Progress: o.progress,
		Tolerance: u.tolerance(), Reach: func(lowest float64) float64 { return 10 * u.matters(lowest) }, Effort: u.effort(),
	}
	for _, values := range starts {
		p.Starts = append(p.Starts, u.space.encode(values))
	}
	return p
}

// simpler returns the unit with each of its free Nested parameters in turn
// fixed at its lower bound. Their solutions are among this unit's finalists, so
// that freeing such a parameter never makes a fit worse. Where predictions rest
// on random learners that could not be promised, and it returns none.
func (u *Unit) simpler() (units []*Unit) {
	if u.noisy() {
		return nil
	}
	for i, p := range u.Model.Params {
		if !p.Nested || !p.Free {
			continue
		}
		spec := *u.Model
		spec.Params = slices.Clone(spec.Params)
		spec.Params[i].Free, spec.Params[i].Start = false, p.Min
		if space, err := newSpace(&spec, u.tasks); err == nil {
			units = append(units, &Unit{Model: &spec, Participant: u.Participant, dataset: u.dataset, space: space})
		}
	}
	return units
}

// refine searches each condition's own parameters with the others held still.
// A search of all at once would have to hit every condition's best basin together.
func (u *Unit) refine(ctx context.Context, f objective, best candidate, found *finding, o Options) (candidate, error) {
	values, own := best.values, 0
	var doubts []Diagnostic
	for _, condition := range u.space.conditions() {
		part := &Unit{Model: u.Model, Participant: u.Participant, dataset: u.only(condition), space: u.space.of(condition, values)}
		c, seen, err := part.minimize(ctx, part.newObjective(o.Jobs), [][]float64{values}, o)
		if err != nil {
			return best, err
		}
		for _, d := range seen.doubts {
			d.Message = "in condition " + condition + ", " + d.Message
			doubts = append(doubts, d)
		}
		values, own = c.values, own+part.space.dims
	}
	if own == u.space.dims { // nothing is shared, so the first search's doubts are settled
		found.doubts = doubts
	}
	polished, err := search.Polish(u.problem(ctx, f, [][]float64{values}, o))
	if err != nil {
		return best, err
	}
	return u.choose(ctx, f, [][]float64{u.space.at(polished), values, best.values})
}

// conditions lists those with free parameters of their own, if there are several.
func (s *space) conditions() []string {
	conditions, _ := groupBy(s.axes, func(a axis) string { return s.params[a.first].Condition })
	if conditions = slices.DeleteFunc(conditions, func(c string) bool { return c == "" }); len(conditions) < 2 {
		return nil
	}
	return conditions
}

// of returns the space in which only one condition's own parameters move from some values.
func (s *space) of(condition string, values []float64) *space {
	part := &space{params: s.with(values), slots: s.slots}
	for _, a := range s.axes {
		if s.params[a.first].Condition == condition {
			part.axes, part.dims = append(part.axes, a), part.dims+a.dims()
		}
	}
	return part
}

// only returns the part of the data that one condition's parameters bear on.
func (d *dataset) only(condition string) *dataset {
	if slices.ContainsFunc(d.cells, func(c cell) bool { return c.Condition == "" }) {
		return d
	}
	part := *d
	part.tasks, part.bins = nil, nil
	for i, t := range d.tasks {
		if t.Condition != condition {
			continue
		}
		if part.tasks = append(part.tasks, t); d.bins != nil {
			part.bins = append(part.bins, d.bins[i])
		}
	}
	return &part
}
