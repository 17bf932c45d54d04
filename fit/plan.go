package fit

import (
	"context"
	"fmt"

	"github.com/cogsim-go/cogsim/model"
	"github.com/cogsim-go/cogsim/tasks"
)

// A Plan is what a fit does beyond finding the best parameters. Unlike Options, it shapes the result.
type Plan struct {
	Intervals bool // give 95% profile-likelihood intervals
	Folds     int  // cross-validate trial-level data in so many folds, from 2 to MaxFolds; 0 does not
}

// MaxFolds limits Plan.Folds. Each fold costs a whole fit.
const MaxFolds = 1000

// profileCost is the usual work of a unit's intervals, in searches.
const profileCost = 2

func (p Plan) searches() float64 {
	if p.Intervals {
		return float64(1 + profileCost + p.Folds)
	}
	return float64(1 + p.Folds)
}

// Units is like the function Units, for units that follow the plan.
func (p Plan) Units(study *tasks.Study, models []*model.Spec) ([]*Unit, error) {
	switch {
	case p.Folds == 0:
	case p.Folds < 2 || p.Folds > MaxFolds:
		return nil, fmt.Errorf("cannot cross-validate in %d folds; use 2 to %d", p.Folds, MaxFolds)
	case !study.TrialLevel:
		return nil, fmt.Errorf("%s: cross-validation holds out single responses, so it needs [trials]; compare fits to proportions by AIC and BIC", study.File)
	}
	units, err := Units(study, models)
	for _, u := range units {
		u.Plan = p
		if err := u.checkFree(); err != nil {
			return nil, err
		}
	}
	return units, err
}

// Fit is like the function Fit, and follows the plan.
func (p Plan) Fit(ctx context.Context, study *tasks.Study, models []*model.Spec, o Options) (*Result, error) {
	units, err := p.Units(study, models)
	if err != nil {
		return nil, err
	}
	solutions := make([]Solution, len(units))
	err = Each(ctx, units, o.Part(0.98), func(i int, o Options) (err error) {
		solutions[i], err = units[i].Solve(ctx, o)
		return err
	})
	if err != nil {
		return nil, err
	}
	return Report(ctx, units, solutions, o.Part(0.02))
}
