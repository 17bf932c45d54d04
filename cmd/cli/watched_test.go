package cli

import (
	"os"
	"path/filepath"
	"time"

	"github.com/cogsim-go/cogsim/alcove"
	"github.com/cogsim-go/cogsim/model"
	"github.com/cogsim-go/cogsim/tasks"
)

// watchedTypes has, if $WATCHED is set, a user's model that leaves a file in
// $STARTED for each participant that it starts on. In a Slurm task it waits
// while there is a file named hold-PARTICIPANT.
func watchedTypes() []*model.Type {
	if os.Getenv("WATCHED") == "" {
		return nil
	}
	watched := alcove.Model()
	inner := watched.New
	watched.Name = "watched"
	watched.New = func(task *tasks.Task, spec *model.Spec) (model.Cohort, error) {
		if dir := os.Getenv("STARTED"); dir != "" {
			if err := os.WriteFile(filepath.Join(dir, task.Participant), nil, 0o666); err != nil {
				return nil, err
			}
		}
		for os.Getenv("SLURM_ARRAY_TASK_ID") != "" {
			if _, err := os.Stat("hold-" + task.Participant); err != nil {
				break
			}
			time.Sleep(50 * time.Millisecond)
		}
		return inner(task, spec)
	}
	return []*model.Type{watched}
}
