package fit

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cogsim-go/cogsim/model"
)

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

func (f frame) encodeAll(candidates [][]float64) (points [][]float64) {
	for _, values := range candidates {
		points = append(points, f.encode(values))
	}
	return points
}
