package nearest

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cogsim-go/cogsim/internal/parallel"
)

// A Partition divides the same points among centres again and again, as batch learning does.
type Partition struct {
	// Matches holds the nearest centre to each point at the last Assign.
	Matches []Match

	points *mat.Dense
	jobs   int
}

// NewPartition prepares points, which must not change while it is in use.
func NewPartition(ctx context.Context, jobs int, points *mat.Dense) (*Partition, error) {
	return &Partition{points: points, jobs: jobs}, ctx.Err()
}

// Assign gives each point to its nearest centre, and reports whether any has changed hands.
func (p *Partition) Assign(ctx context.Context, centres *mat.Dense) (changed bool, err error) {
	before := p.Matches
	p.Matches, err = Find(ctx, p.jobs, p.points, centres)
	return !slices.EqualFunc(before, p.Matches, func(a, b Match) bool { return a.Index == b.Index }), err
}

// Means returns the mean of each centre's points at the last Assign, and how
// many values went into each element. Without any, the centre's value stays.
func (p *Partition) Means(ctx context.Context, centres *mat.Dense) (means, counts *mat.Dense, err error) {
	size, dims := centres.Dims()
	rows := len(p.Matches)
	// The pieces depend on the data alone, so the order of sums does too.
	// Each is long enough for its sums to be small beside its points.
	length := max(8*size, pieces(rows, 32), blockRows)
	sums, tallies := make([][]float64, pieces(rows, length)), make([][]float64, pieces(rows, length))
	err = parallel.For(ctx, p.jobs, len(sums), func(_, n int) error {
		sum, tally := make([]float64, size*dims), make([]float64, size*dims)
		for i := n * length; i < min(rows, (n+1)*length); i++ {
			j := p.Matches[i].Index
			centre := centres.RawRowView(j)
			for d, v := range p.points.RawRowView(i) {
				if !math.IsNaN(v) {
					sum[j*dims+d] += v - centre[d]
					tally[j*dims+d]++
				}
			}
		}
		sums[n], tallies[n] = sum, tally
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	for n := 1; n < len(sums); n++ {
		floats.Add(sums[0], sums[n])
		floats.Add(tallies[0], tallies[n])
	}
	means, counts = mat.NewDense(size, dims, sums[0]), mat.NewDense(size, dims, tallies[0])
	means.Apply(func(j, d int, sum float64) float64 { return centres.At(j, d) + sum/max(1, counts.At(j, d)) }, means)
	return means, counts, nil
}
