package som_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/cogsim-go/cogsim/som"
)

// animals has body mass in kg and the number of legs.
var animals = mat.NewDense(6, 2, []float64{
	0.02, 2, 0.5, 2, // birds
	4, 4, 30, 4, // pets
	500, 4, 700, 4, // livestock
})

func Example() {
	ctx := context.Background()
	m, err := som.Train(ctx, animals, som.Settings{Lattice: som.Lattice{Rows: 1, Cols: 3}})
	if err != nil {
		log.Fatal(err)
	}
	p, err := m.Project(ctx, animals)
	if err != nil {
		log.Fatal(err)
	}
	labels, err := p.Labels([]string{"bird", "bird", "pet", "pet", "livestock", "livestock"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Winners, p.Hits, labels)
	// Output: [0 0 1 1 2 2] [2 2 2] [bird pet livestock]
}

func ExampleSettings_Resolve() {
	s, err := som.Settings{}.Resolve(animals)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d×%d, %s, %d epochs, scaling %s\n", s.Lattice.Rows, s.Lattice.Cols, s.Mode, s.Epochs, s.Scale)
	for _, p := range s.Phases {
		fmt.Printf("%s: %d steps, σ %v, η %v\n", p.Name, p.Steps, p.Sigma, p.Rate)
	}
	// Output:
	// 4×4, online, 1667 epochs, scaling zscore
	// ordering: 2000 steps, σ {2 1}, η {0.1 0.01}
	// convergence: 8002 steps, σ {1 0.6}, η {0.01 0.01}
}

// A phase of no steps shows the map before training.
func ExampleTrain_phases() {
	line := mat.NewDense(8, 1, []float64{0, 10, 20, 30, 40, 50, 60, 70})
	_, err := som.Train(context.Background(), line, som.Settings{
		Lattice: som.Lattice{Rows: 1, Cols: 4},
		Mode:    som.Batch,
		Weights: mat.NewDense(4, 1, []float64{20, 0, 70, 40}),
		Phases: []som.Phase{
			{Name: "start"},
			{Name: "ordering", Steps: 5, Sigma: som.Decay{From: 2, To: 1}},
			{Name: "convergence", Steps: 5, Sigma: som.Decay{From: 1, To: 0.1}},
		},
		AfterPhase: func(p som.Phase, m *som.Map) {
			fmt.Printf("%s %.0f\n", p.Name, m.Planes()[0].RawRowView(0))
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// start [20 0 70 40]
	// ordering [15 25 45 55]
	// convergence [5 25 45 65]
}

func ExampleLoad() {
	ctx := context.Background()
	trained, err := som.Train(ctx, animals, som.Settings{Lattice: som.Lattice{Rows: 1, Cols: 3}})
	if err != nil {
		log.Fatal(err)
	}
	trained.Labels = []string{"bird", "pet", "livestock"}
	var file bytes.Buffer
	if err := trained.Save(&file); err != nil {
		log.Fatal(err)
	}

	m, err := som.Load(&file)
	if err != nil {
		log.Fatal(err)
	}
	p, err := m.Project(ctx, mat.NewDense(1, 2, []float64{650, math.NaN()})) // legs unknown
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Labels[p.Winners[0]])
	// Output: livestock
}
