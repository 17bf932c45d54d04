package alcove_test

import (
	"strings"
	"testing"

	"github.com/cogsim-go/cogsim/alcove"
	"github.com/cogsim-go/cogsim/model/modeltest"
)

func TestConformance(t *testing.T) {
	for _, settings := range []string{
		"nodes=exemplars",
		"r=2 nodes=stimuli teacher=strict",
		"r=2 q=2 update=block",
		"r=1.5 gradient=cityblock nodes=prototypes",
		"response=ratio normalize=true nodes=recruited attention=[1,2,3,4]",
		"response=ratio background=0 update=block normalize=true",
		"lambda_a=0 nodes=grid:2",
	} {
		t.Run(settings, func(t *testing.T) { modeltest.Conform(t, alcove.Model(), strings.Fields(settings)...) })
	}
}
