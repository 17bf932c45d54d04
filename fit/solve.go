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

// Solve searches the whole range of the free parameters for the lowest loss,
// and carries out the unit's Plan. The solution depends on neither
// Options.Jobs nor any other unit.
func (u *Unit) Solve(ctx context.Context, o Options) (s Solution, err error) {
	if u.study.Loss == tasks.NoData {
		return s, fmt.Errorf("%s: %w", u.study.File, ErrNoData)
	}
	o = o.Part(1 / u.Plan.searches())
	if s = u.Start(); u.space.dims > 0 {
		if s, err = u.estimate(ctx, o); err != nil {
			return s, err
		}
	}
	err = u.crossValidate(ctx, &s, o)
	return s, err
}

func (u *Unit) estimate(ctx context.Context, o Options) (Solution, error) {
	f := u.newObjective(o.Jobs)
	best, found, err := u.search(ctx, f, o)
	if err != nil {
		return Solution{}, err
	}
	e := &estimator{Unit: u, f: f, doubts: found.doubts}
	if err = e.moveTo(ctx, best); err == nil && u.Plan.Intervals {
		err = e.profile(ctx, found.Result, o.Part(profileCost))
	}
	return Solution{
		Values: e.fit.values, Intervals: e.intervals,
		Diagnostics: slices.Concat(u.atBounds(e.fit.values), e.doubts, e.sharp, e.remarks),
	}, err
}

// An estimator holds a unit's best fit so far, and what is known of it.
type estimator struct {
	*Unit
	f         objective
	fit       candidate
	intervals []Interval
	doubts    []Diagnostic // about the search
	sharp     []Diagnostic // if the fit is a needle
	remarks   []Diagnostic // about the intervals
}

func (e *estimator) moveTo(ctx context.Context, best candidate) (err error) {
	e.fit = best
	e.sharp, err = e.needle(ctx, e.f, best)
	return err
}

func (u *Unit) effort() int {
	if !u.study.TrialLevel && u.Participant == "" && !u.noisy() {
		return 4 // one learner for each condition costs next to nothing
	}
	return 1
}

// noisy reports whether the loss depends on which learners are simulated.
func (u *Unit) noisy() bool {
	for task := range u.bins {
		if u.learners(task, sample{learners: 2}) > 1 {
			return true
		}
	}
	return false
}

// searchFunc returns the objective as a function on the unit cube.
func (u *Unit) searchFunc(ctx context.Context, f objective, decode func(values, point []float64)) search.Func {
	var candidates [][]float64
	return func(points [][]float64, stage search.Stage) ([]float64, error) {
		for i, point := range points {
			if i == len(candidates) {
				candidates = append(candidates, u.space.start())
			}
			decode(candidates[i], point)
		}
		return f.losses(ctx, candidates[:len(points)], u.sampleFor(searchStream, stageSizes[stage]))
	}
}

// tolerance is a gain in loss too small to take another step for.
func (u *Unit) tolerance() float64 {
	gain := 1e-4
	if u.study.Loss == tasks.SSE {
		gain = 1e-6
	}
	if u.noisy() {
		return 20 * gain
	}
	return gain
}

// A sampleSize spends about so many trials on a candidate, within limits on the
// learners. Short studies are noisier, and so get more learners.
type sampleSize struct{ trials, least, most int }

var (
	stageSizes = map[search.Stage]sampleSize{
		search.Surveying: {8_000, 4, 32},
		search.Searching: {16_000, 8, 64},
		search.Polishing: {300_000, 64, 768},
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
	values []float64
	loss   float64
}

// choose returns the best finalist, on learners that the search has not met.
func (u *Unit) choose(ctx context.Context, f objective, finalists [][]float64) (candidate, error) {
	losses, err := f.losses(ctx, finalists, u.sampleFor(choiceStream, choiceSize))
	if err != nil {
		return candidate{}, err
	}
	ranked := make([]candidate, len(finalists))
	for i, loss := range losses {
		if math.IsNaN(loss) {
			loss = math.Inf(1)
		}
		ranked[i] = candidate{finalists[i], loss}
	}
	slices.SortStableFunc(ranked, func(a, b candidate) int { return cmp.Compare(a.loss, b.loss) })

	// A candidate near divergence can still break down in a learner of the report.
	for ; !u.study.TrialLevel && len(ranked) > 1; ranked = ranked[1:] {
		loss, err := f.losses(ctx, [][]float64{ranked[0].values}, u.reported())
		if err != nil || !math.IsNaN(loss[0]) {
			return ranked[0], err
		}
	}
	return ranked[0], nil
}
