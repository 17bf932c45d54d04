package alcove

import (
	"math"
	"slices"

	"github.com/cogsim-go/cogsim/internal/distance"
	"github.com/cogsim-go/cogsim/internal/vec"
	"github.com/cogsim-go/cogsim/model"
	"github.com/cogsim-go/cogsim/tasks"
)

// A hiddenLayer computes a_j = exp(−c · distance_j).
type hiddenLayer struct {
	nodes       distance.Points
	distance    *distance.Layer
	activations []model.Row

	minusC, logFloor, floor model.Row

	// For binary dimensions; see binarySteps.
	steps, mismatch []model.Row

	// For recruited nodes: which have joined, and each item's node.
	present []model.Row
	ofItem  []int
}

func newHiddenLayer(task *tasks.Task, spec *model.Spec) (*hiddenLayer, error) {
	nodes, err := placeNodes(task, spec)
	if err != nil {
		return nil, err
	}
	h := &hiddenLayer{nodes: nodes, distance: distance.NewLayer(nodes), activations: make([]model.Row, nodes.Len())}
	h.steps = binarySteps(task, spec, nodes)
	h.mismatch = make([]model.Row, len(h.steps))
	if recruits(spec) {
		h.present = make([]model.Row, nodes.Len())
		_, h.ofItem = distance.Taught(task)
	}
	return h, nil
}

// binarySteps returns each dimension's |gap|^r if that is the only gap that it
// can have and q = r. Activation is then a product over the dimensions that
// mismatch, as in Medin and Schaffer's context model, which takes one
// exponential for each dimension in place of one for each node.
func binarySteps(task *tasks.Task, spec *model.Spec, nodes distance.Points) []model.Row {
	r, dimensions := spec.Setting("r").Start, len(task.Dimensions)
	if r != 1 && r != 2 || !spec.FixedAt("r", r) || !spec.FixedAt("q", r) || nodes.Len() < 2*dimensions {
		return nil
	}
	steps := make([]model.Row, dimensions)
	for i := range steps {
		low, high := task.Range(i)
		between := func(x []float64) bool { return x[i] != low && x[i] != high }
		for node := range slices.Chunk(nodes.Features, dimensions) {
			if between(node) {
				return nil
			}
		}
		if slices.ContainsFunc(task.Stimuli, func(s tasks.Stimulus) bool { return between(s.Features) }) {
			return nil
		}
		steps[i] = vec.All(vec.Pow(high-low, r))
	}
	return steps
}

// Activations stop falling at 1e-100. That changes no result, and keeps their
// products clear of denormal numbers, which are slow. Only a ratio of outputs
// without a background can tell such activations apart, and there they go on to 0.
const (
	logNegligible = -100 * math.Ln10
	logUnderflow  = -709
)

func (h *hiddenLayer) reset(p *model.Params, background *model.Row) {
	h.distance.Reset(p)
	clear(h.present)
	for lane, c := range p.Get("c") {
		h.minusC[lane], h.logFloor[lane] = -c, logNegligible
		if background != nil && background[lane] < 1e-50 {
			h.logFloor[lane] = logUnderflow
		}
	}
	vec.ExpRows(vec.One(&h.floor), vec.One(&h.logFloor))
}

func (h *hiddenLayer) activate(x, attention []model.Row) {
	if h.steps == nil {
		vec.Activate(h.activations, h.distance.Measure(x, attention, len(h.activations)), &h.minusC, &h.logFloor)
		return
	}
	vec.Mul(h.mismatch, attention, h.steps)
	vec.Activate(h.mismatch, h.mismatch, &h.minusC, &h.logFloor)
	vec.MatchProducts(h.activations, h.nodes.Features, x, h.mismatch, &h.floor)
}

// recruit lets the taught stimulus's node join, and silences those that have
// not. Their weights are still 0, so the response needed no such care.
func (h *hiddenLayer) recruit(t *model.Trial) {
	if h.present == nil {
		return
	}
	for lane := range model.Lanes {
		if node := h.ofItem[t.Item(lane)]; node != tasks.None {
			h.present[node][lane] = 1
		}
	}
	vec.Mul(h.activations, h.activations, h.present)
}
