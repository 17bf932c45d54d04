//go:build linux

package speed

import (
	"os"
	"path/filepath"
	"testing"
)

// BenchmarkRun includes start-up, shuffling and averaging.
func BenchmarkRun(b *testing.B) {
	cogsim := build(b)
	b.Run("six-types-on-one-core", func(b *testing.B) {
		const trials = 20_000 * 6 * 256
		baseline := plainC(b, small)
		ns := cogsim.time(b, "run nosofsky1994 --model alcove --learners 20000 --jobs 1") * 1e9 / trials
		b.ReportMetric(ns, "ns/trial")
		b.ReportMetric(baseline/ns, "times-C")
	})
	b.Run("million-learners", func(b *testing.B) { cogsim.time(b, "run medin1978 --model alcove --learners 1000000") })
}

func BenchmarkFit(b *testing.B) {
	cogsim := build(b)
	for _, c := range [][2]string{
		{"disease", "disease"},
		{"nosofsky1994-alcove", "nosofsky1994 --model alcove"},
		{"nosofsky1994-sustain", "nosofsky1994 --model sustain"},
		{"kruschke1996-exit", "kruschke1996 --model exit"},
	} {
		b.Run(c[0], func(b *testing.B) { cogsim.timeInC(b, "fit "+c[1]) })
	}
	// Real participants' trials are not part of the project.
	studies, _ := filepath.Glob(os.Getenv("STUDIES"))
	for _, study := range studies {
		b.Run(filepath.Base(study), func(b *testing.B) { cogsim.timeInC(b, "fit "+study) })
	}
}
