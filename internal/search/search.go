// Package search minimises a function over the unit cube, asking for whole
// batches of points at a time. It needs no good start and no tuning.
//
// It surveys the cube, races evolution strategies from the most promising
// basins, and polishes the leaders by a quasi-Newton method.
package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/cogsim-go/cogsim/internal/random"
)

// A Stage tells a function how precise it must be, if precision has a price.
// Losses are compared only within a stage.
type Stage int

// The stages, in order.
const (
	Surveying Stage = iota
	Racing
	Polishing
)

// A Func returns the loss at each point. NaN marks a bad point.
type Func func(points [][]float64, stage Stage) ([]float64, error)

// A Point is a place in the unit cube, with its loss: +Inf if it is bad.
type Point struct {
	At   []float64
	Loss float64
}

// A Problem is a function to minimise.
type Problem struct {
	Func  Func
	Start []float64 // is always searched from; its length is the number of dimensions
	Key   uint64    // of the random stream
	// Tolerance is a difference in loss that does not matter.
	Tolerance float64
	// Progress, if set, is told of each share of the work as it is done.
	Progress func(share float64)
}

var Tune = struct{ Survey, Starts, G1, K2, G2, K3, G3, Sigma, Radius, BStarts, BIter, Margin float64 }{256, 16, 8, 6, 16, 3, 40, 0.08, 0.2, 0, 15, 0.1}

// Minimize returns the end points of its best runs, the lowest first.
func Minimize(p Problem) ([]Point, error) {
	s := &searcher{Problem: p, rng: random.Stream(p.Key), dims: len(p.Start)}
	survey := s.survey()
	starts := append([]Point{{At: p.Start, Loss: math.Inf(1)}}, leaders(survey, int(Tune.Starts)-1)...)
	s.stage = Racing
	var runs []*evolution
	for _, start := range starts {
		runs = append(runs, newEvolution(start.At, Tune.Sigma, s.rng.Uint64()))
	}
	var extra []Point
	if Tune.BStarts > 0 {
		extra = s.polish(leaders(survey, int(Tune.BStarts)), int(Tune.BIter))
		for _, e := range leaders(extra, 3) {
			runs = append(runs, newEvolution(e.At, 0.03, s.rng.Uint64()))
			runs[len(runs)-1].best = e
		}
	}
	scale := max(1, float64(s.dims)/4)
	for _, round := range [][2]float64{{100, Tune.G1}, {Tune.K2, Tune.G2}, {Tune.K3, Tune.G3}} {
		runs = runs[:min(len(runs), int(round[0]))]
		s.evolve(runs, int(round[1]*scale))
		slices.SortStableFunc(runs, func(a, b *evolution) int { return cmp.Compare(a.best.Loss, b.best.Loss) })
	}
	s.stage = Polishing
	var finalists []Point
	for _, r := range runs {
		finalists = append(finalists, r.best)
	}
	finalists = s.polish(finalists, 30)
	sortByLoss(finalists)
	return finalists, s.err
}

type searcher struct {
	Problem
	rng   random.Stream
	dims  int
	stage Stage
	err   error
}

// evaluate returns the points' losses. After a failure all points are bad, which ends every loop.
func (s *searcher) evaluate(points [][]float64) []float64 {
	var losses []float64
	if s.err == nil && len(points) > 0 {
		losses, s.err = s.Func(points, s.stage)
	}
	if s.err != nil {
		return slices.Repeat([]float64{math.Inf(1)}, len(points))
	}
	for i, loss := range losses {
		if math.IsNaN(loss) {
			losses[i] = math.Inf(1)
		}
	}
	return losses
}

func sortByLoss(points []Point) {
	slices.SortStableFunc(points, func(a, b Point) int { return cmp.Compare(a.Loss, b.Loss) })
}

func (s *searcher) survey() []Point {
	n := min(int(Tune.Survey)*s.dims, 4096)
	at := matrix(n, s.dims)
	strata := make([]int32, n)
	for i := range strata {
		strata[i] = int32(i)
	}
	for d := range s.dims {
		s.rng.Shuffle(strata)
		for i, stratum := range strata {
			u := (float64(stratum) + s.rng.Float64()) / float64(n)
			at[i][d] = clamp(math.FMA(u, 1+2*Tune.Margin, -Tune.Margin))
		}
	}
	points := make([]Point, n)
	for i, loss := range s.evaluate(at) {
		points[i] = Point{at[i], loss}
	}
	return points
}

func leaders(points []Point, n int) []Point {
	points = slices.Clone(points)
	sortByLoss(points)
	var chosen []Point
	for _, p := range points {
		if len(chosen) == n || math.IsInf(p.Loss, 1) {
			break
		}
		if !slices.ContainsFunc(chosen, func(c Point) bool { return Distance(c.At, p.At) < Tune.Radius }) {
			chosen = append(chosen, p)
		}
	}
	return chosen
}

// Distance returns the largest difference between two points on any axis.
func Distance(a, b []float64) (d float64) {
	for i := range a {
		d = max(d, math.Abs(a[i]-b[i]))
	}
	return d
}

func clamp(u float64) float64 { return min(max(u, 0), 1) }
