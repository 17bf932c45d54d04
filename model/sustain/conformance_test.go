package sustain_test

import (
	"testing"

	"github.com/cogsim-go/cogsim/model/modeltest"
	"github.com/cogsim-go/cogsim/model/sustain"
)

func TestConformance(t *testing.T) { modeltest.Conform(t, sustain.Model()) }
