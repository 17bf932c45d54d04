package fit

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distmv"
)

// With overwhelming evidence the posterior is exactly Beta(1 + wins, 1 + losses), and the free energy is exact.
func TestRandomEffectsWhenEverybodyIsCertain(t *testing.T) {
	for _, split := range [][2]int{{1, 1}, {7, 3}, {2, 18}, {5200, 4800}} {
		evidence := slices.Concat(slices.Repeat([][]float64{{-100, -900}}, split[0]), slices.Repeat([][]float64{{-2000, -300}}, split[1]))
		a, b := float64(split[0]+1), float64(split[1]+1)
		risk := 1 / (1 + math.Exp(mathext.Lbeta(a, b)+(a+b-2)*math.Ln2))
		want := (1-mathext.RegIncBeta(a, b, 0.5))*(1-risk) + risk/2

		frequency, exceedance := randomEffects(evidence)
		if !floats.EqualApprox(frequency, []float64{a / (a + b), b / (a + b)}, 1e-7) || !floats.EqualApprox(exceedance, []float64{want, 1 - want}, 1e-6) {
			t.Errorf("%v: frequency %v, exceedance %v, want %v", split, frequency, exceedance, want)
		}
	}
}

func TestRandomEffectsWithoutEvidenceFavourNoModel(t *testing.T) {
	frequency, exceedance := randomEffects(slices.Repeat([][]float64{{-50, -50, -50, -50}}, 30))
	if even := []float64{0.25, 0.25, 0.25, 0.25}; !floats.EqualApprox(frequency, even, 1e-7) || !floats.EqualApprox(exceedance, even, 1e-6) {
		t.Errorf("frequency %v, exceedance %v", frequency, exceedance)
	}
}

func TestLargestShareMatchesSampling(t *testing.T) {
	const draws = 100_000
	alpha := []float64{1, 6.5, 4.2, 7}
	dirichlet, wins := distmv.NewDirichlet(alpha, rand.NewPCG(1, 1)), make([]float64, len(alpha))
	for range draws {
		wins[floats.MaxIdx(dirichlet.Rand(nil))] += 1.0 / draws
	}
	for k, want := range wins {
		if got := largestShare(alpha, k); math.Abs(got-want) > 0.005 {
			t.Errorf("share %d: %v, sampled %v", k, got, want)
		}
	}
}
