package scale

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// MaxPCAColumns bounds principal components, whose time grows with the cube of the columns.
const MaxPCAColumns = 2000

// negligible is the share of the largest variance below which an axis holds only rounding error.
const negligible = 1e-12

// Components are the principal components of some data, largest first, without those that have no variance.
type Components struct {
	Mean []float64
	Axes [][]float64 // unit vectors, each with its largest element positive
	SD   []float64   // along each axis
}

// Principal returns the eigenvectors of the covariance of x. A missing value counts as its column's mean.
func Principal(x *mat.Dense) (Components, error) {
	rows, columns := x.Dims()
	if columns > MaxPCAColumns {
		return Components{}, fmt.Errorf("PCA takes at most %d columns, and the data have %d", MaxPCAColumns, columns)
	}
	mean, _, err := Moments(x)
	if err != nil {
		return Components{}, err
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(scatter(x, mean), true) {
		return Components{}, errors.New("PCA did not converge")
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	values := eigen.Values(nil)

	c := Components{Mean: mean}
	for k := columns - 1; k >= 0 && values[k] > negligible*values[columns-1]; k-- {
		axis := mat.Col(nil, k, &vectors)
		if floats.Max(axis) < -floats.Min(axis) {
			floats.Scale(-1, axis)
		}
		c.Axes = append(c.Axes, axis)
		c.SD = append(c.SD, math.Sqrt(values[k]/float64(rows-1)))
	}
	return c, nil
}

// scatter returns Σ (x − mean)(x − mean)ᵀ.
func scatter(x *mat.Dense, mean []float64) *mat.SymDense {
	sum, centred := mat.NewSymDense(len(mean), nil), mat.NewVecDense(len(mean), nil)
	for i := range x.RawMatrix().Rows {
		for j, v := range x.RawRowView(i) {
			if math.IsNaN(v) {
				v = mean[j]
			}
			centred.SetVec(j, v-mean[j])
		}
		sum.SymRankOne(sum, 1, centred)
	}
	return sum
}
