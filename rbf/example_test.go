package rbf_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/cogsim-go/cogsim/rbf"
)

// Fix some settings, and leave the rest to cross-validation.
func ExampleTrain() {
	x, y := mat.NewDense(50, 1, nil), mat.NewDense(50, 1, nil)
	for i := range 50 {
		x.Set(i, 0, float64(i)/8)
		y.Set(i, 0, math.Sin(float64(i)/8))
	}
	ctx := context.Background()
	network, report, err := rbf.Train(ctx, x, y, rbf.Settings{Centres: rbf.Centres{Method: rbf.Grid, Count: 10}})
	if err != nil {
		log.Fatal(err)
	}
	peak, err := network.Predict(ctx, mat.NewDense(1, 1, []float64{math.Pi / 2}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("chose", report.Chosen)
	fmt.Println(report)
	fmt.Printf("sin(π/2) ≈ %.3f\n", peak.At(0, 0))
	// Output:
	// chose [scale width lambda]
	// scale none, centres grid:10, width nearest*3, solver ridge, lambda 1e-07
	// sin(π/2) ≈ 1.000
}

// Strict interpolation solves exclusive or.
func ExampleTrainClassifier() {
	x := mat.NewDense(4, 2, []float64{0, 0, 0, 1, 1, 0, 1, 1})
	ctx := context.Background()
	network, _, err := rbf.TrainClassifier(ctx, x, []string{"same", "different", "different", "same"}, rbf.Settings{
		Centres: rbf.Centres{Method: rbf.AllRows},
		Width:   rbf.Width{Sigma: 0.5},
		Lambda:  new(0.0),
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(network.Classify(ctx, mat.NewDense(2, 2, []float64{0.9, 0.8, 0.1, 0.8})))
	// Output: [same different] <nil>
}

// Plain output sags between narrow units, and normalised output does not.
func ExampleNew() {
	centres, weights := mat.NewDense(2, 1, []float64{0, 1}), mat.NewDense(2, 1, []float64{3, 4})
	for _, normalize := range []bool{false, true} {
		network, err := rbf.New(centres, 0.2, weights, normalize)
		if err != nil {
			log.Fatal(err)
		}
		y, err := network.Predict(context.Background(), mat.NewDense(3, 1, []float64{0, 0.5, 1}))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%.2f\n", y.RawMatrix().Data)
	}
	// Output:
	// [3.00 0.31 4.00]
	// [3.00 3.50 4.00]
}

func ExampleLoad() {
	network, err := rbf.New(mat.NewDense(1, 1, []float64{0}), 1, mat.NewDense(1, 1, []float64{2}), false)
	if err != nil {
		log.Fatal(err)
	}
	network.Inputs = []string{"dose"}
	var file bytes.Buffer
	if err := network.Save(&file); err != nil {
		log.Fatal(err)
	}
	loaded, err := rbf.Load(&file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(loaded.Inputs, loaded.Sigmas(), loaded.Weights().At(0, 0))
	// Output: [dose] [1] 2
}
