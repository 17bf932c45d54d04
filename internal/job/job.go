package job

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/cogsim-go/cogsim/fit"
	"github.com/cogsim-go/cogsim/model"
	"github.com/cogsim-go/cogsim/tasks"
)

// A Job is a list of units that add up to a result of type R.
type Job[R any] struct {
	List
	// solve does the units at some places in the list, and saves each.
	solve  func(ctx context.Context, run *Run, places []int, o fit.Options) error
	report func(ctx context.Context, run *Run, o fit.Options) (R, error)
}

// Solve does and saves the units of the run's shard that were not saved before.
func (j *Job[R]) Solve(ctx context.Context, run *Run, o fit.Options) error {
	return j.solve(ctx, run, run.missing(run.note.Shard), o)
}

// Merge does whatever is missing, and returns the result. The run must be of the whole list.
func (j *Job[R]) Merge(ctx context.Context, run *Run, o fit.Options) (result R, err error) {
	missing := float64(run.Missing(Shard{}))
	share := missing / (missing + 0.01*float64(len(j.Keys)))
	if err := j.Solve(ctx, run, o.Part(share)); err != nil {
		return result, err
	}
	return j.report(ctx, run, o.Part(1-share))
}

// Fit returns the job that gives what plan.Fit does, for the models and the
// guessing baseline. The program is as Program names it.
func Fit(program string, plan fit.Plan, study *tasks.Study, models []*model.Spec) (*Job[*fit.Result], error) {
	if study.Loss == tasks.NoData {
		return nil, fmt.Errorf("%s: %w", study.File, fit.ErrNoData)
	}
	units, err := plan.Units(study, fit.WithBaseline(study, models))
	if err != nil {
		return nil, err
	}
	searched := len(units) // the baseline is cheaper to do again than to save
	for searched > 0 && fit.IsBaseline(units[searched-1].Model) {
		searched--
	}
	keys, people := unitKeys(program, units[:searched]), searched/len(models)
	// The list goes person by person, so that every shard has its share of the slow models.
	unitAt := func(place int) int { return place%len(models)*people + place/len(models) }

	j := &Job[*fit.Result]{List: newList(program, study, models)}
	for place := range keys {
		j.Keys = append(j.Keys, keys[unitAt(place)])
	}
	j.solve = func(ctx context.Context, run *Run, places []int, o fit.Options) error {
		for i, place := range places {
			places[i] = unitAt(place)
		}
		return solveUnits(ctx, run, pick(units, places), pick(keys, places), o)
	}
	j.report = func(ctx context.Context, run *Run, o fit.Options) (*fit.Result, error) {
		solutions := append(load[fit.Solution](run, keys), make([]fit.Solution, len(units)-searched)...)
		err := fit.Each(ctx, units[searched:], fit.Options{Jobs: o.Jobs}, func(i int, o fit.Options) (err error) {
			solutions[searched+i], err = units[searched+i].Solve(ctx, o)
			return err
		})
		if err != nil {
			return nil, err
		}
		return fit.Report(ctx, units, solutions, o)
	}
	return j, nil
}

// Recover returns the job that gives what r.Run does. Its units are the refits.
// The fits to real data that they start from are saved too, by whichever shard needs them.
func Recover(program string, r fit.Recovery) (*Job[*fit.Recovered], error) {
	refits, err := r.Refits(nil)
	if err != nil {
		return nil, err
	}
	j := &Job[*fit.Recovered]{List: newList(program, r.Study, r.Models)}
	var sources []*fit.Unit
	if r.NeedsFit() {
		if sources, err = (fit.Plan{}).Units(r.Study, r.Generators()); err != nil { // with the limits of a search
			return nil, err
		}
		j.needs = unitKeys(program, sources)
	}
	keys, order := refitKeys(program, refits, j.needs), make([]int, len(refits))
	for i := range order {
		order[i] = i
	}
	// Refits that start from one fit are neighbours, so that few shards need it.
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(refits[a].Source, refits[b].Source) })
	j.Keys = pick(keys, order)

	j.solve = func(ctx context.Context, run *Run, places []int, o fit.Options) error {
		todo := pick(refits, pick(order, places))
		if sources != nil {
			share, err := centre(ctx, run, todo, sources, j.needs, o)
			if err != nil {
				return err
			}
			o = o.Part(1 - share)
		}
		return fit.EachRefit(ctx, todo, o, func(i int, o fit.Options) error {
			outcome, err := todo[i].Solve(ctx, o)
			if err != nil {
				return err
			}
			return run.save(j.Keys[places[i]], outcome)
		})
	}
	j.report = func(_ context.Context, run *Run, _ fit.Options) (*fit.Recovered, error) {
		return r.Report(refits, load[fit.Outcome](run, keys)), nil
	}
	return j, nil
}

