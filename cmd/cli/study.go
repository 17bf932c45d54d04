package cli

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/cogsim-go/cogsim/fit"
	"github.com/cogsim-go/cogsim/internal/suggest"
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

// vary returns the models again, with the further settings of a flag that is like --set. It gives any new warnings.
func (f *studyFlags) vary(study *tasks.Study, flag string, settings []string, out *output) ([]*model.Spec, error) {
	specs, said, err := f.bind(study, flag, settings)
	out.warn(slices.DeleteFunc(said, func(warning string) bool { return slices.Contains(out.warned, warning) })...)
	return specs, err
}

// bind returns the chosen models, with --set applied and then the settings of another flag.
func (f *studyFlags) bind(study *tasks.Study, flag string, settings []string) (specs []*model.Spec, warnings []string, err error) {
	chosen, err := f.choose(study)
	if err != nil {
		return nil, nil, err
	}
	if err := cmp.Or(f.applyAll(chosen, "--set", f.set), f.applyAll(chosen, flag, settings)); err != nil {
		return nil, nil, err
	}
	for _, section := range chosen {
		spec, said, err := model.Bind(section, f.types)
		if err != nil {
			return nil, nil, err
		}
		specs, warnings = append(specs, spec), append(warnings, said...)
	}
	return specs, warnings, nil
}

func (f *studyFlags) applyAll(sections []tasks.ModelSection, flag string, settings []string) error {
	for _, text := range settings {
		name, setting, err := tasks.ParseSetting(text)
		if err != nil {
			return usagef("%s%s", flag, strings.TrimPrefix(err.Error(), "--set"))
		}
		setting.Where = flag + " " + text
		if err := f.apply(sections, name, setting); err != nil {
			return err
		}
	}
	return nil
}

func (f *studyFlags) choose(study *tasks.Study) (chosen []tasks.ModelSection, err error) {
	if len(f.models) == 0 {
		if len(study.Models) == 0 {
			return nil, fmt.Errorf("%s: there is no model; add a line such as [models.alcove], or use --model alcove", study.File)
		}
		return slices.Clone(study.Models), nil
	}
	for _, section := range study.Models {
		if slices.Contains(f.models, section.Name) {
			chosen = append(chosen, section)
		} else if _, _, err := model.Bind(section, f.types); err != nil { // a mistake counts even in a model that is left out
			return nil, err
		}
	}
	for _, name := range f.models {
		switch {
		case slices.Contains(sectionNames(chosen), name):
		case slices.Contains(typeNames(f.types), name):
			chosen = append(chosen, tasks.ModelSection{Name: name, Where: "--model " + name})
		default:
			known := slices.Concat(sectionNames(study.Models), typeNames(f.types))
			slices.Sort(known)
			return nil, fmt.Errorf("--model %s: %s has no such model, and it is no type; %s", name, study.File, suggest.Fix(name, slices.Compact(known)))
		}
	}
	return chosen, nil
}

// apply adds a setting to the model that it names, or to every model that has its key.
func (f *studyFlags) apply(sections []tasks.ModelSection, name string, setting tasks.Setting) error {
	if name != "" && !slices.Contains(sectionNames(sections), name) {
		return fmt.Errorf("%s: no model %s is in use; %s (a vector is set whole, as in attention=[0.3,0.7])", setting.Where, name, suggest.Fix(name, sectionNames(sections)))
	}
	var known []string
	for i := range sections {
		s := &sections[i]
		t, err := model.TypeOf(*s, f.types)
		if err != nil {
			return err
		}
		if name == s.Name || name == "" && slices.Contains(t.Keys(), setting.Key) {
			s.Settings = append(slices.Clip(s.Settings), setting)
		}
		known = append(known, t.Keys()...)
	}
	switch slices.Sort(known); {
	case name != "" || slices.Contains(known, setting.Key):
		return nil
	case setting.Key == "seed" || setting.Key == "learners":
		return fmt.Errorf("%s: --set changes models; use --%s", setting.Where, setting.Key)
	}
	return fmt.Errorf("%s: unknown key %s; %s", setting.Where, setting.Key, suggest.Fix(setting.Key, slices.Compact(known)))
}

func sectionNames(sections []tasks.ModelSection) (names []string) {
	for _, s := range sections {
		names = append(names, s.Name)
	}
	return names
}

// fitOptions passes on the shares of the work that are done as a running total.
func fitOptions(jobs *wholeFlag, progress func(done float64)) fit.Options {
	const whole = 1 << 50
	var done atomic.Int64
	return fit.Options{Jobs: jobs.value, Progress: func(share float64) {
		progress(float64(done.Add(int64(math.Round(share*whole)))) / whole)
	}}
}
