package cue_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cogsim-go/cogsim/fit"
	"github.com/cogsim-go/cogsim/model"
	"github.com/cogsim-go/cogsim/model/cue"
	"github.com/cogsim-go/cogsim/tasks"
)

// No weights on single features solve the exclusive or, but weights on their combinations do.
func Example() {
	study, err := tasks.Parse("xor.toml", []byte(`
dimensions = ["size", "colour"]
stimuli = { a = [-1, -1], b = [-1, 1], c = [1, -1], d = [1, 1] }
categories = { same = ["a", "d"], different = ["b", "c"] }
phases = [{ name = "training", blocks = 40 }]
models.component-cue = { lambda_w = 0.05 }
models.configural-cue = { lambda_w = 0.05 }
`))
	if err != nil {
		log.Fatal(err)
	}
	var specs []*model.Spec
	for _, section := range study.Models {
		spec, _, err := model.Bind(section, []*model.Type{cue.Component(), cue.Configural()})
		if err != nil {
			log.Fatal(err)
		}
		specs = append(specs, spec)
	}
	result, err := fit.Run(context.Background(), study, specs, fit.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range result.Models {
		fmt.Printf("%s: %.2f correct in the last block\n", m.Spec.Name, m.Predicted[39])
	}
	// Output:
	// component-cue: 0.45 correct in the last block
	// configural-cue: 0.97 correct in the last block
}
