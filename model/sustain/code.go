package sustain

import (
	"fmt"
	"math"
	"slices"

	"github.com/cogsim-go/cogsim/tasks"
)

const (
	// maxValues is the most values that a dimension can have and still be taken as nominal.
	maxValues = 16
	// missing stands for the unit of a missing feature.
	missing = -1
)

// A code gives each value of each dimension an input unit.
type code struct {
	units  int
	values []float64 // by unit
	first  []int     // dimension i has the units from first[i] up to first[i+1]
}

func newCode(task *tasks.Task) (*code, error) {
	c := &code{first: []int{0}}
	for i := range task.Dimensions {
		values, err := nominalValues(task, i)
		if err != nil {
			return nil, err
		}
		c.values = append(c.values, values...)
		c.first = append(c.first, len(c.values))
	}
	c.units = len(c.values)
	for _, s := range task.Stimuli {
		if !slices.ContainsFunc(s.Features, func(x float64) bool { return !math.IsNaN(x) }) {
			return nil, fmt.Errorf("sustain cannot compare a stimulus whose features are all missing, such as %s%v, with its clusters; remove the stimulus, or leave the model out", s.Name, s.Features)
		}
	}
	return c, nil
}

// nominalValues returns a dimension's values, unless they look like measurements.
func nominalValues(task *tasks.Task, dimension int) (values []float64, err error) {
	const advice = "sustain needs nominal features, but dimension %s looks continuous: it has %s; " +
		"if its values are only names, number them 1, 2, 3 and do not scale them, or else leave the model out"
	name := task.Dimensions[dimension]
	for _, s := range task.Stimuli {
		if x := s.Features[dimension]; !math.IsNaN(x) && !slices.Contains(values, x) {
			if values = append(values, x); len(values) > maxValues {
				return nil, fmt.Errorf(advice, name, fmt.Sprintf("more than %d values", maxValues))
			}
		}
	}
	if i := slices.IndexFunc(values, func(x float64) bool { return x != math.Trunc(x) }); i >= 0 && len(values) > 2 {
		return nil, fmt.Errorf(advice, name, fmt.Sprintf("%d values, such as %v", len(values), values[i]))
	}
	return values, nil
}

// find sets the unit that each of a stimulus's features turns on.
func (c *code) find(units []int, x []float64) {
	for i := range units {
		found := missing
		for unit := c.first[i]; unit < c.first[i+1]; unit++ {
			if c.values[unit] == x[i] {
				found = unit
			}
		}
		units[i] = found
	}
}
