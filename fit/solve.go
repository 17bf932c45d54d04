package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cogsim-go/cogsim/internal/search"
	"github.com/cogsim-go/cogsim/tasks"
)

// An objective gives the loss of each candidate's values. NaN and +Inf mark bad candidates.
type objective interface {
	losses(ctx context.Context, candidates [][]float64, from sample) ([]float64, error)
}

func (u *Unit) newObjective(jobs int) objective {
	if u.study.TrialLevel {
		return u.newReplayer(jobs)
	}
	return u.newSimulator(jobs)
}

// ErrNoData is the error of fitting a study that has no observations.
var ErrNoData = errors.New("there are no data to fit; add [observed], or [trials] with a response, or use run to see the models' predictions")

// Solve searches the whole range of the free parameters for the lowest loss.
// The solution depends on neither Options.Jobs nor any other unit.
func (u *Unit) Solve(ctx context.Context, o Options) (Solution, error) {
	if u.study.Loss == tasks.NoData {
		return Solution{}, fmt.Errorf("%s: %w", u.study.File, ErrNoData)
	}
	if u.space.dims == 0 {
		return u.Start(), nil
	}
	f := u.newObjective(o.Jobs)
	finalists, err := search.Minimize(search.Problem{
		Func:  u.searchFunc(ctx, f),
		Start: u.space.encode(u.space.start()), Key: u.key("search"),
		Tolerance: u.tolerance(), Progress: o.Progress,
	})
	if err != nil {
		return Solution{}, err
	}
	ranked, err := u.choose(ctx, f, finalists)
	if err != nil {
		return Solution{}, err
	}
	best := ranked[0]
	needle, err := u.needle(ctx, f, best)
	return Solution{best.values, slices.Concat(u.atBounds(best.values), u.disagreement(ranked), needle)}, err
}

// searchFunc returns the objective as a function on the unit cube.
func (u *Unit) searchFunc(ctx context.Context, f objective) search.Func {
	var candidates [][]float64
	return func(points [][]float64, stage search.Stage) ([]float64, error) {
		for i, point := range points {
			if i == len(candidates) {
				candidates = append(candidates, u.space.start())
			}
			u.space.decode(candidates[i], point)
		}
		return f.losses(ctx, candidates[:len(points)], u.sampleFor(searchStream, stageSizes[stage]))
	}
}

// tolerance is a difference in loss too small to search for.
func (u *Unit) tolerance() float64 {
	if u.study.Loss == tasks.SSE {
		return 1e-5
	}
	return 1e-2
}

// A sampleSize spends about so many trials on a candidate, within limits on the
// learners. Short studies are noisier, and so get more learners.
type sampleSize struct{ trials, least, most int }

var (
	stageSizes = map[search.Stage]sampleSize{
		search.Surveying: {12_000, 4, 32},
		search.Racing:    {25_000, 8, 96},
		search.Polishing: {400_000, 64, 2048},
	}
	choiceSize = sampleSize{1_500_000, 256, 4096}
)

func (u *Unit) sampleFor(stream string, size sampleSize) sample {
	if u.study.TrialLevel {
		return sample{}
	}
	trials := 0
	for _, t := range u.tasks {
		trials += t.Len()
	}
	return sample{stream, min(max(size.trials/trials, size.least), size.most)}
}

// A candidate is a full set of values with its loss.
type candidate struct {
	values  []float64
	loss    float64
	isStart bool
}

// choose ranks the search's finalists and the start, on learners that the search has not met.
func (u *Unit) choose(ctx context.Context, f objective, finalists []search.Point) ([]candidate, error) {
	all := make([][]float64, len(finalists)+1)
	for i := range all {
		if all[i] = u.space.start(); i < len(finalists) {
			u.space.decode(all[i], finalists[i].At)
		} else {
			u.space.normalise(all[i])
		}
	}
	losses, err := f.losses(ctx, all, u.sampleFor(choiceStream, choiceSize))
	if err != nil {
		return nil, err
	}
	ranked := make([]candidate, len(all))
	for i, loss := range losses {
		if math.IsNaN(loss) {
			loss = math.Inf(1)
		}
		ranked[i] = candidate{all[i], loss, i == len(finalists)}
	}
	slices.SortStableFunc(ranked, func(a, b candidate) int { return cmp.Compare(a.loss, b.loss) })

	// A candidate near divergence can still break down in a learner of the report.
	for !u.study.TrialLevel && len(ranked) > 1 {
		loss, err := f.losses(ctx, [][]float64{ranked[0].values}, u.reported())
		if err != nil || !math.IsNaN(loss[0]) {
			return ranked, err
		}
		ranked = ranked[1:]
	}
	return ranked, nil
}
