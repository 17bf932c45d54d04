package som

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/cogsim-go/cogsim/internal/workload"
)

// benchmark trains a square map from the first rows, while σ falls from half its side to 1.
func benchmark(b *testing.B, x *mat.Dense, side, jobs int, mode Mode, p Phase) {
	b.Helper()
	p.Sigma = Decay{float64(side) / 2, 1}
	s := Settings{
		Lattice: Lattice{Rows: side, Cols: side}, Mode: mode, Scale: ScaleNone, Jobs: jobs,
		Weights: x.Slice(0, side*side, 0, x.RawMatrix().Cols), Phases: []Phase{p},
	}
	var m *Map
	for b.Loop() {
		m = must(Train(b.Context(), x, s))
	}
	b.ReportMetric(must(m.Project(b.Context(), x)).QuantizationError, "QE")
}

func BenchmarkOnline(b *testing.B) {
	benchmark(b, workload.Mixture(20_000, 32, 3, 1), 20, 1, Online, Phase{Steps: 200_000, Rate: Decay{0.05, 0.01}})
}

func BenchmarkBatch(b *testing.B) {
	for _, c := range []struct {
		name                        string
		rows, columns, side, epochs int
		spread                      float64
		seed                        uint64
	}{
		{"clustered", 20_000, 32, 20, 10, 3, 1},
		{"unclustered", 20_000, 32, 20, 10, 0, 1},
		{"large", 50_000, 64, 50, 5, 3, 2},
	} {
		for _, jobs := range []int{1, 2} {
			b.Run(fmt.Sprintf("%s/jobs=%d", c.name, jobs), func(b *testing.B) {
				benchmark(b, workload.Mixture(c.rows, c.columns, c.spread, c.seed), c.side, jobs, Batch, Phase{Steps: c.epochs})
			})
		}
	}
}

func BenchmarkProject(b *testing.B) {
	x := workload.Mixture(20_000, 32, 3, 1)
	m := must(Train(b.Context(), x, Settings{Mode: Batch, Jobs: 1}))
	for b.Loop() {
		must(m.Project(b.Context(), x))
	}
}
