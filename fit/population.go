package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cogsim-go/cogsim/internal/vec"
)

// randomEffects estimates how common each model is, from the log evidence of
// each participant and model (Stephan et al., 2009). The exceedance
// probabilities are protected: they allow that all models may be equally
// common (Rigoux et al., 2014).
func randomEffects(logEvidence [][]float64) (frequency, exceedance []float64) {
	models := float64(len(logEvidence[0]))
	alpha, freeEnergy := dirichletPosterior(logEvidence)

	null := 0.0 // the log evidence if all frequencies are equal
	for _, person := range logEvidence {
		null += softmax(slices.Clone(person)) - vec.Log(models)
	}
	risk := 1 / (1 + vec.Exp(freeEnergy-null))

	// The last bits of gonum's special functions depend on the processor, so they are rounded off.
	const digits = 8
	for k, a := range alpha {
		frequency = append(frequency, scalar.Round(a/sum(alpha), digits))
		exceedance = append(exceedance, scalar.Round(largestShare(alpha, k)*(1-risk)+risk/models, digits))
	}
	return frequency, exceedance
}

// dirichletPosterior finds the variational posterior of the frequencies, under
// a flat prior, and its free energy, a lower bound on the log evidence.
func dirichletPosterior(logEvidence [][]float64) (alpha []float64, freeEnergy float64) {
	models := len(logEvidence[0])
	alpha = slices.Repeat([]float64{1}, models)
	logShare, belief := make([]float64, models), make([]float64, models)
	for range 10_000 {
		for k, a := range alpha {
			logShare[k] = mathext.Digamma(a) - mathext.Digamma(sum(alpha))
		}
		// F = Σ_people ln Σ_k exp(L_k + E ln r_k) − KL(posterior ‖ prior)
		freeEnergy = logGamma(float64(models)) - logGamma(sum(alpha))
		for k, a := range alpha {
			freeEnergy += logGamma(a) - (a-1)*logShare[k]
		}
		next := slices.Repeat([]float64{1}, models)
		for _, person := range logEvidence {
			freeEnergy += softmax(floats.AddTo(belief, person, logShare))
			floats.Add(next, belief)
		}
		settled := floats.EqualApprox(next, alpha, 1e-10)
		if alpha = next; settled {
			break
		}
	}
	return alpha, freeEnergy
}

func logGamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}

// largestShare returns the probability that share k of a Dirichlet draw is the
// largest: that its gamma variable exceeds each of the others'.
func largestShare(alpha []float64, k int) float64 {
	density := func(x float64) float64 {
		p := distuv.Gamma{Alpha: alpha[k], Beta: 1}.Prob(x)
		for j, a := range alpha {
			if j != k {
				p *= mathext.GammaIncReg(a, x)
			}
		}
		return p
	}
	reach := 10 * math.Sqrt(alpha[k])
	return min(1, quad.Fixed(density, max(0, alpha[k]-reach), alpha[k]+reach+20, 200, nil, 0))
}
