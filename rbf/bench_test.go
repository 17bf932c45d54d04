package rbf

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/cogsim-go/cogsim/internal/datasets"
	"github.com/cogsim-go/cogsim/internal/random"
)

// workload returns rows from and to of a mixture of ten Gaussians in 16
// dimensions, which any language can regenerate, and a smooth target.
func workload(from, to int) (x, y mat.Matrix) {
	const d = 16
	stream := random.Stream(4)
	uniform := func() float64 { return (float64(stream.Uint64()>>11) + 0.5) / (1 << 53) }
	all, targets := mat.NewDense(10+to, d, nil), mat.NewDense(10+to, 1, nil)
	for i := range 10 + to {
		row := all.RawRowView(i)
		for j := range row {
			row[j] = math.Sqrt(-2*math.Log(uniform())) * math.Cos(2*math.Pi*uniform())
			if i >= 10 {
				row[j] += 3 * all.At(i%10, j)
			}
		}
		targets.Set(i, 0, math.Sin(row[0])+0.1*row[1]*row[2])
	}
	return all.Slice(10+from, 10+to, 0, d), targets.Slice(10+from, 10+to, 0, 1)
}

func on500Centres(s Settings) Settings {
	s.Centres.Given, _ = workload(0, 500)
	s.Width.Sigma, s.NoBias = 4, true
	return s
}

func benchmarkTraining(b *testing.B, rows int, s Settings) {
	x, y := workload(0, rows)
	var n *Network
	for b.Loop() {
		n, _ = mustTrain(b, x, y, s)
	}
	x, y = workload(20_000, 21_000)
	b.ReportMetric(rmse(predict(b, n, x), y), "test-rmse")
}

func BenchmarkRidge(b *testing.B) {
	benchmarkTraining(b, 20_000, on500Centres(Settings{Lambda: new(1e-3)}))
}

func BenchmarkPinv(b *testing.B) { benchmarkTraining(b, 20_000, on500Centres(Settings{Solver: Pinv})) }

func BenchmarkInterpolation(b *testing.B) {
	benchmarkTraining(b, 3000, with(b, Settings{Lambda: new(0.0), NoBias: true}, "all", "sigma:4"))
}

func BenchmarkPredict(b *testing.B) {
	x, y := workload(0, 20_000)
	n, _ := mustTrain(b, x, y, on500Centres(Settings{Lambda: new(1e-3)}))
	x, _ = workload(20_000, 120_000)
	for b.Loop() {
		predict(b, n, x)
	}
}

func BenchmarkDefaultsOnDigits(b *testing.B) {
	digits := datasets.Digits()
	for b.Loop() {
		if _, _, err := TrainClassifier(b.Context(), digits.X.Slice(0, 899, 0, 64), digits.Labels[:899], Settings{}); err != nil {
			b.Fatal(err)
		}
	}
}
