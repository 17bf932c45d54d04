package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/cogsim-go/cogsim/internal/random"
)

// A Profile is the lowest loss as a function of the cube's last coordinate,
// when the others are free. Scan gives its outline, across basins, and Refine
// finds where it first and last lies within some rise above the minimum.
type Profile struct {
	searcher
	rise   float64
	nodes  []node                 // in order of the last coordinate
	lowest [Polishing + 1]float64 // by stage
}

// A node is the best point known for one value of the last coordinate.
type node struct {
	Point
	stage Stage // of its loss
	fresh bool  // whether its neighbours have yet to be searched from it
}

func (n *node) place() float64 { return n.At[len(n.At)-1] }

// A probe asks for a descent at a place, from the best of some points moved there.
type probe struct {
	place float64
	from  [][]float64
}

// NewProfile prepares a profile. Of the problem it takes Func, Key, Tolerance
// and Starts: good points of any basins, the best first.
func NewProfile(p Problem, rise float64) *Profile {
	return &Profile{searcher: searcher{Problem: p, rng: random.Stream(p.Key), dims: len(p.Starts[0]) - 1}, rise: rise}
}

// Points this close on every free axis are taken to lead to the same minimum.
const sameValley = 0.05

// Scan minimises at even steps along the whole axis, from the starts and from
// random points, and then follows every low valley from step to step.
func (p *Profile) Scan() error {
	const steps, reach = 12, 4
	p.stage = Searching
	probes := []probe{{p.Starts[0][p.dims], p.Starts[:1]}}
	for i := range steps + 1 {
		scattered := matrix(batch, p.dims+1)
		for _, point := range scattered {
			for d := range point {
				point[d] = p.rng.Float64()
			}
		}
		probes = append(probes, probe{float64(i) / steps, p.Starts}, probe{float64(i) / steps, scattered})
	}
	for round := 0; len(probes) > 0 && round <= steps; round++ {
		p.minimise(probes, 4+p.dims)
		p.lowest[Searching], probes = p.Best().Loss, nil
		for i := range p.nodes {
			n := &p.nodes[i]
			for _, next := range p.nodes[max(i-1, 0):min(i+2, len(p.nodes))] {
				if n.fresh && p.height(n) <= reach*p.rise && distance(n.At[:p.dims], next.At) > sameValley {
					probes = append(probes, probe{next.place(), [][]float64{n.At}})
				}
			}
			n.fresh = false
		}
	}
	return p.err
}

// minimise answers the probes, all in the same batches, and keeps what is new or better.
func (p *Profile) minimise(probes []probe, iterations int) {
	var moved [][]float64
	for _, probe := range probes {
		for _, from := range probe.from {
			moved = append(moved, append(from[:p.dims:p.dims], probe.place))
		}
	}
	losses := make([]float64, len(moved))
	if len(moved) > len(probes) {
		losses = p.evaluate(moved)
	}
	starts := make([]Point, len(probes))
	for i, probe := range probes {
		n := len(probe.from)
		starts[i].At = moved[slices.Index(losses, slices.Min(losses[:n]))]
		moved, losses = moved[n:], losses[n:]
	}
	for _, end := range p.descend(starts, iterations) {
		p.keep(node{end, p.stage, true})
	}
}

func (p *Profile) keep(n node) {
	i, found := slices.BinarySearchFunc(p.nodes, n.place(), func(n node, place float64) int { return cmp.Compare(n.place(), place) })
	if !found {
		p.nodes = slices.Insert(p.nodes, i, n)
		return
	}
	if old := &p.nodes[i]; n.stage > old.stage || n.stage == old.stage && n.Loss < old.Loss {
		n.fresh = old.fresh || n.stage > old.stage || old.Loss-n.Loss > p.rise/20
		*old = n
	}
}

// height returns how far a node lies above the minimum.
func (p *Profile) height(n *node) float64 { return n.Loss - p.lowest[n.stage] }

// Best returns the lowest point of the latest stage.
func (p *Profile) Best() Point {
	return slices.MinFunc(p.nodes, func(a, b node) int { return cmp.Or(cmp.Compare(b.stage, a.stage), cmp.Compare(a.Loss, b.Loss)) }).Point
}

// Points returns the profile in order, with each loss as its height above the minimum.
func (p *Profile) Points() []Point {
	points := make([]Point, len(p.nodes))
	for i := range p.nodes {
		points[i] = Point{p.nodes[i].At, p.height(&p.nodes[i])}
	}
	return points
}

// An End is the outermost place on one side where a profile lies within its rise.
type End struct {
	At   []float64
	Open bool // it is a face of the cube
}

