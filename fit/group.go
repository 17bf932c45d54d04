package fit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cogsim-go/cogsim/internal/vec"
	"github.com/cogsim-go/cogsim/model"
	"github.com/cogsim-go/cogsim/tasks"
)

func (u *Unit) evaluateGroup(ctx context.Context, e *Estimate, values []float64, o Options) error {
	s := u.newSimulator(o.Jobs)
	s.done = o.progress
	tallies, err := s.tallies(ctx, [][]float64{values}, u.reported())
	if err != nil {
		return err
	}
	e.tallies = tallies[0]
	for i, c := range u.cells {
		e.cells = append(e.cells, u.study.Rows[c.rows[0]].Cell)
		switch total := e.tallies[i].total(u.study.Rows[c.rows[0]].Response); {
		case math.IsNaN(total):
			return s.findBreakdown(ctx, values)
		case total == 0:
			return c.unmet(u.study)
		}
		if u.study.Loss != tasks.NoData {
			e.SSE += c.squaredError(u.study, e.tallies[i])
		}
	}
	if u.study.Loss == tasks.NLL {
		if err := s.scoreCounts(ctx, e, values); err != nil {
			return err
		}
	}
	return s.addWorries(e, values)
}

func (c *cell) unmet(study *tasks.Study) error {
	return fmt.Errorf("%s: none of the %d simulated learners met a trial of %s; raise learners", study.File, study.Learners, c.describe())
}

func (c *cell) describe() string {
	var parts []string
	for _, part := range [][2]string{{"condition", c.Condition}, {"phase", c.Phase}, {"stimulus", c.Stimulus}} {
		if part[1] != "" {
			parts = append(parts, part[0]+" "+part[1])
		}
	}
	if c.FirstBlock != 0 {
		parts = append(parts, fmt.Sprintf("blocks %d-%d", c.FirstBlock, c.LastBlock))
	}
	return cmp.Or(strings.Join(parts, ", "), "the whole study")
}

// scoreCounts sets an estimate's nll and G².
func (s *simulator) scoreCounts(ctx context.Context, e *Estimate, values []float64) error {
	u := s.unit
	var logs []tally
	for i, c := range u.cells {
		nll := c.loss(u.study, e.tallies[i])
		if math.IsInf(nll, 1) { // an underflow, or a true 0
			if logs == nil {
				var err error
				if logs, err = s.logTallies(ctx, values); err != nil {
					return err
				}
			}
			if nll = c.nllFromLogs(logs[i]); nll >= -model.LogOfZero/1e10 {
				return u.impossible(values, "an observed response in "+c.describe())
			}
		}
		e.NLL += nll
		e.G2 += 2 * (nll - c.saturated())
		e.DF += len(c.counts) - 1
	}
	e.DF -= e.K
	return nil
}

// misfit reports a G² that chance alone would rarely give, or counts that are too few to test a model.
func misfit(s Score) []Diagnostic {
	switch {
	case s.DF < 0:
		return []Diagnostic{{Kind: Misfit, Message: fmt.Sprintf("the model has %d free values for %d independent proportions, "+
			"so the data can neither determine nor test them; fix some parameters", s.K, s.K+s.DF)}}
	case s.DF == 0 || s.G2 <= 0 || (distuv.ChiSquared{K: float64(s.DF)}).Survival(s.G2) >= 0.05:
		return nil
	}
	return []Diagnostic{{Kind: Misfit, Message: fmt.Sprintf("G² is %.4g on %d df (p < 0.05): the model misses the data, "+
		"or pooled responses are not independent", s.G2, s.DF)}}
}

