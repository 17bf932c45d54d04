package cli

import "github.com/spf13/cobra"

// commands lists the commands. Each has a file of its own.
func commands() []*cobra.Command {
	return []*cobra.Command{
		versionCommand(),
	}
}
