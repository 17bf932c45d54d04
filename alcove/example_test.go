package alcove_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cogsim-go/cogsim/alcove"
	"github.com/cogsim-go/cogsim/fit"
	"github.com/cogsim-go/cogsim/model"
	"github.com/cogsim-go/cogsim/tasks"
)

// ALCOVE learns to attend to the one dimension that matters.
func Example() {
	study, err := tasks.Parse("rule.toml", []byte(`
dimensions = ["size", "colour"]
stimuli = { a = [0, 0], b = [0, 1], c = [1, 0], d = [1, 1] }
categories = { small = ["a", "b"], large = ["c", "d"] }
phases = [{ name = "training", blocks = 10, order = "listed" }]
models.alcove = { c = 2, phi = 2, lambda_w = 0.1, lambda_a = 0.05 }
`))
	if err != nil {
		log.Fatal(err)
	}
	spec, _, err := model.Bind(study.Models[0], []*model.Type{alcove.Model()})
	if err != nil {
		log.Fatal(err)
	}
	result, err := fit.Run(context.Background(), study, []*model.Spec{spec}, fit.Options{})
	if err != nil {
		log.Fatal(err)
	}
	err = result.Models[0].Estimates[0].Trace(func(t *fit.Trace) {
		fmt.Printf("%s: %.2f, then %.2f\n", t.Variables, t.State[0], t.State[39])
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [attention.size attention.colour]: [0.50 0.50], then [0.93 0.05]
}
