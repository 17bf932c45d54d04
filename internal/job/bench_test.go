package job

import (
	"fmt"
	"testing"
	"time"

	"github.com/cogsim-go/cogsim/fit"
	"github.com/cogsim-go/cogsim/internal/workload"
)

// BenchmarkSaving times a fit on one core, and then all that saving adds to it:
// hashing the program and the inputs, writing each unit, waiting for the disk and
// decoding. Timed apart, so small a cost is not lost in the noise of the fit.
func BenchmarkSaving(b *testing.B) {
	for _, size := range [][2]int{{20, 256}, {200, 16}} {
		b.Run(fmt.Sprintf("%d-people-%d-trials", size[0], size[1]), func(b *testing.B) {
			path, err := workload.People(b.TempDir(), size[0], size[1], "alcove")
			must(b, err)
			study, specs := loadFile(b, path)
			var fitting, saving time.Duration
			for b.Loop() {
				start := time.Now()
				units, err := fit.Units(study, specs)
				must(b, err)
				solutions := make([]fit.Solution, len(units))
				for i, u := range units {
					solutions[i], err = u.Solve(b.Context(), fit.Options{Jobs: 1})
					must(b, err)
				}
				fitting += time.Since(start)

				start, dir := time.Now(), b.TempDir()
				program, err := Program()
				must(b, err)
				j, err := Fit(program, fit.Plan{}, study, specs)
				must(b, err)
				run, err := j.Start(dir, Shard{}, false)
				must(b, err)
				_, err = j.Announce(dir, Command{})
				must(b, err)
				for i, key := range j.Keys {
					must(b, run.save(key, solutions[i]))
				}
				load[fit.Solution](run, j.Keys)
				must(b, run.Finish(".cogsim/job/"+listFile))
				saving += time.Since(start)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(1e3*saving.Seconds()/float64(b.N), "ms-saving")
			b.ReportMetric(100*saving.Seconds()/fitting.Seconds(), "%-of-fit")
		})
	}
}
