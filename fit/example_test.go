package fit_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cogsim-go/cogsim/fit"
	"github.com/cogsim-go/cogsim/model"
	"github.com/cogsim-go/cogsim/model/gcm"
	"github.com/cogsim-go/cogsim/tasks"
)

// The GCM's attention follows the category structure (Nosofsky, 1989).
func ExampleFit() {
	study, err := tasks.Load("nosofsky1989")
	if err != nil {
		log.Fatal(err)
	}
	spec, _, err := model.Bind(study.Models[0], []*model.Type{gcm.Exemplar()})
	if err != nil {
		log.Fatal(err)
	}
	result, err := fit.Fit(context.Background(), study, []*model.Spec{spec}, fit.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range result.Models[0].Estimates[0].Parameters {
		if p.Name == "attention.angle" {
			fmt.Printf("%s: %.2f\n", p.FullName(), p.Value)
		}
	}
	// Output:
	// attention.angle in by-size: 0.10
	// attention.angle in by-angle: 0.98
	// attention.angle in criss-cross: 0.81
	// attention.angle in diagonal: 0.80
}