// centre sets the Centre of some refits, which are in order of Source, and returns the share of the work that this took.
func centre(ctx context.Context, run *Run, refits []*fit.Refit, sources []*fit.Unit, keys []Key, o fit.Options) (share float64, err error) {
	var needed []int
	for _, refit := range refits {
		needed = append(needed, refit.Source)
	}
	needed = slices.Compact(needed)
	missing := slices.DeleteFunc(slices.Clone(needed), func(i int) bool { return run.has(keys[i]) })
	share = float64(len(missing)) / float64(max(1, len(missing)+len(refits)))
	if err := solveUnits(ctx, run, pick(sources, missing), pick(keys, missing), o.Part(share)); err != nil {
		return 0, err
	}
	units, solutions := pick(sources, needed), load[fit.Solution](run, pick(keys, needed))
	centres := make([][]fit.Parameter, len(sources))
	err = fit.Each(ctx, units, fit.Options{Jobs: o.Jobs}, func(i int, o fit.Options) error {
		estimate, err := units[i].Evaluate(ctx, solutions[i], o)
		if err == nil {
			centres[needed[i]] = estimate.Parameters
		}
		return err
	})
	for _, refit := range refits {
		refit.Centre = centres[refit.Source]
	}
	return share, err
}

func solveUnits(ctx context.Context, run *Run, units []*fit.Unit, keys []Key, o fit.Options) error {
	return fit.Each(ctx, units, o, func(i int, o fit.Options) error {
		solution, err := units[i].Solve(ctx, o)
		if err != nil {
			return err
		}
		return run.save(keys[i], solution)
	})
}

func newList(program string, study *tasks.Study, models []*model.Spec) List {
	l := List{Program: program, check: func() error { return fit.Check(study, models) }}
	for _, spec := range models {
		l.Models = append(l.Models, spec.Name)
	}
	return l
}

// unitKeys takes the units of one study and plan.
func unitKeys(program string, units []*fit.Unit) []Key {
	keys, models, data := make([]Key, len(units)), memo[*model.Spec]{}, memo[string]{}
	for i, u := range units {
		keys[i] = keyOf("fit", program, modelKey(models, u.Model), data.key(u.Participant, u.Inputs))
	}
	return keys
}

// refitKeys lets the key of a refit's source stand for its Centre, so that all keys are known before any work.
func refitKeys(program string, refits []*fit.Refit, sources []Key) []Key {
	type dataSet struct {
		generating *model.Spec
		name       string
		own        bool
	}
	keys, models, data := make([]Key, len(refits)), memo[*model.Spec]{}, memo[dataSet]{}
	for i, r := range refits {
		var source Key
		if sources != nil {
			source = sources[r.Source]
		}
		keys[i] = keyOf("refit", program, modelKey(models, r.Generating), modelKey(models, r.Model), source,
			data.key(dataSet{r.Generating, r.Name, r.Own}, r.Inputs))
	}
	return keys
}

// A memo hashes inputs that many units share only once.
type memo[K comparable] map[K]Key

func (m memo[K]) key(id K, inputs func() any) Key {
	if _, known := m[id]; !known {
		m[id] = keyOf(inputs())
	}
	return m[id]
}

func modelKey(models memo[*model.Spec], spec *model.Spec) Key {
	return models.key(spec, func() any { return fit.ModelInputs(spec) })
}

func pick[T any](all []T, indices []int) []T {
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = all[index]
	}
	return picked
}
