package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/cogsim-go/cogsim/internal/outdir"
	"github.com/cogsim-go/cogsim/internal/render"
	"github.com/cogsim-go/cogsim/internal/report"
	"github.com/cogsim-go/cogsim/internal/result"
	"github.com/cogsim-go/cogsim/internal/suggest"
)

// resultFile holds the whole result in an output folder.
const resultFile = "result.json"

// output takes a command's result to the user, as --format, --table and --out ask.
type output struct {
	cmd           *cobra.Command
	format, table *choiceFlag
	dir           string
	tables        []string      // those that this run may yield
	files         []outdir.File // what else --out saves; the work may set their Write
	saved         func() error  // if set, is called once --out has been saved
	warned        []string
}

// addOutput adds the output flags to a command that can yield the named tables.
func addOutput(cmd *cobra.Command, tables ...string) *output {
	o := addPrinting(cmd, tables...)
	cmd.Flags().StringVar(&o.dir, "out", "", "also save the tables, the figures and "+report.Page+" in the folder `DIR`")
	complete(cmd, "out", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
	return o
}

// addPrinting is addOutput for a command with nothing to save.
func addPrinting(cmd *cobra.Command, tables ...string) *output {
	o := &output{cmd: cmd, tables: slices.Clone(tables)}
	o.format = addChoice(cmd, "format", render.Terminal, "how to print",
		render.Terminal, render.Markdown, render.LaTeX, render.CSV, render.JSON)
	o.table = addChoice(cmd, "table", "", "print one table in full", tables...)
	return o
}

// without rules out tables that this run will not yield, such as a trace that
// was not asked for. Asking for one is then refused before the work, and a
// user's own file of that name is not in the way.
func (o *output) without(tables ...string) {
	o.tables = slices.DeleteFunc(o.tables, func(name string) bool { return slices.Contains(tables, name) })
}

// warn gives warnings at once, so that the user need not wait for the work to
// learn of them. Call it before produce, which adds them to the result.
func (o *output) warn(warnings ...string) {
	for _, warning := range warnings {
		tell(o.cmd.ErrOrStderr(), "warning: ", warning)
	}
	o.warned = append(o.warned, warnings...)
}

// produce checks that the result can be delivered, does the work, saves the
// result if asked and prints it. The work may report the fraction done from
// any goroutine. The view is what people see; render.Tables shows everything.
func (o *output) produce(work func(progress func(done float64)) (*result.Result, error), view func(*result.Result) render.View) error {
	if err := o.checkRequest(); err != nil {
		return err
	}
	r, err := withProgress(o.cmd.ErrOrStderr(), work)
	if err != nil {
		return err
	}
	r.Meta.Version, r.Meta.Command = version, o.cmd.Name()
	o.warn(r.Meta.Warnings...)
	r.Meta.Warnings = o.warned
	if err := r.Err(); err != nil {
		return err
	}
	shown := r
	if name := o.table.value; name != "" {
		if r.Table(name) == nil {
			return noTable(name, r.Names())
		}
		shown, view = &result.Result{Meta: r.Meta, Tables: []*result.Table{r.Table(name)}}, render.Tables
	}
	// Printing comes last, since a closed pipe ends the process.
	if o.dir != "" {
		if err := o.save(r); err != nil {
			return err
		}
	}
	if o.saved != nil {
		if err := o.saved(); err != nil {
			return err
		}
	}
	if o.format.value == render.CSV { // which has no place for them
		for _, note := range r.Meta.Notes {
			tell(o.cmd.ErrOrStderr(), "note: ", note)
		}
	}
	return render.Write(o.cmd.OutOrStdout(), o.format.value, shown, view)
}

func (o *output) save(r *result.Result) error {
	jobs := 0
	if flag := o.cmd.Flags().Lookup("jobs"); flag != nil && flag.Changed {
		jobs, _ = strconv.Atoi(flag.Value.String())
	}
	drawn, err := report.Files(o.cmd.Context(), r, jobs)
	if err != nil { // the tables may have taken hours, so they are saved all the same
		tell(o.cmd.ErrOrStderr(), "warning: ", "there are no figures and no report: "+err.Error())
	}
	return outdir.Write(o.dir, slices.Concat(resultFiles(r), o.files, drawn))
}

// wants reports whether a table that no view shows will be printed or saved.
func (o *output) wants(table string) bool {
	return o.dir != "" || o.table.value == table || o.table.value == "" && o.format.value == render.JSON
}

// deliver is produce for a result that took no work.
func (o *output) deliver(r *result.Result, view func(*result.Result) render.View) error {
	return o.produce(func(func(float64)) (*result.Result, error) { return r, nil }, view)
}

func (o *output) checkRequest() error {
	if name := o.table.value; name != "" && !slices.Contains(o.tables, name) {
		return usageError{noTable(name, o.tables)}
	}
	if o.dir == "" {
		if o.cmd.Flags().Changed("out") {
			return usagef("--out is empty; name a folder")
		}
		return nil
	}
	return outdir.Check(o.dir, o.names())
}

// names lists the files that --out may write.
func (o *output) names() []string {
	names := append(report.Names(o.tables), resultFile)
	for _, table := range o.tables {
		names = append(names, table+".csv")
	}
	for _, file := range o.files {
		names = append(names, file.Name)
	}
	return names
}

// writes reports whether path is the output folder, or a file that --out may write in it.
func (o *output) writes(path string) bool {
	dir, _ := filepath.Abs(o.dir)
	path, _ = filepath.Abs(path)
	name, err := filepath.Rel(dir, path)
	return o.dir != "" && err == nil && (name == "." || slices.Contains(o.names(), filepath.ToSlash(name)))
}

// spare refuses an output folder whose earlier result, which saving would replace, is among the inputs.
func (o *output) spare(inputs ...string) error {
	folder, err := os.Stat(o.dir)
	for i := 0; err == nil && i < len(inputs); i++ {
		home, _ := os.Stat(filepath.Dir(inputs[i]))
		if _, missing := os.Stat(inputs[i]); missing == nil && os.SameFile(home, folder) && outdir.Check(o.dir, []string{filepath.Base(inputs[i])}) == nil {
			return fmt.Errorf("cannot save to %s: that would replace the result which %s belongs to; name another folder, such as %s",
				o.dir, inputs[i], filepath.Join(o.dir, o.cmd.Name()))
		}
	}
	return nil
}

func noTable(name string, tables []string) error {
	hint := ""
	if flag := map[string]string{"trace": "--trace", "profiles": "--intervals"}[name]; flag != "" {
		hint = " without " + flag
	}
	return fmt.Errorf("this run has no %s table%s; it has %s", name, hint, suggest.List(tables))
}

// resultFiles lists the files that hold a result's tables.
func resultFiles(r *result.Result) []outdir.File {
	files := []outdir.File{{Name: resultFile, Write: r.WriteJSON}}
	for _, t := range r.Tables {
		files = append(files, outdir.File{
			Name:  t.Name() + ".csv",
			Write: func(w io.Writer) error { return render.WriteCSVFile(w, t) },
		})
	}
	return files
}
