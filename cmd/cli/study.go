package cli

import (
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cogsim-go/cogsim/fit"
	"github.com/cogsim-go/cogsim/model"
	"github.com/cogsim-go/cogsim/tasks"
)

// studyFlags are the flags of every command that takes a study.
type studyFlags struct {
	types          []*model.Type
	models, set    []string
	seed, learners *wholeFlag
}

func addStudy(cmd *cobra.Command, types []*model.Type) *studyFlags {
	f := &studyFlags{types: types, seed: addSeed(cmd)}
	f.learners = addWhole(cmd, "learners", 1, tasks.MaxLearners, "simulate `N` learners per condition (default: the study's, or 1000)")
	cmd.Flags().StringArrayVar(&f.models, "model", nil, "use only the model `NAME`: one of the study's, or a type at its defaults; repeatable")
	cmd.Flags().StringArrayVar(&f.set, "set", nil, "change a model's key, as `[MODEL.]KEY=VALUE`; repeatable")
	complete(cmd, "model", cobra.FixedCompletions(typeNames(types), cobra.ShellCompDirectiveNoFileComp))
	complete(cmd, "set", cobra.NoFileCompletions)
	cmd.Args = arguments("STUDY")
	cmd.ValidArgsFunction = completeStudies
	return f
}

// completeStudies offers the built-in studies, and files where none matches.
func completeStudies(_ *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	for _, b := range tasks.Builtins() {
		names = append(names, cobra.CompletionWithDesc(b.Name, b.Title))
	}
	for _, s := range engineStudies() {
		names = append(names, cobra.CompletionWithDesc(s.File, s.Title))
	}
	return names, cobra.ShellCompDirectiveDefault
}

// load reads a study and binds its models, as the flags change them. It gives any warnings.
func (f *studyFlags) load(name string, out *output) (*tasks.Study, []*model.Spec, error) {
	study, err := loadStudy(name)
	if err != nil {
		return nil, nil, err
	}
	warnings := study.Warnings
	if f.seed.given {
		study.Seed = uint64(f.seed.value)
	}
	if f.learners.given {
		if study.Learners = f.learners.value; study.TrialLevel {
			warnings = append(warnings, "--learners has no effect on trial-level data, where each participant's own trials are replayed")
		}
	}
	inputs := []string{study.File}
	for _, source := range study.Sources {
		if path := filepath.FromSlash(source.Path); filepath.IsAbs(path) {
			inputs = append(inputs, path)
		} else {
			inputs = append(inputs, filepath.Join(filepath.Dir(study.File), path))
		}
	}
	if err := out.spare(inputs...); err != nil {
		return nil, nil, err
	}
	specs, said, err := f.bind(study, "", nil)
	if err != nil {
		return nil, nil, err
	}
	out.warn(slices.Concat(warnings, said, fit.Warnings(study, specs))...)
	return study, specs, model.CheckNames(specs)
}
