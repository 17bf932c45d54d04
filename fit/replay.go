package fit

import (
	"context"
	"math"
	"slices"

	"github.com/cogsim-go/cogsim/internal/parallel"
	"github.com/cogsim-go/cogsim/internal/vec"
	"github.com/cogsim-go/cogsim/model"
	"github.com/cogsim-go/cogsim/tasks"
)

// trialDatasets returns one dataset for each participant, or one for all.
func trialDatasets(study *tasks.Study) []*dataset {
	names, groups := groupBy(study.Tasks, func(t *tasks.Task) string { return owner(study, t.Participant) })
	var datasets []*dataset
	for i, group := range groups {
		if study.Loss != tasks.NoData {
			// A parameter of a task without responses would count in k, yet bear on nothing.
			group = slices.DeleteFunc(group, func(t *tasks.Task) bool { return scored(t.Responses) == 0 })
		}
		if len(group) > 0 {
			datasets = append(datasets, &dataset{study: study, name: names[i], tasks: group})
		}
	}
	return datasets
}

func scored(responses []int32) (n int) {
	for _, r := range responses {
		if r != tasks.None {
			n++
		}
	}
	return n
}

// ownOrder returns a participant's trials as an order for all lanes.
func ownOrder(t *tasks.Task) [][]int32 {
	order := make([]int32, t.Len())
	t.Order(order, 0)
	return [][]int32{order}
}

// A replayer takes candidates, one to a lane, through people's own trials.
type replayer struct {
	*runnerPool
	jobs   int
	orders [][][]int32 // by task
	wanted [][]bool    // by task: the blocks that have a scored response
}

func (u *Unit) newReplayer(jobs int) *replayer {
	r := &replayer{runnerPool: u.newPool(), jobs: jobs}
	for _, t := range u.tasks {
		wanted, responses := make([]bool, len(t.Blocks)), t.Responses
		for b, block := range t.Blocks {
			wanted[b], responses = scored(responses[:len(block.Fixed)]) > 0, responses[len(block.Fixed):]
		}
		r.orders, r.wanted = append(r.orders, ownOrder(t)), append(r.wanted, wanted)
	}
	return r
}

// losses returns each candidate's nll.
func (r *replayer) losses(ctx context.Context, candidates [][]float64, _ sample) ([]float64, error) {
	cohorts := slices.Collect(slices.Chunk(candidates, model.Lanes))
	count := len(r.unit.tasks)
	losses := make([]float64, 0, len(candidates))
	// A wave of cohorts runs in parallel; its size only bounds the memory.
	for wave := range slices.Chunk(cohorts, max(1, 4096/count)) {
		logP := make([]model.Row, len(wave)*count)
		err := parallel.For(ctx, r.jobs, len(logP), func(_, i int) error {
			return r.with(i%count, wave[i/count], func(runner *model.Runner) { r.run(runner, i%count, logP[i:i+1]) })
		})
		if err != nil {
			return nil, err
		}
		for c, cohort := range wave {
			total := logP[c*count:][:1]
			for task := 1; task < count; task++ {
				vec.Add(total, total, logP[c*count+task:])
			}
			for _, sum := range total[0][:len(cohort)] {
				if sum <= model.LogOfZero {
					sum = math.Inf(-1)
				}
				losses = append(losses, -sum)
			}
		}
	}
	return losses, nil
}

// run adds the log-probabilities of a task's scored responses to total.
func (r *replayer) run(runner *model.Runner, task int, total []model.Row) {
	responses, categories := r.unit.tasks[task].Responses, len(r.unit.study.Categories)
	runner.Run(r.orders[task], &model.Listener{Blocks: r.wanted[task], Log: true, Hear: func(_, first int, logP []model.Row) {
		for i, response := range responses[first:][:len(logP)/categories] {
			if response != tasks.None {
				vec.Add(total, total, logP[i*categories+int(response):])
			}
		}
	}})
}
