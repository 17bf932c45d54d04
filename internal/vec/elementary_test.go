package vec

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

const precision = 160

func exact(x float64) *big.Float { return new(big.Float).SetPrec(precision).SetFloat64(x) }

// exactExp sums the series for x/2²⁰ and squares it 20 times.
func exactExp(x float64) *big.Float {
	small, sum, term := exact(x/(1<<20)), exact(1), exact(1)
	for n := 1.0; n < 14; n++ {
		sum.Add(sum, term.Quo(term.Mul(term, small), exact(n)))
	}
	for range 20 {
		sum.Mul(sum, sum)
	}
	return sum
}

func ulp(x float64) float64 { return math.Nextafter(math.Abs(x), math.Inf(1)) - math.Abs(x) }

func TestExpIsWithinTwoUlp(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	worst := 0.0
	for i := range 20_000 {
		x := (2*rng.Float64() - 1) * []float64{708, 20, 1, 1e-6}[i%4]
		got := Exp(x)
		difference := exact(got)
		difference.Sub(difference, exactExp(x))
		off, _ := difference.Quo(difference, exact(ulp(got))).Float64()
		worst = max(worst, math.Abs(off))
	}
	t.Logf("worst error: %.2f ulp", worst)
	if worst > 2 {
		t.Fail()
	}
}

func TestLogIsWithinTwoUlp(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	worst := 0.0
	for i := range 20_000 {
		x := math.Exp((2*rng.Float64() - 1) * []float64{708, 20, 1, 1e-6}[i%4])
		if i%100 == 0 {
			x = rng.Float64() * 1e-310
		}
		got := Log(x)
		// exp(ln x + δ)/x = 1 + δ
		ratio := exactExp(got)
		off, _ := ratio.Sub(ratio.Quo(ratio, exact(x)), exact(1)).Float64()
		worst = max(worst, math.Abs(off)/ulp(got))
	}
	t.Logf("worst error: %.2f ulp", worst)
	if worst > 2 {
		t.Fail()
	}
}

func TestSpecialValues(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	for i, c := range [][2]float64{
		{Exp(0), 1}, {Exp(-inf), 0}, {Exp(-800), 0}, {Exp(800), inf}, {Exp(inf), inf}, {Exp(nan), nan},
		{Log(1), 0}, {Log(0), -inf}, {Log(-1), nan}, {Log(inf), inf}, {Log(nan), nan},
		{Pow(0, 1.5), 0}, {Pow(0.3, 1), 0.3}, {Pow(3, 2), 9}, {Pow(9, 0.5), 3}, {Pow(7, 0), 1},
	} {
		if !sameBits(c[0], c[1]) {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}

func TestRowsAgreeWithScalars(t *testing.T) {
	src, exps, logs := make([]Row, 1), make([]Row, 1), make([]Row, 1)
	for l := range Lanes {
		src[0][l] = float64(l*l) / 7
	}
	ExpRows(exps, src)
	LogRows(logs, src)
	for l, x := range src[0] {
		if exps[0][l] != Exp(x) || logs[0][l] != Log(x) {
			t.Errorf("at %v: %v and %v", x, exps[0][l], logs[0][l])
		}
	}
}
