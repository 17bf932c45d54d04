package sustain_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cogsim-go/cogsim/fit"
	"github.com/cogsim-go/cogsim/model"
	"github.com/cogsim-go/cogsim/model/sustain"
	"github.com/cogsim-go/cogsim/tasks"
)

// SUSTAIN needs a cluster for each stimulus of the exclusive or.
func Example() {
	study, err := tasks.Parse("xor.toml", []byte(`
dimensions = ["size", "colour"]
stimuli = { a = [0, 0], b = [0, 1], c = [1, 0], d = [1, 1] }
categories = { same = ["a", "d"], different = ["b", "c"] }
phases = [{ name = "training", blocks = 10, order = "listed" }]
models.sustain = {}
`))
	if err != nil {
		log.Fatal(err)
	}
	spec, _, err := model.Bind(study.Models[0], []*model.Type{sustain.Model()})
	if err != nil {
		log.Fatal(err)
	}
	result, err := fit.Run(context.Background(), study, []*model.Spec{spec}, fit.Options{})
	if err != nil {
		log.Fatal(err)
	}
	err = result.Models[0].Estimates[0].Trace(func(t *fit.Trace) {
		fmt.Println(t.State[39][0], t.Variables[0])
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 4 clusters
}
