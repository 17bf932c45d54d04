package fit

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/cogsim-go/cogsim/internal/parallel"
	"github.com/cogsim-go/cogsim/internal/search"
	"github.com/cogsim-go/cogsim/tasks"
)

// Cutoff is the rise in nll at the ends of a 95% interval: half the 95th percentile of χ² with one degree of freedom.
const Cutoff = 1.920729410347062

// A profiler finds a unit's profiles. All their losses come from the learners
// that the search met, so that differences between them are not noise.
type profiler struct {
	*estimator
	frames   []frame
	profiles []*search.Profile // nil where the frame mirrors the one before
	ends     [][2]search.End
}

// profile finds the intervals, or says why there are none. It may improve the fit.
func (e *estimator) profile(ctx context.Context, found search.Result, o Options) error {
	if e.study.Loss == tasks.SSE {
		e.remarks = e.noLikelihood()
		return nil
	}
	if math.IsInf(e.fit.loss, 1) { // the report says what is wrong
		return nil
	}
	p, first := &profiler{estimator: e, frames: e.space.frames()}, e.fit.loss
	p.profiles, p.ends = make([]*search.Profile, len(p.frames)), make([][2]search.End, len(p.frames))
	if e.sharp == nil {
		if err := p.run(ctx, found, o); err != nil {
			return err
		}
	}
	if gain := first - e.fit.loss; gain > e.matters(e.fit.loss) {
		e.doubts = []Diagnostic{{Kind: Improved, Message: fmt.Sprintf("profiling found a fit that is %.2g lower in nll than the search's, "+
			"and that one is reported. A better one yet may exist, so try another seed", gain)}}
	}
	if e.sharp != nil {
		e.remarks = []Diagnostic{{Kind: NoInterval, Message: "no intervals are given, since the best fit is a needle"}}
		return nil
	}
	e.intervals = p.gather()
	e.remarks = slices.Concat(p.poorlyDetermined(), p.tradeOffs())
	return nil
}

// run places the ends of every profile, unless it finds that the best fit is a needle.
func (p *profiler) run(ctx context.Context, found search.Result, o Options) error {
	starts := [][]float64{p.fit.values}
	for _, basin := range found.Basins() {
		starts = append(starts, p.space.at(basin.At))
	}
	err := p.each(ctx, o.Part(0.5), func(i int, f frame) error {
		p.profiles[i] = search.NewProfile(search.Problem{
			Func: p.searchFunc(ctx, p.newObjective(1), f.decode), Starts: f.encodeAll(starts),
			Key: p.key("profile"), Tolerance: Cutoff / 500, Effort: p.effort(),
		}, Cutoff)
		return p.profiles[i].Scan()
	})

	const mostRounds = 6
	for round, share := 0, 0.5; round < mostRounds && err == nil; round, share = round+1, 0 {
		before := p.fit.loss
		if err = p.improve(ctx); err != nil || p.sharp != nil {
			return err
		}
		if round > 0 && p.fit.loss == before {
			break
		}
		low := p.within()
		err = p.each(ctx, o.Part(share), func(i int, f frame) (err error) {
			p.ends[i], err = p.profiles[i].Refine(f.encode(p.fit.values), f.encodeAll(low))
			return err
		})
	}
	if err != nil || !p.noisy() {
		return err
	}
	return p.each(ctx, o.Part(0), func(i int, f frame) (err error) { // so far a few learners have stood for all
		p.ends[i], err = p.profiles[i].Sharpen(f.encode(p.fit.values))
		return err
	})
}

// each does some work for every profile, on a core each.
func (p *profiler) each(ctx context.Context, o Options, work func(i int, f frame) error) error {
	return parallel.For(ctx, o.Jobs, len(p.frames), func(_, i int) error {
		defer o.progress(1 / float64(len(p.frames)))
		if p.frames[i].mirrors() {
			return nil
		}
		return work(i, p.frames[i])
	})
}

// within returns the values of every profile's points that lie within the cutoff.
func (p *profiler) within() (low [][]float64) {
	for i, profile := range p.profiles {
		if profile == nil {
			continue
		}
		for _, point := range profile.Points() {
			if point.Loss <= Cutoff {
				low = append(low, p.frames[i].values(point.At))
			}
		}
	}
	return low
}

// improve moves to a better fit, if the profiles lead to one.
func (p *profiler) improve(ctx context.Context) error {
	var lowest [][]float64
	for i, profile := range p.profiles {
		if profile != nil {
			lowest = append(lowest, p.frames[i].values(profile.Best()))
		}
	}
	leader, err := p.choose(ctx, p.f, lowest)
	if err != nil || p.fit.loss-leader.loss <= 10*p.tolerance() {
		return err
	}
	polished, err := search.Polish(search.Problem{
		Func: p.searchFunc(ctx, p.f, p.space.decode), Tolerance: p.tolerance(), Starts: [][]float64{p.space.encode(leader.values)},
	})
	if err != nil {
		return err
	}
	if leader, err = p.choose(ctx, p.f, [][]float64{p.space.at(polished), leader.values}); err != nil {
		return err
	}
	return p.moveTo(ctx, leader)
}

// endValues returns all the values at the lower and the upper end of a frame's interval.
func (p *profiler) endValues(i int) (lower, upper []float64) {
	if p.frames[i].mirrors() {
		upper, lower = p.endValues(i - 1)
		return lower, upper
	}
	return p.frames[i].values(p.ends[i][0].At), p.frames[i].values(p.ends[i][1].At)
}

func (p *profiler) gather() []Interval {
	intervals := make([]Interval, len(p.frames))
	for i, f := range p.frames {
		in, source := &intervals[i], i
		lower, upper := p.endValues(i)
		in.Parameter, in.Lower, in.Upper = f.parameter(), lower[f.parameter()], upper[f.parameter()]
		if f.mirrors() {
			source--
		}
		in.LowerOpen, in.UpperOpen = p.ends[source][0].Open, p.ends[source][1].Open
		for _, point := range p.profiles[source].Points() {
			if !math.IsInf(point.Loss, 1) {
				in.Profile = append(in.Profile, ProfilePoint{p.frames[source].values(point.At)[in.Parameter], point.Loss})
			}
		}
		if f.mirrors() {
			in.LowerOpen, in.UpperOpen = in.UpperOpen, in.LowerOpen
			slices.Reverse(in.Profile)
		}
	}
	return intervals
}
