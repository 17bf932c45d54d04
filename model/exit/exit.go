// Package exit is Kruschke's (2001) EXIT, which shifts attention away from the
// cues that cause an error, and learns those shifts for each exemplar.
//
//	a_x = exp(−c Σ_i |h_xi − x_i|)      g_i = x_i σ_i exp(Σ_x v_ix a_x)
//	α_i = g_i / ‖g‖_P                   o_k = Σ_i w_ki α_i      P(k) ∝ exp(φ o_k)
//	Δg_i = −λ_g ∂(½ Σ_k e_k²)/∂g_i, ten times
//	Δw_ki = λ_w e_k α_i                 Δv_ix = λ_x (g_i − g⁰_i) g⁰_i a_x
package exit

import (
	"fmt"
	"math"
	"slices"

	"github.com/cogsim-go/cogsim/internal/distance"
	"github.com/cogsim-go/cogsim/internal/vec"
	"github.com/cogsim-go/cogsim/model"
	"github.com/cogsim-go/cogsim/tasks"
)

// Model returns the type "exit". Its starts are the values published for the inverse base-rate effect.
func Model() *model.Type {
	return &model.Type{
		Name:    "exit",
		Summary: "rapid shifts of attention among present cues, learned by exemplar (Kruschke, 2001)",
		Params: []model.Param{
			{Name: "c", Doc: "specificity of the exemplars that guide attention", Free: true, Start: 2.87, Min: 0.01, Max: 20},
			{Name: "phi", Doc: "decisiveness of choice", Free: true, Start: 4.42, Min: 0.01, Max: 20},
			{Name: "power", Doc: "attention capacity (P): at 1, attention sums to 1", Free: true, Start: 2.48, Min: 1, Max: 20, Domain: model.Positive},
			{Name: "lambda_g", Doc: "rate of attention shifts", Free: true, Start: 4.42, Min: 0.001, Max: 20},
			{Name: "lambda_x", Doc: "learning rate of attention", Free: true, Start: 1.13, Min: 0.001, Max: 20},
			{Name: "lambda_w", Doc: "learning rate of the weights", Free: true, Start: 0.222, Min: 0.0001, Max: 1},
			{Name: "salience", Doc: "salience of the bias cue", Free: true, Start: 0.401, Min: 0.001, Max: 1},
		},
		New: newCohort,
	}
}

const shifts = 10

// The cues are the dimensions and then the bias.
type cohort struct {
	task  *tasks.Task
	nodes distance.Points

	factor, phi, power, shiftRate, gainRate, weightRate, salience model.Row

	w []model.Row // by cue and category
	v []model.Row // by node and cue

	// Of the current trial:
	gaps, ones, activations              []model.Row
	present, first, gains, alpha, slopes []model.Row
	inverse                              model.Row // 1/‖g‖
	out, errors                          []model.Row
}

func newCohort(task *tasks.Task, _ *model.Spec) (model.Cohort, error) {
	for _, s := range task.Stimuli {
		for i, x := range s.Features {
			if x != 0 && x != 1 && !math.IsNaN(x) {
				return nil, fmt.Errorf("exit needs cues that are 1 (present) or 0 (absent), but dimension %s has the value %v; "+
					"give each value a dimension of its own, or leave the model out", task.Dimensions[i], x)
			}
		}
	}
	nodes, _ := distance.Taught(task)
	if err := distance.CheckSize(task, float64(nodes.Len())); err != nil {
		return nil, err
	}
	rows := func(n int) []model.Row { return make([]model.Row, n) }
	cues, categories := len(task.Dimensions)+1, len(task.Categories)
	ones := slices.Repeat([]model.Row{vec.All(1)}, cues)
	return &cohort{
		task: task, nodes: nodes, w: rows(cues * categories), v: rows(nodes.Len() * cues),
		gaps: rows(len(nodes.Features)), ones: ones[1:], activations: rows(nodes.Len()),
		present: slices.Clone(ones), first: rows(cues), gains: rows(cues), alpha: rows(cues), slopes: rows(cues),
		out: rows(categories), errors: rows(categories),
	}, nil
}

func (c *cohort) Reset(p *model.Params) {
	for lane, specificity := range p.Get("c") {
		c.factor[lane] = -specificity * math.Log2E
	}
	c.phi, c.power, c.salience = *p.Get("phi"), *p.Get("power"), *p.Get("salience")
	c.shiftRate, c.gainRate, c.weightRate = *p.Get("lambda_g"), *p.Get("lambda_x"), *p.Get("lambda_w")
	clear(c.w)
	clear(c.v)
	clear(c.alpha)
}

// Activations stop falling at 2⁻³³³, which keeps clear of denormal numbers.
var negligible = vec.All(-333)

func (c *cohort) Respond(t *model.Trial, scores []model.Row) {
	bias := len(t.Features)
	vec.Gaps(c.gaps, c.nodes.Features, t.Features)
	vec.RowSums(c.activations, c.gaps, c.ones)
	vec.Activate(c.activations, c.activations, &c.factor, &negligible)

	vec.ZeroMissing(c.present[:bias], t.Features)
	vec.ColumnSums(c.gains, c.v, c.activations)
	vec.Mul(c.gains, c.gains, c.present) // so that an absent cue cannot overflow
	vec.ExpRows(c.gains, c.gains)
	vec.Mul(c.gains, c.gains, c.present)
	vec.Scale(c.gains[bias:], c.gains[bias:], &c.salience)
	c.attend()
	vec.Scale(scores, c.out, &c.phi)
}

// attend computes α and o from the gains.
func (c *cohort) attend() {
	vec.NormalizeGains(c.alpha, c.slopes, &c.inverse, c.gains, &c.power)
	vec.ColumnSums(c.out, c.w, c.alpha)
}

func (c *cohort) Learn(t *model.Trial) {
	copy(c.first, c.gains)
	for range shifts {
		c.shift(t.Category)
	}
	vec.OutputErrors(c.errors, c.out, t.Category, 0, math.Inf(1))
	vec.DeltaRule(c.w, c.alpha, c.errors, &c.weightRate)
	vec.MulByChange(c.first, c.gains, c.first)
	vec.DeltaRule(c.v, c.activations, c.first, &c.gainRate)
}

// shift adds λ_g Σ_k e_k (w_ki − α_i^(P−1) o_k) / ‖g‖ to the gain of each present cue.
func (c *cohort) shift(category *model.Row) {
	vec.OutputErrors(c.errors, c.out, category, 0, math.Inf(1))
	vec.ShiftGains(c.gains, c.present, c.slopes, c.w, c.errors, c.out, &c.shiftRate, &c.inverse)
	c.attend()
}

func (c *cohort) State() []model.Variable {
	return model.AttentionVariables(c.task, c.alpha[:len(c.task.Dimensions)])
}
