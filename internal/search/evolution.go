package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/cogsim-go/cogsim/internal/random"
	"github.com/cogsim-go/cogsim/internal/vec"
)

// An evolution is one run of CMA-ES, with the settings of Hansen's (2016)
// tutorial and a Cholesky factor in place of the eigenvectors. It moves freely
// in a space that fold maps onto the cube.
type evolution struct {
	best Point
	done bool

	rng                 random.Stream
	mean                []float64
	sigma               float64
	covariance, factor  [][]float64 // lower triangles
	sigmaPath, rankPath []float64

	normal, step, points [][]float64 // of this generation
	ranking              []int
}

const (
	population = 16
	parents    = population / 2
)

// weights are the parents' shares, and effectiveParents is 1/Σ weights².
var weights, effectiveParents = func() (w [parents]float64, effective float64) {
	sum, squares := 0.0, 0.0
	for i := range w {
		w[i] = vec.Log((parents + 0.5) / float64(i+1))
		sum, squares = sum+w[i], math.FMA(w[i], w[i], squares)
	}
	for i := range w {
		w[i] /= sum
	}
	return w, sum * sum / squares
}()

func newEvolution(start []float64, sigma float64, key uint64) *evolution {
	n := len(start)
	e := &evolution{
		best: Point{slices.Clone(start), math.Inf(1)}, rng: random.Stream(key), sigma: sigma,
		covariance: matrix(n, n), factor: matrix(n, n), sigmaPath: make([]float64, n), rankPath: make([]float64, n),
		normal: matrix(population, n), step: matrix(population, n), points: matrix(population, n), ranking: make([]int, population),
	}
	for i, u := range start {
		e.mean = append(e.mean, unfold(u))
		e.covariance[i][i], e.factor[i][i] = 1, 1
	}
	return e
}

// bend is the width over which fold flattens towards a face of the cube.
const bend = 0.05

// fold maps the line onto [0, 1] by reflection, rounded at the turns so that a
// minimum on a face becomes an ordinary smooth one.
func fold(x float64) float64 {
	const period = 2 * (1 + 2*bend)
	x += bend
	x = math.Abs(math.FMA(-period, math.Floor(x/period+0.5), x))
	switch {
	case x < 2*bend:
		return x * x / (4 * bend)
	case x > 1:
		return 1 - (period/2-x)*(period/2-x)/(4*bend)
	}
	return x - bend
}

func unfold(u float64) float64 {
	switch {
	case u < bend:
		return math.Sqrt(4*bend*max(u, 0)) - bend
	case u > 1-bend:
		return 1 + bend - math.Sqrt(4*bend*max(1-u, 0))
	}
	return u
}

// evolve takes the runs through some generations, all in one batch each.
func (s *searcher) evolve(runs []*evolution, generations int) {
	var batch [][]float64
	for range generations {
		runs = slices.DeleteFunc(slices.Clone(runs), func(e *evolution) bool { return e.done })
		batch = batch[:0]
		for _, e := range runs {
			batch = append(batch, e.ask()...)
		}
		losses := s.evaluate(batch)
		for i, e := range runs {
			e.tell(losses[i*population:][:population], s.Tolerance)
		}
	}
}

func (e *evolution) ask() [][]float64 {
	for p, z := range e.normal {
		for i := range z {
			z[i] = e.nearlyNormal()
			e.step[p][i] = dot(e.factor[i][:i+1], z)
			e.points[p][i] = fold(math.FMA(e.sigma, e.step[p][i], e.mean[i]))
		}
	}
	return e.points
}

// nearlyNormal scales the sum of four uniform numbers to variance 1, which
// serves as well as a normal one and has the same bits on every processor.
func (e *evolution) nearlyNormal() float64 {
	const top, root3 = 1<<16 - 1, 1.7320508075688772
	w := e.rng.Uint64()
	return (float64(w&top+w>>16&top+w>>32&top+w>>48) - 2*top) * (root3 / top)
}

func (e *evolution) tell(losses []float64, tolerance float64) {
	for i := range e.ranking {
		e.ranking[i] = i
	}
	slices.SortStableFunc(e.ranking, func(a, b int) int { return cmp.Compare(losses[a], losses[b]) })
	if first := e.ranking[0]; losses[first] < e.best.Loss {
		e.best.Loss = losses[first]
		copy(e.best.At, e.points[first])
	}
	e.adapt()
	settled := losses[e.ranking[parents]]-losses[e.ranking[0]] < tolerance
	e.done = !cholesky(e.factor, e.covariance) || settled
}

func (e *evolution) adapt() {
	n, mu := float64(len(e.mean)), effectiveParents
	sigmaRate := (mu + 2) / (n + mu + 5)
	damping := 1 + sigmaRate + 2*max(0, math.Sqrt((mu-1)/(n+1))-1)
	pathRate := (4 + mu/n) / (n + 4 + 2*mu/n)
	rankOne := 2 / ((n+1.3)*(n+1.3) + mu)
	rankMu := min(1-rankOne, 2*(mu-1.75+1/mu)/((n+2)*(n+2)+mu))

	for i := range e.mean {
		z, y := 0.0, 0.0
		for rank, w := range weights {
			z, y = z+w*e.normal[e.ranking[rank]][i], y+w*e.step[e.ranking[rank]][i]
		}
		e.mean[i] += e.sigma * y
		e.sigmaPath[i] = (1-sigmaRate)*e.sigmaPath[i] + math.Sqrt(sigmaRate*(2-sigmaRate)*mu)*z
		e.rankPath[i] = (1-pathRate)*e.rankPath[i] + math.Sqrt(pathRate*(2-pathRate)*mu)*y
	}
	for i, row := range e.covariance {
		for j := range i + 1 {
			spread := 0.0
			for rank, w := range weights {
				y := e.step[e.ranking[rank]]
				spread += w * y[i] * y[j]
			}
			row[j] = (1-rankOne-rankMu)*row[j] + rankOne*e.rankPath[i]*e.rankPath[j] + rankMu*spread
		}
	}
	expectedLength := math.Sqrt(n) * (1 - 1/(4*n) + 1/(21*n*n))
	e.sigma *= vec.Exp(sigmaRate / damping * (math.Sqrt(dot(e.sigmaPath, e.sigmaPath))/expectedLength - 1))
	e.sigma = min(e.sigma, 1)
}
