package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cogsim-go/cogsim/internal/parallel"
	"github.com/cogsim-go/cogsim/internal/random"
	"github.com/cogsim-go/cogsim/model"
	"github.com/cogsim-go/cogsim/tasks"
)

// A Refit is the unit of work of a recovery: one model fitted to one simulated
// data set. Its outcome depends only on the study, the two models, Name and Centre.
type Refit struct {
	Generating, Model *model.Spec
	Name              string // of the data set
	Own               bool   // whether Model is the one that Generating stands for
	// Centre holds the fitted parameters that the generating ones are drawn around, or nil.
	Centre []Parameter
	Source int // which of the Units of the study and the Generators has the Centre

	seat  seat
	data  *dataset // the real one, if the simulated one is counts
	study *tasks.Study
}

// EachRefit calls work for every refit, with the options that it should use.
func EachRefit(ctx context.Context, refits []*Refit, o Options, work func(i int, o Options) error) error {
	if len(refits) > 0 && refits[0].data != nil {
		o.Jobs = refits[0].data.workers(o.Jobs)
	}
	return parallel.For(ctx, o.Jobs, len(refits), func(_, i int) error {
		part := o.Part(1 / float64(len(refits)))
		part.Jobs = max(1, parallel.Workers(o.Jobs)/len(refits))
		return work(i, part)
	})
}

// An Outcome is what a refit found.
type Outcome struct {
	Score // K, N and the loss, with AIC and BIC for a likelihood
	// Failed tells that no parameters of the model can give the data, so that it has no loss.
	Failed bool
	// Redrawn counts the generating parameters that were passed over because the model broke down.
	Redrawn int
	Values  []RecoveredValue // of the free parameters, in a model's Own refits
}

// A RecoveredValue is a fitted parameter beside the value that made the data.
type RecoveredValue struct {
	Parameter
	True float64
}

// Solve simulates the data set and fits it. The outcome depends on neither Options.Jobs nor any other refit.
func (r *Refit) Solve(ctx context.Context, o Options) (out Outcome, err error) {
	const mostDraws = 100
	source, err := r.seat.take(r.study, r.Generating, r.Name)
	if err != nil {
		return out, err
	}
	var (
		truth []float64
		data  *dataset
		key   = random.Key(r.study.Seed, "recover", r.Name)
		rng   = random.Stream(random.Key(key, "parameters"))
	)
	for ; ; out.Redrawn++ {
		truth = source.draw(r.Centre, &rng)
		if data, err = r.simulate(ctx, source, truth, key, o); !errors.As(err, new(brokenError)) || out.Redrawn == mostDraws {
			break
		}
	}
	if err != nil {
		return out, err
	}

	units, err := unitsOf([]*dataset{data}, []*model.Spec{r.Model})
	if err != nil {
		return out, err
	}
	u := units[0]
	if err := u.checkFree(); err != nil {
		return out, err
	}
	best, err := u.best(ctx, o)
	if err != nil {
		return out, err
	}
	out.K, out.N = u.space.dims, u.responses()
	switch out.Failed = math.IsInf(best.loss, 1); {
	case out.Failed:
		return out, nil
	case u.study.Loss == tasks.SSE:
		out.SSE = best.loss
	default:
		out.NLL = best.loss
		out.penalise()
	}
	if r.Own {
		fitted := u.space.with(best.values)
		for i, x := range u.valuesIn(source.space.with(truth)) {
			if fitted[i].Free && !math.IsNaN(x) {
				out.Values = append(out.Values, RecoveredValue{fitted[i], x})
			}
		}
	}
	return out, nil
}

// draw returns values spread evenly over the free parameters' ranges or, given
// a centre, a fifth of the way from there to such a point.
func (u *Unit) draw(centre []Parameter, rng *random.Stream) []float64 {
	const spread = 0.2
	point := u.space.scatter(rng)
	values := u.space.at(point)
	if centre == nil {
		return values
	}
	middle := u.adopt(centre)
	at := u.space.encode(middle)
	for _, f := range u.space.frames() {
		if i := f.parameter(); f.axis.setting.Per == model.Scalar {
			values[i] = f.axis.scalar(math.FMA(spread, point[f.coordinate]-at[f.coordinate], at[f.coordinate]))
		} else {
			values[i] = math.FMA(spread, values[i]-middle[i], middle[i])
		}
	}
	return values
}

// simulate returns the data that a unit gives at some values.
func (r *Refit) simulate(ctx context.Context, source *Unit, values []float64, key uint64, o Options) (data *dataset, err error) {
	study := *r.study
	if r.data == nil {
		study.TrialLevel, study.Loss = true, tasks.NLL
		data = &dataset{study: &study, name: r.Name}
		data.tasks, err = source.respond(values, key)
		return data, err
	}

	source.dataset = r.data
	tallies, err := source.newSimulator(o.Jobs).tallies(ctx, [][]float64{values}, sample{path("recover", r.Name), study.Learners})
	if err != nil {
		return nil, err
	}
	study.Rows, data = slices.Clone(study.Rows), new(*r.data)
	data.study, data.cells = &study, slices.Clone(data.cells)
	rng := random.Stream(random.Key(key, "responses"))
	for i, t := range tallies[0] {
		c := &data.cells[i]
		switch total := t.total(study.Rows[c.rows[0]].Response); {
		case math.IsNaN(total):
			return nil, brokenError{fmt.Errorf("%s: the model breaks down; lower the max of its learning rates", source.describe(values))}
		case total == 0:
			return nil, c.unmet(&study)
		}
		c.resample(&study, t, &rng)
	}
	return data, nil
}

// resample replaces the cell's observations by as many responses drawn from a tally.
func (c *cell) resample(study *tasks.Study, t tally, rng *random.Stream) {
	from, to := t.alternatives(study.Rows[c.rows[0]].Response)
	counts, n := newTally(study), max(1, math.Round(c.N))
	for range int(n) {
		counts[from+pick(t[from:to], rng)]++
	}
	for _, i := range c.rows {
		study.Rows[i].Observed = counts[outcome(study.Rows[i].Response)] / n
	}
	if c.counts = nil; study.Loss == tasks.NLL {
		c.count(study)
	}
}
