package fit

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cogsim-go/cogsim/internal/parallel"
	"github.com/cogsim-go/cogsim/internal/search"
	"github.com/cogsim-go/cogsim/model"
)

// Cutoff is the rise in nll at the ends of a 95% interval: half the 95th percentile of χ² with one degree of freedom.
const Cutoff = 1.920729410347062

// A frame is a unit cube for a space whose last coordinate sets one parameter,
// which may be any entry of a vector.
type frame struct {
	*space
	axis       *axis
	entry      int // of the axis
	coordinate int // the axis's first in the space's own cube
}

func (s *space) frames() (frames []frame) {
	coordinate := 0
	for i := range s.axes {
		a := &s.axes[i]
		for entry := range a.n {
			frames = append(frames, frame{s, a, entry, coordinate})
		}
		coordinate += a.dims()
	}
	return frames
}

func (f frame) parameter() int { return f.axis.first + f.entry }

// mirrors reports whether the parameter is 1 minus the one before it.
func (f frame) mirrors() bool { return f.axis.n == 2 && f.entry == 1 }

// decode gives a share the last coordinate as it is, and the other shares what that leaves.
func (f frame) decode(values, point []float64) {
	last := len(point) - 1
	own := append(make([]float64, 0, 16), point...)
	own[f.coordinate], own[last] = own[last], own[f.coordinate]
	if f.axis.setting.Per == model.Scalar {
		f.space.decode(values, own)
		return
	}
	own[f.coordinate] = 0
	f.space.decode(values, own)
	shares := values[f.axis.first:][:f.axis.n]
	floats.Scale(1-point[last], shares)
	shares[0] = point[last]
	shares[0], shares[f.entry] = shares[f.entry], shares[0]
}

func (f frame) encode(values []float64) []float64 {
	values = slices.Clone(values)
	shares := values[f.axis.first:]
	shares[0], shares[f.entry] = shares[f.entry], shares[0]
	point := f.space.encode(values)
	if f.axis.setting.Per != model.Scalar {
		point[f.coordinate] = shares[0]
	}
	last := len(point) - 1
	point[f.coordinate], point[last] = point[last], point[f.coordinate]
	for i, x := range point {
		point[i] = min(max(x, 0), 1)
	}
	return point
}

func (f frame) values(point []float64) []float64 {
	values := f.start()
	f.decode(values, point)
	return values
}

// place returns where the parameter lies in its range, from 0 to 1.
func (f frame) place(values []float64) float64 { return f.encode(values)[f.dims-1] }

func encodeAll(encode func([]float64) []float64, candidates [][]float64) (points [][]float64) {
	for _, values := range candidates {
		points = append(points, encode(values))
	}
	return points
}

// A profiler finds a unit's profiles. All their losses come from the learners
// that the search met, so that differences between them are not noise.
type profiler struct {
	*Unit
	jobs     int
	frames   []frame
	profiles []*search.Profile // nil where the frame mirrors the one before
	ends     [][2]search.End
}

// profile sets a solution's intervals. It returns the best fit, which it may have improved on.
func (u *Unit) profile(ctx context.Context, f objective, s *Solution, best candidate, found search.Result, o Options) (candidate, error) {
	p := &profiler{Unit: u, jobs: o.Jobs, frames: u.space.frames()}
	p.profiles, p.ends = make([]*search.Profile, len(p.frames)), make([][2]search.End, len(p.frames))
	starts := [][]float64{best.values}
	for _, basin := range found.Basins() {
		starts = append(starts, u.space.at(basin.At))
	}
	err := p.each(ctx, o.Part(0.6), func(i int, f frame) error {
		p.profiles[i] = search.NewProfile(search.Problem{
			Func: u.searchFunc(ctx, u.newObjective(1), f.decode), Key: u.key("profile"), Tolerance: max(2e-3, 2*u.tolerance()), Starts: encodeAll(f.encode, starts),
		}, Cutoff)
		return p.profiles[i].Scan()
	})
	if err != nil {
		return best, err
	}

	const mostRounds = 5
	first := best
	for round := 0; ; round++ {
		better, err := p.improve(ctx, f, best)
		if err != nil {
			return best, err
		}
		if round > 0 && better.loss == best.loss {
			break
		}
		best = better
		low := slices.Concat(p.within(), starts[:1])
		err = p.each(ctx, o.Part(0.4*float64(1-min(round, 1))), func(i int, f frame) (err error) {
			p.ends[i], err = p.profiles[i].Refine(f.encode(best.values), encodeAll(f.encode, low))
			return err
		})
		if err != nil {
			return best, err
		}
		if round == mostRounds {
			break
		}
	}
	if gain := first.loss - best.loss; gain > u.matters(best.loss) { // what was said of the search's own fit no longer holds
		s.Diagnostics = []Diagnostic{{Kind: Improved, Message: fmt.Sprintf("profiling found a fit that is %.2g lower in nll than the search's, "+
			"and that one is reported. A better one yet may exist, so try another seed", gain)}}
	}
	s.Intervals = p.intervals()
	s.Diagnostics = slices.Concat(s.Diagnostics, p.tradeOffs())
	return best, nil
}

// each does some work for every profile, on a core each.
func (p *profiler) each(ctx context.Context, o Options, work func(i int, f frame) error) error {
	return parallel.For(ctx, p.jobs, len(p.frames), func(_, i int) error {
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

// improve returns a better fit if the profiles lead to one, and otherwise the one given.
func (p *profiler) improve(ctx context.Context, f objective, best candidate) (candidate, error) {
	lowest := [][]float64{best.values}
	for i, profile := range p.profiles {
		if profile != nil {
			lowest = append(lowest, p.frames[i].values(profile.Best().At))
		}
	}
	gain := 10 * p.tolerance()
	leader, err := p.choose(ctx, f, lowest)
	if err != nil || !(leader.loss < best.loss-gain) {
		return best, err
	}
	polished, err := search.Polish(search.Problem{
		Func: p.searchFunc(ctx, f, p.space.decode), Tolerance: p.tolerance(), Starts: [][]float64{p.space.encode(leader.values)},
	})
	if err != nil {
		return best, err
	}
	return p.choose(ctx, f, [][]float64{p.space.at(polished[0].At), leader.values})
}

// endValues returns all the values at the lower and the upper end of a frame's interval.
func (p *profiler) endValues(i int) (lower, upper []float64) {
	if p.frames[i].mirrors() {
		upper, lower = p.endValues(i - 1)
		return lower, upper
	}
	return p.frames[i].values(p.ends[i][0].At), p.frames[i].values(p.ends[i][1].At)
}

func (p *profiler) intervals() []Interval {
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
