package model_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cogsim-go/cogsim/fit"
	"github.com/cogsim-go/cogsim/model"
	"github.com/cogsim-go/cogsim/tasks"
)

// A counter ignores the stimulus, and chooses each category as often as it has been right.
type counter struct {
	counts []float64
	total  float64
}

func (c *counter) Reset(p model.Values) {
	for k := range c.counts {
		c.counts[k] = p.Get("prior")
	}
	c.total = p.Get("prior") * float64(len(c.counts))
}

func (c *counter) Respond(_, p []float64) {
	for k, count := range c.counts {
		p[k] = count / c.total
	}
}

func (c *counter) Learn(_ []float64, category int) {
	c.counts[category]++
	c.total++
}

// A model of your own is a Learner and a table of parameters.
func Example() {
	matching := &model.Type{
		Name:   "matching",
		Params: []model.Param{{Name: "prior", Doc: "imagined trials of each category", Start: 1, Domain: model.Positive}},
		New: model.Lift(func(task *tasks.Task, _ *model.Spec) (model.Learner, error) {
			return &counter{counts: make([]float64, len(task.Categories))}, nil
		}),
	}
	study, err := tasks.Parse("rates.toml", []byte(`
dimensions = ["size"]
stimuli = { a = 0, b = 1 }
categories = { common = { a = 3 }, rare = ["b"] }
phases = [{ name = "training", blocks = 4 }, { name = "test", show = ["b"], feedback = false }]
models.matching = { prior = 2 }
`))
	if err != nil {
		log.Fatal(err)
	}
	spec, _, err := model.Bind(study.Models[0], []*model.Type{matching})
	if err != nil {
		log.Fatal(err)
	}
	result, err := fit.Run(context.Background(), study, []*model.Spec{spec}, fit.Options{})
	if err != nil {
		log.Fatal(err)
	}
	test := result.Models[0].Predicted[4:] // after the accuracy in each block
	fmt.Printf("common %.2f, rare %.2f\n", test[0], test[1])
	// Output: common 0.70, rare 0.30
}
