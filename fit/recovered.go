package fit

import (
	"math"
	"slices"

	"github.com/cogsim-go/cogsim/tasks"
)

// Recovered is the result of a Recovery.
type Recovered struct {
	Recovery
	Refits   []*Refit
	Outcomes []Outcome // one for each of Refits
	ByModel  []ModelRecovery
}

// A ModelRecovery is what became of one model's simulated data sets.
type ModelRecovery struct {
	DataSets, Redrawn int
	// The share of the data sets that each model wins: by AIC, or SSE if that is the loss; and by BIC.
	Shares, SharesBIC []float64
	Parameters        []ParameterRecovery
}

// A ParameterRecovery compares a parameter's recovered values with the true ones.
type ParameterRecovery struct {
	Name, Condition string
	N               int
	// Pearson's and Spearman's; NaN where either set of values does not vary.
	Correlation, RankCorrelation float64
	Bias, RMSE                   float64 // of recovered − true
}

// Report gathers the outcomes of all the Refits.
func (r Recovery) Report(refits []*Refit, outcomes []Outcome) *Recovered {
	found, models := &Recovered{Recovery: r, Refits: refits, Outcomes: outcomes}, len(r.Models)
	first := func(s Score) float64 { return s.AIC }
	if r.Loss() == tasks.SSE {
		first = func(s Score) float64 { return s.SSE * (tie / tieSSE) }
	}
	for own := range slices.Chunk(outcomes, len(outcomes)/models) {
		dataSets := slices.Collect(slices.Chunk(own, models))
		m := ModelRecovery{DataSets: len(dataSets), Shares: winShares(dataSets, first)}
		if r.Loss() == tasks.NLL {
			m.SharesBIC = winShares(dataSets, func(s Score) float64 { return s.BIC })
		}
		var values []RecoveredValue
		for _, set := range dataSets {
			m.Redrawn += set[0].Redrawn
			values = append(values, set[len(found.ByModel)].Values...)
		}
		_, groups := groupBy(values, func(v RecoveredValue) string { return v.Name + "\x00" + v.Condition })
		for _, group := range groups {
			m.Parameters = append(m.Parameters, compareWithTruth(group))
		}
		found.ByModel = append(found.ByModel, m)
	}
	return found
}

// winShares returns each model's share of the data sets.
func winShares(dataSets [][]Outcome, measure func(Score) float64) []float64 {
	shares, criteria := make([]float64, len(dataSets[0])), make([]float64, len(dataSets[0]))
	for _, set := range dataSets {
		for i, out := range set {
			if criteria[i] = measure(out.Score); out.Failed {
				criteria[i] = math.Inf(1)
			}
		}
		for i, win := range Wins(criteria) {
			shares[i] += win
		}
	}
	for i := range shares {
		shares[i] /= float64(len(dataSets))
	}
	return shares
}

func compareWithTruth(values []RecoveredValue) ParameterRecovery {
	var truth, fitted []float64
	miss, squares := 0.0, 0.0
	for _, v := range values {
		truth, fitted = append(truth, v.True), append(fitted, v.Value)
		miss, squares = miss+(v.Value-v.True), math.FMA(v.Value-v.True, v.Value-v.True, squares)
	}
	n := float64(len(values))
	return ParameterRecovery{
		Name: values[0].Name, Condition: values[0].Condition, N: len(values),
		Correlation: correlation(truth, fitted), RankCorrelation: correlation(ranks(truth), ranks(fitted)),
		Bias: miss / n, RMSE: math.Sqrt(squares / n),
	}
}

// correlation is Pearson's. Unlike gonum's, it gives the same bits on every processor.
func correlation(x, y []float64) float64 {
	if slices.Min(x) == slices.Max(x) || slices.Min(y) == slices.Max(y) {
		return math.NaN()
	}
	var xx, xy, yy float64
	meanX, meanY := sum(x)/float64(len(x)), sum(y)/float64(len(y))
	for i := range x {
		dx, dy := x[i]-meanX, y[i]-meanY
		xx, xy, yy = math.FMA(dx, dx, xx), math.FMA(dx, dy, xy), math.FMA(dy, dy, yy)
	}
	return min(max(xy/math.Sqrt(xx*yy), -1), 1)
}

// ranks gives equal values the mean of their ranks.
func ranks(values []float64) []float64 {
	sorted, ranks := slices.Sorted(slices.Values(values)), make([]float64, len(values))
	for i, x := range values {
		below, _ := slices.BinarySearch(sorted, x)
		upTo, _ := slices.BinarySearch(sorted, math.Nextafter(x, math.Inf(1)))
		ranks[i] = float64(below+1+upTo) / 2
	}
	return ranks
}