// Refine returns the lower and upper end, at the Polishing stage, given the
// minimum. The hints are low points from elsewhere, which may widen the interval.
func (p *Profile) Refine(best []float64, hints [][]float64) (ends [2]End, err error) {
	const rounds = 30
	for _, p.stage = range []Stage{Searching, Polishing} {
		p.lowest[p.stage] = p.evaluate([][]float64{best})[0]
	}
	p.keep(node{Point{best, p.lowest[Polishing]}, Polishing, true})

	var probes []probe
	for _, side := range []int{-1, 1} {
		in, _ := p.bracket(side)
		if len(hints) > 0 {
			hint := slices.MaxFunc(hints, func(a, b []float64) int { return side * cmp.Compare(a[p.dims], b[p.dims]) })
			if float64(side)*(hint[p.dims]-in.place()) > 0 {
				probes = append(probes, probe{hint[p.dims], [][]float64{hint}})
			}
		}
	}
	for round := 0; round < rounds && p.err == nil; round++ {
		if probes = slices.Concat(probes, p.narrow(-1), p.narrow(1)); len(probes) == 0 {
			break
		}
		p.minimise(probes, 10+3*p.dims)
		probes = nil
	}
	if p.err != nil {
		return ends, p.err
	}
	return [2]End{p.end(-1), p.end(1)}, nil
}

// bracket returns the outermost node on a side (−1 or 1) that is, or when
// polished may be, within the rise, and the node beyond it if there is one.
func (p *Profile) bracket(side int) (in, out *node) {
	i := 0
	if side > 0 {
		i = len(p.nodes) - 1
	}
	for ; i >= 0 && i < len(p.nodes); i -= side {
		out, in = in, &p.nodes[i]
		if h := p.height(in); h <= p.rise || in.stage < Polishing && h <= 1.5*p.rise {
			break
		}
	}
	return in, out
}

// narrow returns the probes that would place an end more exactly, if any are needed.
func (p *Profile) narrow(side int) (probes []probe) {
	in, out := p.bracket(side)
	switch {
	case in.stage < Polishing:
		return []probe{{in.place(), [][]float64{in.At}}}
	case out == nil:
		return nil
	case in.fresh && distance(in.At[:p.dims], out.At) > sameValley: // the valley may run on beneath out
		probes = append(probes, probe{out.place(), [][]float64{in.At}})
	}
	in.fresh = false
	miss := min(p.rise-p.height(in), p.height(out)-p.rise)
	if miss < p.rise/100 || math.Abs(out.place()-in.place()) < 1e-5 {
		if out.stage < Polishing {
			probes = append(probes, probe{out.place(), [][]float64{out.At, in.At}})
		}
		return probes
	}
	// The second probe halves the bracket where the first is a bad guess.
	share := p.crossing(in, out)
	second := (share + 1) / 2
	if share > 0.5 {
		second = share / 2
	}
	for _, share := range []float64{share, second} {
		at := between(in.At, out.At, share)
		probes = append(probes, probe{at[p.dims], [][]float64{at, in.At}})
	}
	if out.stage < Polishing && p.height(out) <= 4*p.rise {
		probes = append(probes, probe{out.place(), [][]float64{out.At}})
	}
	return probes
}

// crossing returns the share of the way from in to out at which the profile
// would reach the rise if it were a parabola.
func (p *Profile) crossing(in, out *node) float64 {
	low, high := math.Sqrt(max(p.height(in), 0)), math.Sqrt(p.height(out))
	if math.IsInf(high, 1) {
		return 0.5
	}
	return clamp((math.Sqrt(p.rise) - low) / (high - low))
}

func (p *Profile) end(side int) End {
	in, out := p.bracket(side)
	if out == nil {
		return End{in.At, true}
	}
	return End{At: append(in.At[:p.dims:p.dims], between(in.At, out.At, p.crossing(in, out))[p.dims])}
}

func between(a, b []float64, share float64) []float64 {
	at := make([]float64, len(a))
	for i := range at {
		at[i] = clamp(math.FMA(share, b[i]-a[i], a[i]))
	}
	return at
}

// Polish descends from each of a problem's starts, at the Polishing stage.
func Polish(p Problem) ([]Point, error) {
	s := &searcher{Problem: p, dims: len(p.Starts[0]), stage: Polishing}
	starts := make([]Point, len(p.Starts))
	for i, at := range p.Starts {
		starts[i].At = at
	}
	ends := s.descend(starts, 10*s.dims)
	return ends, s.err
}

// Basins returns up to a batch of the visited points, good ones that lie apart.
func (r Result) Basins() []Point { return leaders(r.Visited, batch-1, basinsApart) }
