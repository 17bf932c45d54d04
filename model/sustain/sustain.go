// Package sustain is the supervised form of SUSTAIN (Love, Medin & Gureckis,
// 2004), which recruits a cluster whenever it is wrong.
//
//	H_j = Σ_i λ_i^r exp(−λ_i μ_ij) / Σ_i λ_i^r
//	O = H_m · H_m^β / Σ_j H_j^β for the winner m      C_k = w_mk O      P(k) ∝ exp(d C_k)
//	Δw_mk = η (t_k − C_k) O      Δλ_i = η exp(−λ_i μ_im)(1 − λ_i μ_im)
package sustain

import (
	"math"
	"slices"

	"github.com/cogsim-go/cogsim/internal/vec"
	"github.com/cogsim-go/cogsim/model"
	"github.com/cogsim-go/cogsim/tasks"
)

// Model returns the type "sustain". Its starts are the values published for the six types of problem.
func Model() *model.Type {
	return &model.Type{
		Name:    "sustain",
		Summary: "clusters recruited on errors, for nominal features (Love, Medin & Gureckis, 2004)",
		Params: []model.Param{
			{Name: "focus", Doc: "how far the best-tuned dimensions dominate (r)", Free: true, Start: 9.01245, Min: 0.01, Max: 30},
			{Name: "beta", Doc: "competition between clusters", Free: true, Start: 1.252233, Min: 0.01, Max: 20},
			{Name: "d", Doc: "decisiveness of choice", Free: true, Start: 16.924073, Min: 0.01, Max: 50},
			{Name: "eta", Doc: "learning rate", Free: true, Start: 0.092327, Min: 0.001, Max: 1, Domain: model.Proportion},
		},
		New: model.LiftScores(newLearner),
	}
}

// tied is the relative difference within which two values count as equal.
const tied = 1e-12

type learner struct {
	task                *tasks.Task
	code                *code
	focus, beta, d, eta float64

	tunings []float64 // λ
	// A cluster's position is kept as its distance μ from each value of each
	// dimension. Moving the position moves those by the same rule.
	distances []float64 // by cluster and unit
	weights   []float64 // by cluster and category

	// Of the current trial:
	units       []int
	activations []float64 // H
	winner      int
	output      float64 // O
	shares      []float64
}

func newLearner(task *tasks.Task, _ *model.Spec) (model.Learner, error) {
	code, err := newCode(task)
	n := len(task.Dimensions)
	return &learner{task: task, code: code, tunings: make([]float64, n), shares: make([]float64, n), units: make([]int, n)}, err
}

func (l *learner) Reset(p model.Values) {
	l.focus, l.beta, l.d, l.eta = p.Get("focus"), p.Get("beta"), p.Get("d"), p.Get("eta")
	l.distances, l.weights, l.activations = l.distances[:0], l.weights[:0], l.activations[:0]
	for i := range l.tunings {
		l.tunings[i] = 1
	}
}

func (l *learner) Respond(x, scores []float64) {
	l.code.find(l.units, x)
	if len(l.activations) == 0 {
		return
	}
	l.activate()
	best := slices.Max(l.activations)
	l.compete(slices.IndexFunc(l.activations, func(h float64) bool { return h >= best*(1-tied) }))
	for k, w := range l.winnerWeights() {
		scores[k] = l.d * w * l.output
	}
}

func (l *learner) activate() {
	top, total := 0.0, 0.0
	for i, unit := range l.units {
		if unit != missing {
			top = max(top, l.tunings[i])
		}
	}
	for i, unit := range l.units {
		if unit != missing {
			l.shares[i] = vec.Pow(l.tunings[i]/top, l.focus)
			total += l.shares[i]
		}
	}
	for j := range l.activations {
		sum := 0.0
		for i, unit := range l.units {
			if unit != missing {
				sum += float64(l.shares[i] * vec.Exp(-l.tunings[i]*l.distances[j*l.code.units+unit]))
			}
		}
		l.activations[j] = sum / total
	}
}

func (l *learner) compete(winner int) {
	l.winner, l.output = winner, 0
	h, total := l.activations[winner], 0.0
	if h == 0 {
		return
	}
	for _, other := range l.activations {
		if other > 0 {
			total += vec.Pow(other/h, l.beta)
		}
	}
	l.output = h / total
}

func (l *learner) winnerWeights() []float64 {
	n := len(l.task.Categories)
	return l.weights[l.winner*n:][:n]
}

func (l *learner) Learn(_ []float64, category int) {
	if !l.favours(category) {
		l.recruit()
	}
	weights := l.winnerWeights()
	for k, w := range weights {
		c := float64(w * l.output)
		target := min(c, 0)
		if k == category {
			target = max(c, 1)
		}
		weights[k] += float64(l.eta * (target - c) * l.output)
	}
	distances := l.distances[l.winner*l.code.units:]
	for i, unit := range l.units {
		if unit == missing {
			continue
		}
		scaled := float64(l.tunings[i] * distances[unit])
		l.tunings[i] += float64(l.eta * vec.Exp(-scaled) * (1 - scaled))
		l.move(distances, i, l.eta)
	}
}

// favours reports whether a category's output is strictly the largest.
func (l *learner) favours(category int) bool {
	if len(l.activations) == 0 || l.output == 0 {
		return false
	}
	weights := l.winnerWeights()
	for k, w := range weights {
		if k != category && weights[category]-w <= tied*math.Abs(w) {
			return false
		}
	}
	return true
}

// recruit adds a cluster on the stimulus, and makes it the winner.
func (l *learner) recruit() {
	first := len(l.distances)
	for range l.code.units {
		l.distances = append(l.distances, 0.5) // that of a position with no unit on
	}
	for i, unit := range l.units {
		if unit != missing {
			l.move(l.distances[first:], i, 1)
		}
	}
	for range l.task.Categories {
		l.weights = append(l.weights, 0)
	}
	l.activations = append(l.activations, 1)
	l.compete(len(l.activations) - 1)
}

// move takes a cluster some share of the way to the stimulus on one dimension.
func (l *learner) move(distances []float64, dimension int, share float64) {
	for unit := l.code.first[dimension]; unit < l.code.first[dimension+1]; unit++ {
		target := 1.0
		if unit == l.units[dimension] {
			target = 0
		}
		distances[unit] += float64(share * (target - distances[unit]))
	}
}

func (l *learner) State(show func(name string, value float64)) {
	show("clusters", float64(len(l.activations)))
	for i, name := range l.task.Dimensions {
		show("attention."+name, l.tunings[i])
	}
}
