package fit

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/cogsim-go/cogsim/internal/random"
	"github.com/cogsim-go/cogsim/tasks"
)

// A Fold is one round of cross-validation.
type Fold struct {
	Values []float64 // fitted without the fold's responses
	NLL    float64   // of those responses, unless they are Impossible at these values
	// Impossible tells that a response has probability 0, or that the model breaks down.
	Impossible bool
}

func heldOut(folds []Fold) (nll float64) {
	for _, f := range folds {
		if nll += f.NLL; f.Impossible {
			return math.Inf(1)
		}
	}
	return nll
}

// crossValidate fits once for each fold. Every search starts afresh, since the
// fit to all the data would carry the held-out responses with it.
func (u *Unit) crossValidate(ctx context.Context, s *Solution, o Options) error {
	for fold := range u.Plan.Folds {
		train, test := u.split(fold)
		if test.responses() == 0 {
			continue
		}
		best, err := train.best(ctx, o)
		if err != nil {
			return err
		}
		nll, err := test.newObjective(o.Jobs).losses(ctx, [][]float64{best.values}, sample{})
		if err != nil {
			return err
		}
		f := Fold{Values: best.values, Impossible: !(nll[0] < math.Inf(1))}
		if f.Impossible {
			s.Diagnostics = append(s.Diagnostics, Diagnostic{Kind: Unpredicted, Message: fmt.Sprintf("there is no cross-validated nll: fitted without fold %d, "+
				"the model breaks down or gives one of its responses probability 0; give it a lapse, or lower the max of its learning rates", fold+1)})
		} else {
			f.NLL = nll[0]
		}
		s.Folds = append(s.Folds, f)
	}
	return nil
}

// best returns the unit's best values and their loss, with no diagnostics.
func (u *Unit) best(ctx context.Context, o Options) (candidate, error) {
	f := u.newObjective(o.Jobs)
	if u.space.dims == 0 {
		return u.choose(ctx, f, [][]float64{u.space.start()})
	}
	best, _, err := u.search(ctx, f, o)
	return best, err
}

// split returns the unit without a fold's responses, and with only those. In
// both, every trial still teaches. Each run of as many scored trials as there
// are folds gives one to each, at random, so that all folds span the whole of
// learning and none falls in step with a repeating order. All models get the same folds.
func (u *Unit) split(fold int) (train, test *Unit) {
	var kept, held []*tasks.Task
	for _, t := range u.tasks {
		deck := random.NewDeck(u.Plan.Folds, random.Key(u.study.Seed, "folds", t.Participant, t.Condition))
		in, out := *t, *t
		in.Responses, out.Responses = slices.Clone(t.Responses), slices.Repeat([]int32{tasks.None}, len(t.Responses))
		for trial, response := range t.Responses {
			if response != tasks.None && deck.Next() == fold {
				in.Responses[trial], out.Responses[trial] = tasks.None, response
			}
		}
		kept, held = append(kept, &in), append(held, &out)
	}
	on := func(trials []*tasks.Task) *Unit {
		return &Unit{Model: u.Model, Participant: u.Participant, dataset: &dataset{study: u.study, name: u.name, tasks: trials}, space: u.space}
	}
	return on(kept), on(held)
}
