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

// A Recovery simulates a study with each model, and refits every simulated
// data set with every model. A data set is what one set of parameters has to
// explain: one person's responses, or a whole group's.
type Recovery struct {
	Study  *tasks.Study
	Models []*model.Spec
	// Generating has each of the Models as it makes the data, perhaps with other ranges. Nil means the same.
	Generating []*model.Spec
	// FromRanges draws parameters from their whole ranges, as happens anyway without data, and not around the fitted ones.
	FromRanges bool
	// N counts the data sets of each model: for each condition, if people are simulated in a design. 0 picks a number.
	N int
}

// MaxRefits limits the fits in a recovery: its data sets times its models.
const MaxRefits = 1_000_000

// NeedsFit reports whether the generating models must first be fitted to the study's data.
func (r Recovery) NeedsFit() bool { return r.Study.Loss != tasks.NoData && !r.FromRanges }

// Generators returns the models that make the data.
func (r Recovery) Generators() []*model.Spec {
	if r.Generating == nil {
		return r.Models
	}
	return r.Generating
}

// Counts reports whether the data sets are new counts for the study's own cells. Otherwise they are trials.
func (r Recovery) Counts() bool {
	s := r.Study
	return !s.TrialLevel && s.Loss != tasks.NoData && !slices.ContainsFunc(s.Cells, func(c tasks.Cell) bool { return c.N == 0 })
}

// Groups reports whether a data set is a whole study's, and not one person's.
func (r Recovery) Groups() bool {
	if r.Counts() {
		return owner(r.Study, r.Study.Cells[0].Participant) == ""
	}
	return r.Study.TrialLevel && r.Study.Pooled
}

// Loss returns what the refits minimise.
func (r Recovery) Loss() tasks.Loss {
	if r.Counts() {
		return r.Study.Loss
	}
	return tasks.NLL
}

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

// seats returns the seats, the number of data sets for each model, and the datasets that the seats' units refer to.
func (r Recovery) seats() (seats []seat, n int, datasets []*dataset, err error) {
	const people, groups = 100, 20
	if datasets = designOf(r.Study); r.NeedsFit() || r.Counts() {
		if datasets, err = datasetsOf(r.Study); err != nil {
			return nil, 0, nil, err
		}
	}
	if n = r.N; r.Counts() || r.Study.TrialLevel {
		for i, d := range datasets {
			seats = append(seats, seat{d.name, d.tasks, i})
			if size := d.sampleSize(); size > tasks.MaxReplayedTrials {
				return nil, 0, nil, fmt.Errorf("%s: %.0f responses are above the limit of %d in a simulated data set; check n", r.Study.File, size, tasks.MaxReplayedTrials)
			}
		}
		if n == 0 {
			n = max(len(seats), groups)
		}
	} else {
		seats = seatsOf(datasets)
		if n == 0 {
			n = (people + len(seats) - 1) / len(seats)
		}
		n = headcount(r.Study, seats, n)
	}
	if refits := n * len(r.Models) * len(r.Models); refits > MaxRefits {
		return nil, 0, nil, fmt.Errorf("%d data sets from each of %d models make %d fits, above the limit of %d; use fewer participants or models", n, len(r.Models), refits, MaxRefits)
	}
	return seats, n, datasets, nil
}

// sampleSize returns the number of responses behind a dataset's counts.
func (d *dataset) sampleSize() (n float64) {
	for _, c := range d.cells {
		n += c.N
	}
	return n
}

// Refits lists the work, by generating model, then data set, then fitted model.
// If NeedsFit, it takes the fit of the Generators, or leaves each Centre to the caller; otherwise nil.
func (r Recovery) Refits(fitted *Result) ([]*Refit, error) {
	seats, n, datasets, err := r.seats()
	if err != nil {
		return nil, err
	}
	var refits []*Refit
	for g, generating := range r.Generators() {
		for i := range n {
			refit := Refit{Generating: generating, study: r.Study}
			refit.seat, refit.Name = sit(generating, seats, i)
			refit.Source = g*len(datasets) + refit.seat.unit
			if fitted != nil {
				refit.Centre = fitted.Models[g].Estimates[refit.seat.unit].Parameters
			}
			if r.Counts() {
				refit.data = datasets[refit.seat.unit]
			}
			for m, spec := range r.Models {
				refit.Model, refit.Own = spec, m == g
				refits = append(refits, new(refit))
			}
		}
	}
	return refits, nil
}

// Run does the whole recovery.
func (r Recovery) Run(ctx context.Context, o Options) (*Recovered, error) {
	_, n, datasets, err := r.seats()
	if err != nil {
		return nil, err
	}
	var fitted *Result
	if r.NeedsFit() {
		data := float64(len(datasets))
		share := data / (data + float64(n*len(r.Models)))
		if fitted, err = Fit(ctx, r.Study, r.Generators(), o.Part(share)); err != nil {
			return nil, err
		}
		o = o.Part(1 - share)
	}
	refits, err := r.Refits(fitted)
	if err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(refits))
	err = EachRefit(ctx, refits, o, func(i int, o Options) (err error) {
		outcomes[i], err = refits[i].Solve(ctx, o)
		return err
	})
	if err != nil {
		return nil, err
	}
	return r.Report(refits, outcomes), nil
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
		for i, x := range u.lookUp(source.space.with(truth)) {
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
