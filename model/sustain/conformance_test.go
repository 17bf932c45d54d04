package sustain_test

import (
	"testing"

	"github.com/cogsim-go/cogsim/model/sustain"
	"github.com/cogsim-go/cogsim/model/modeltest"
)

func TestConformance(t *testing.T) { modeltest.Conform(t, sustain.Model()) }
