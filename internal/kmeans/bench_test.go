package kmeans

import (
	"fmt"
	"testing"

	"github.com/cogsim-go/cogsim/internal/workload"
)

// 100 centres among 100,000×16, for 20 passes from the first rows.
func BenchmarkBatch(b *testing.B) {
	for name, spread := range map[string]float64{"clustered": 3, "unclustered": 0} {
		x := workload.Mixture(100_000, 16, spread, 3)
		for _, jobs := range []int{1, 2} {
			b.Run(fmt.Sprintf("%s/jobs=%d", name, jobs), func(b *testing.B) {
				var r *Result
				for b.Loop() {
					r = must(Batch(b.Context(), x, Settings{Centres: x.Slice(0, 100, 0, 16), Passes: 20, Jobs: jobs}))
				}
				b.ReportMetric(r.Inertia, "inertia")
			})
		}
	}
}

func BenchmarkPlusPlus(b *testing.B) {
	x := workload.Mixture(100_000, 16, 3, 3)
	for b.Loop() {
		if _, _, err := (Settings{K: 100}).begin(b.Context(), x); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkOnline(b *testing.B) {
	x := workload.Mixture(100_000, 16, 3, 3)
	for b.Loop() {
		must(Online(b.Context(), x, Settings{K: 100, Start: RandomRows, Passes: 2, Jobs: 1}))
	}
}
