package exit_test

import (
	"testing"

	"github.com/cogsim-go/cogsim/model/exit"
	"github.com/cogsim-go/cogsim/model/modeltest"
)

func TestConformance(t *testing.T) { modeltest.Conform(t, exit.Model()) }
