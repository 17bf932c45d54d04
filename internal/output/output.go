// Package output is the error-driven output layer of ALCOVE and the cue models.
//
//	o_k = Σ_j w_kj a_j        e_k = t_k − o_k        Δw_kj = λ_w e_k a_j
package output

import (
	"math"

	"github.com/cogsim-go/cogsim/internal/vec"
	"github.com/cogsim-go/cogsim/model"
)

// Params returns the layer's parameters, with a start for its learning rate.
func Params(rate float64) []model.Param {
	phi := model.Param{Name: "phi", Doc: "decisiveness: how strongly outputs drive the choice", Free: true, Start: 2, Min: 0.01, Max: 20}
	phi.Only.Option, phi.Only.Value = "response", "softmax"
	background := model.Param{Name: "background", Doc: "added to each output by the ratio rule", Free: true, Start: 0.01, Min: 0.0001, Max: 10}
	background.Only.Option, background.Only.Value = "response", "ratio"
	return []model.Param{
		phi, background,
		{Name: "lambda_w", Doc: "learning rate of the output weights", Free: true, Start: rate, Min: 0.0001, Max: 1},
	}
}

// Options returns the layer's options.
func Options() []model.Option {
	return []model.Option{
		model.Choice("teacher", "whether an output beyond its target is left alone (humble) or pulled back", "humble", "strict"),
		{
			Name: "absent", Doc: "target of the wrong categories: −1, or 0 with the ratio rule", Values: "a number below 1",
			Valid: func(value any) bool { x, ok := value.(float64); return ok && x < 1 && !math.IsInf(x, 0) },
		},
		model.Choice("response", "rule that turns outputs into probabilities", "softmax", "ratio"),
		model.Choice("update", "whether changes apply after each trial, or add up until the block ends", "trial", "block"),
	}
}

// ByBlock reports whether changes wait for the end of the block.
func ByBlock(spec *model.Spec) bool { return spec.Options["update"] == "block" }

// Order is model.Type.Order for models that learn only through this layer's errors.
func Order(spec *model.Spec) model.Order {
	if ByBlock(spec) {
		return model.OrderDoesNotMatter
	}
	return model.OrderMatters
}

// A Layer joins some inputs to one output per category.
type Layer struct {
	weights []vec.Row // input by input
	next    []vec.Row // the weights with this block's changes; nil if changes apply at once

	outputs, errors   []vec.Row
	absent, overshoot float64

	// Background is nil under the softmax rule, and phi under the ratio rule.
	Background, phi, rate *vec.Row
	ratio                 bool
}

// New returns a layer with the spec's options.
func New(inputs, categories int, spec *model.Spec) *Layer {
	l := &Layer{
		weights: make([]vec.Row, inputs*categories),
		outputs: make([]vec.Row, categories), errors: make([]vec.Row, categories),
		ratio: spec.Options["response"] == "ratio",
	}
	if absent, ok := spec.Options["absent"].(float64); ok {
		l.absent = absent
	} else if !l.ratio {
		l.absent = -1
	}
	if spec.Options["teacher"] == "strict" {
		l.overshoot = math.Inf(1)
	}
	if ByBlock(spec) {
		l.next = make([]vec.Row, len(l.weights))
	}
	return l
}

// Reset sets the weights to 0.
func (l *Layer) Reset(p *model.Params) {
	clear(l.weights)
	clear(l.next)
	l.rate = p.Get("lambda_w")
	if l.ratio {
		l.Background = p.Get("background")
	} else {
		l.phi = p.Get("phi")
	}
}

// Respond computes the outputs and, unless scores is nil, the scores.
func (l *Layer) Respond(inputs, scores []vec.Row) {
	vec.ColumnSums(l.outputs, l.weights, inputs)
	if l.ratio {
		// P(k) ∝ o_k + background, with o_k floored at 0 for the error too.
		vec.Rectify(l.outputs, l.outputs)
		vec.LogOfSum(scores, l.outputs, l.Background)
	} else {
		// P(k) ∝ exp(φ o_k)
		vec.Scale(scores, l.outputs, l.phi)
	}
}

// Learn follows Respond. Unless blame is nil, it sets blame_j to
// a_j · Σ_k e_k w_kj, from the weights before the change.
func (l *Layer) Learn(inputs []vec.Row, category *vec.Row, blame []vec.Row) {
	vec.OutputErrors(l.errors, l.outputs, category, l.absent, l.overshoot)
	switch {
	case l.next != nil:
		vec.DeltaRule(l.next, inputs, l.errors, l.rate)
		vec.RowSums(blame, l.weights, l.errors)
		vec.Mul(blame, blame, inputs)
	case blame != nil:
		vec.DeltaRuleWithBlame(l.weights, inputs, l.errors, l.rate, blame)
	default:
		vec.DeltaRule(l.weights, inputs, l.errors, l.rate)
	}
}

// EndBlock applies the changes that waited for it.
func (l *Layer) EndBlock() { copy(l.weights, l.next) }
