package nearest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cogsim-go/cogsim/internal/vec"
)

// A block is some points that lie near each other.
type block struct {
	members []int32
	tiles   []vec.Row
	missing bool
	middle  []float64 // of a ball that holds them all, unless values are missing
	radius  float64

	// From the last Assign.
	best    [][2]vec.Row // for each tile, the squared distances and the centres
	changed bool
	cells   []cell
	sums    []float64 // of point − centre, in each dimension of each cell
	absent  []float64 // how many values are missing from each sum, if any are
}

// A cell is the share of a block that one centre won.
type cell struct{ centre, points int }

// scratch is a worker's memory.
type scratch struct {
	squared []vec.Row
	chosen  []int
	packed  []float64
	cellOf  []int32 // for each centre, 1 + its cell's index, or 0
}

func (b *block) tile(t int) []vec.Row { return b.tiles[t*len(b.middle):][:len(b.middle)] }

func (b *block) fill(points *mat.Dense) {
	dims, tiles := points.RawMatrix().Cols, pieces(len(b.members), vec.Lanes)
	b.tiles, b.middle, b.best = make([]vec.Row, tiles*dims), make([]float64, dims), make([][2]vec.Row, tiles)
	total := make([]vec.Row, dims)
	for t := range tiles {
		for lane := range vec.Lanes { // the last tile is filled up with repeats
			setLane(b.tile(t), lane, points.RawRowView(int(b.members[(t*vec.Lanes+lane)%len(b.members)])))
		}
		vec.Add(total, total, b.tile(t))
		b.best[t] = [2]vec.Row(unmatched[:2])
	}
	for i := range total {
		for _, v := range &total[i] {
			b.middle[i] += v
		}
		b.middle[i] /= float64(tiles * vec.Lanes)
	}
	b.missing = hasMissing(b.middle)
	squared := make([]vec.Row, tiles)
	vec.TileDistances(squared, b.tiles, b.middle)
	b.radius = math.Sqrt(floats.Max(flat(squared)))
}

// candidates packs the centres that could win a point. If the nearest to the
// middle is d from it, no point is farther than d + radius from that centre, so
// one beyond d + 2·radius from the middle wins nothing.
func (b *block) candidates(s *scratch, centres *mat.Dense, book *Codebook, all []float64) []float64 {
	if b.missing {
		return all
	}
	s.squared = zeroed(s.squared, len(book.squared))
	vec.TileDistances(s.squared, book.tiles, b.middle)
	squared := flat(s.squared)[:book.size]
	reach := math.Sqrt(floats.Min(squared)) + 2*b.radius
	limit := reach*reach*(1+1e-6) + 1e-300 // room for rounding and underflow
	s.chosen = s.chosen[:0]
	for j, d := range squared {
		if d <= limit {
			s.chosen = append(s.chosen, j)
		}
	}
	if 8*len(s.chosen) > 7*book.size { // not worth packing
		return all
	}
	s.packed = pack(s.packed, centres, s.chosen)
	return s.packed
}

func (b *block) match(candidates []float64) {
	b.changed = false
	for t := range b.best {
		best := &b.best[t]
		before := best[1]
		best[0] = unmatched[0]
		offer(best[:], b.tile(t), candidates, b.missing)
		b.changed = b.changed || best[1] != before
	}
}

// addUp sums the points of each centre. Sums of differences keep the digits of data with a large offset.
func (b *block) addUp(s *scratch, centres *mat.Dense) {
	raw := centres.RawMatrix()
	if len(s.cellOf) != raw.Rows {
		s.cellOf = make([]int32, raw.Rows)
	}
	var cellOfPoint [blockRows]int32
	b.cells = b.cells[:0]
	for n := range b.members {
		centre := int(b.best[n/vec.Lanes][1][n%vec.Lanes])
		if s.cellOf[centre] == 0 {
			b.cells = append(b.cells, cell{centre: centre})
			s.cellOf[centre] = int32(len(b.cells))
		}
		cellOfPoint[n] = s.cellOf[centre] - 1
		b.cells[cellOfPoint[n]].points++
	}
	b.sums = zeroed(b.sums, len(b.cells)*raw.Cols)
	if b.missing {
		b.absent = zeroed(b.absent, len(b.sums))
	}
	for n, c := range cellOfPoint[:len(b.members)] {
		at, tile, lane := int(c)*raw.Cols, b.tile(n/vec.Lanes), n%vec.Lanes
		sum, centre := b.sums[at:][:len(tile)], raw.Data[b.cells[c].centre*raw.Stride:][:len(tile)]
		if !b.missing {
			addGaps(sum, tile, lane, centre)
			continue
		}
		for i := range tile {
			if v := tile[i][lane]; math.IsNaN(v) {
				b.absent[at+i]++
			} else {
				sum[i] += v - centre[i]
			}
		}
	}
	for _, c := range b.cells {
		s.cellOf[c.centre] = 0
	}
}

//go:noinline
func addGaps(sum []float64, tile []vec.Row, lane int, centre []float64) {
	sum, centre, lane = sum[:len(tile)], centre[:len(tile)], lane&(vec.Lanes-1)
	for i := range tile {
		sum[i] += tile[i][lane] - centre[i]
	}
}

// zeroed returns n zeros, in the memory of s if it has room.
func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
