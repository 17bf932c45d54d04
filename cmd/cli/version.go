package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

// version is recorded in every result.
const version = "0.1.0"

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print cogsim's version",
		Args:  arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "cogsim", version)
			return err
		},
	}
}
