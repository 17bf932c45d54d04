package cli

import (
	"github.com/spf13/cobra"

	"github.com/cogsim-go/cogsim/model"
)

// commands lists the commands. Each has a file of its own.
func commands(types []*model.Type) []*cobra.Command {
	return []*cobra.Command{
		runCommand(types),
		fitCommand(types),
		simulateCommand(types),
		recoverCommand(types),
		patternsCommand(types),
		checkCommand(types),
		statusCommand(),
		reportCommand(),
		rbfCommand(),
		somCommand(),
		predictCommand(),
		newCommand(),
		studiesCommand(),
		modelsCommand(types),
		versionCommand(),
	}
}
