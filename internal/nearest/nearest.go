// Package nearest finds the centres nearest to points, by Euclidean distance.
//
// Matrices have a row for each point or centre. A point may have missing values
// (NaN), which are left out of its distances; a centre may not. Ties go to the
// lowest index. Every function gives the same bits for the same pair.
package nearest

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/cogsim-go/cogsim/internal/parallel"
	"github.com/cogsim-go/cogsim/internal/vec"
)

// A Match is a centre and its squared distance from a point.
type Match struct {
	Index   int // −1 if there is no such centre, and Squared then means nothing
	Squared float64
}

// blockRows is how many points make one piece of parallel work.
const blockRows = 32 * vec.Lanes

// Find returns the nearest centre to each point.
func Find(ctx context.Context, jobs int, points, centres *mat.Dense) ([]Match, error) {
	first := make([]Match, points.RawMatrix().Rows)
	return first, find(ctx, jobs, points, centres, first, nil)
}

// FindTwo returns the nearest and the second-nearest centre to each point.
func FindTwo(ctx context.Context, jobs int, points, centres *mat.Dense) (first, second []Match, err error) {
	rows := points.RawMatrix().Rows
	first, second = make([]Match, rows), make([]Match, rows)
	return first, second, find(ctx, jobs, points, centres, first, second)
}

func find(ctx context.Context, jobs int, points, centres *mat.Dense, first, second []Match) error {
	rows, dims := points.Dims()
	packed := pack(nil, centres, count(centres.RawMatrix().Rows))
	return parallel.For(ctx, jobs, pieces(rows, blockRows), func(_, b int) error {
		tile := make([]vec.Row, dims)
		for start := b * blockRows; start < min(rows, (b+1)*blockRows); start += vec.Lanes {
			lanes, missing := min(vec.Lanes, rows-start), false
			for l := range lanes {
				missing = setLane(tile, l, points.RawRowView(start+l)) || missing
			}
			best := unmatched
			if second != nil {
				vec.NearestTwoCentres(best[:], tile, packed)
			} else {
				offer(best[:], tile, packed, missing)
			}
			for l := range lanes {
				first[start+l] = Match{int(best[1][l]), best[0][l]}
				if second != nil {
					second[start+l] = Match{int(best[3][l]), best[2][l]}
				}
			}
		}
		return nil
	})
}

// unmatched is the state of a search before any centre is offered.
var unmatched = [4]vec.Row{vec.All(math.Inf(1)), vec.All(-1), vec.All(math.Inf(1)), vec.All(-1)}

func offer(best, tile []vec.Row, packed []float64, missing bool) {
	if missing {
		vec.NearestCentreMasked(best, tile, packed)
	} else {
		vec.NearestCentre(best, tile, packed)
	}
}

// pack lays out the chosen centres for vec.NearestCentre, reusing dst. The last
// four are filled up with centres at infinity.
func pack(dst []float64, centres *mat.Dense, chosen []int) []float64 {
	size := 4 * (centres.RawMatrix().Cols + 1)
	dst = append(dst[:0], make([]float64, pieces(len(chosen), 4)*size)...)
	for n := range pieces(len(chosen), 4) * 4 {
		four := dst[n/4*size:][:size]
		if n >= len(chosen) {
			for i := n % 4; i < size; i += 4 {
				four[i] = math.Inf(1)
			}
			four[n%4] = -1
			continue
		}
		four[n%4] = float64(chosen[n])
		for i, v := range centres.RawRowView(chosen[n]) {
			four[4*i+4+n%4] = v
		}
	}
	return dst
}

// setLane puts a point in a tile, and reports whether it has a missing value.
func setLane(tile []vec.Row, lane int, point []float64) (missing bool) {
	tile, lane = tile[:len(point)], lane&(vec.Lanes-1)
	for i, v := range point {
		tile[i][lane] = v
		if math.IsNaN(v) {
			missing = true
		}
	}
	return missing
}

// pieces returns how many pieces of a size cover n.
func pieces(n, size int) int { return (n + size - 1) / size }

// count returns 0, 1, …, n − 1.
func count(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
