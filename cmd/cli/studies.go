package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/cogsim-go/cogsim/internal/render"
	"github.com/cogsim-go/cogsim/internal/result"
	"github.com/cogsim-go/cogsim/tasks"
)

func studiesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "studies", Short: "List the built-in studies", Args: arguments()}
	out := addOutput(cmd, "studies")
	cmd.RunE = func(*cobra.Command, []string) error {
		t := result.NewTable("studies").Text("study", "title", "models", "source")
		for _, b := range tasks.Builtins() {
			study, err := b.Load()
			if err != nil {
				return err
			}
			t.Add(b.Name, b.Title, strings.Join(sectionNames(study.Models), ", "), b.Source)
		}
		return out.deliver(&result.Result{Tables: []*result.Table{t}}, func(*result.Result) render.View {
			return render.View{{Table: render.Show(t, "study", "title", "models")}}
		})
	}
	return cmd
}
