package gcm_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cogsim-go/cogsim/fit"
	"github.com/cogsim-go/cogsim/model"
	"github.com/cogsim-go/cogsim/model/gcm"
	"github.com/cogsim-go/cogsim/tasks"
)

// An odd member of category A lies among the members of B. Exemplars remember it, and a prototype does not.
func Example() {
	study, err := tasks.Parse("exception.toml", []byte(`
dimensions = ["size"]
stimuli = { a1 = 0, a2 = 1, b1 = 4, odd = 5, b2 = 6 }
categories = { A = ["a1", "a2", "odd"], B = ["b1", "b2"] }
phases = [{ name = "training", blocks = 4 }, { name = "test", show = ["odd"], feedback = false }]
models.gcm = { c = 2 }
models.prototype = { c = 2 }
`))
	if err != nil {
		log.Fatal(err)
	}
	var specs []*model.Spec
	for _, section := range study.Models {
		spec, _, err := model.Bind(section, []*model.Type{gcm.Exemplar(), gcm.Prototype()})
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
		test := m.Predicted[4:] // after the accuracy in each block
		fmt.Printf("%s: A %.2f, B %.2f\n", m.Spec.Name, test[0], test[1])
	}
	// Output:
	// gcm: A 0.79, B 0.21
	// prototype: A 0.01, B 0.99
}