// eachTrial takes the report's learners through every task, one cohort after
// another, and calls visit with each one's log-probabilities until it returns
// false. It is the slow way, for rare cases.
func (s *simulator) eachTrial(ctx context.Context, values []float64, visit func(task, block, trial, item int, logP []float64) bool) error {
	u, going := s.unit, true
	logP := make([]float64, len(u.study.Categories))
	for task := range u.tasks {
		learners := u.learners(task, u.reported())
		for learner := 0; learner < learners && going && ctx.Err() == nil; learner += model.Lanes {
			orders := s.deal(0, task, u.reported(), learner, min(model.Lanes, learners-learner))
			hear := func(block, first int, rows []model.Row) {
				for trial := first; len(rows) > 0; trial, rows = trial+1, rows[len(logP):] {
					for lane, order := range orders {
						for k := range logP {
							logP[k] = rows[k][lane]
						}
						going = going && visit(task, block, trial, int(order[trial]), logP)
					}
				}
			}
			if err := s.with(task, [][]float64{values}, func(r *model.Runner) { r.Run(orders, &model.Listener{Log: true, Hear: hear}) }); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (s *simulator) findBreakdown(ctx context.Context, values []float64) error {
	var found error
	err := s.eachTrial(ctx, values, func(task, _, trial, _ int, logP []float64) bool {
		if math.IsNaN(logP[0]) {
			found = s.unit.breakdown(values, s.unit.tasks[task], trial)
		}
		return found == nil
	})
	return cmp.Or(err, found, fmt.Errorf("%s: the model does not repeat its own results", s.unit.describe(values)))
}

// logTallies returns the logarithm of each cell's tally, free of underflow.
func (s *simulator) logTallies(ctx context.Context, values []float64) ([]tally, error) {
	u := s.unit
	logs := make([]tally, len(u.cells))
	for i := range logs {
		logs[i] = slices.Repeat(tally{math.Inf(-1)}, len(newTally(u.study)))
	}
	logWeights := make([]float64, len(u.tasks))
	for task := range logWeights {
		logWeights[task] = -vec.Log(float64(u.learners(task, u.reported())))
	}
	return logs, s.eachTrial(ctx, values, func(task, block, _, item int, logP []float64) bool {
		b := &u.bins[task]
		if !b.wanted[block] || b.blocks[block].ofItem[item] == tasks.None {
			return true
		}
		bin := b.bins[int(b.blocks[block].ofItem[item])]
		for _, c := range bin.cells {
			for k, p := range logP {
				logs[c][firstCategory+k] = logAdd(logs[c][firstCategory+k], p+logWeights[task])
				if bin.truth != tasks.None {
					logs[c][judged(k, bin.truth)] = logAdd(logs[c][judged(k, bin.truth)], p+logWeights[task])
				}
			}
		}
		return true
	})
}

func (c *cell) nllFromLogs(logs tally) (nll float64) {
	logTotal, logSums := math.Inf(-1), make([]float64, len(c.counts))
	for i, group := range c.counts {
		logSums[i] = math.Inf(-1)
		for _, o := range group.outcomes {
			logSums[i] = logAdd(logSums[i], logs[o])
		}
		logTotal = logAdd(logTotal, logSums[i])
	}
	for i, group := range c.counts {
		if group.n > 0 {
			nll = math.FMA(group.n, logTotal-logSums[i], nll)
		}
	}
	return nll
}

// logAdd returns ln(eᵃ + eᵇ).
func logAdd(a, b float64) float64 {
	high, low := max(a, b), min(a, b)
	if math.IsInf(low, -1) {
		return high
	}
	return high + vec.Log(1+vec.Exp(low-high))
}

// addWorries asks the model about the first cohort of each condition.
func (s *simulator) addWorries(e *Estimate, values []float64) error {
	var worries worries
	for task, t := range s.unit.tasks {
		n := min(model.Lanes, s.unit.learners(task, s.unit.reported()))
		err := s.with(task, [][]float64{values}, func(r *model.Runner) {
			r.Run(s.deal(0, task, s.unit.reported(), 0, n), &model.Listener{Blocks: make([]bool, len(t.Blocks))})
			worries.ask(r, n, inCondition(t))
		})
		if err != nil {
			return err
		}
	}
	e.Diagnostics = append(e.Diagnostics, worries.diagnostics()...)
	return nil
}
