package tasks

import (
	"math"

	"github.com/cogsim-go/cogsim/internal/tomlfile"
)

// A span is the range of a dimension's features.
type span struct{ low, high float64 }

// widen grows each dimension's span to cover the set's stimuli.
func (set *stimulusSet) widen(spans map[string]span) {
	for d, name := range set.dimensions {
		s, ok := spans[name]
		if !ok {
			s = span{math.Inf(1), math.Inf(-1)}
		}
		for _, stimulus := range set.stimuli {
			if x := stimulus.Features[d]; !math.IsNaN(x) {
				s = span{min(s.low, x), max(s.high, x)}
			}
		}
		spans[name] = s
	}
}

// scale applies scale = "range". A dimension has one range in all conditions,
// so that their differences survive.
func (l *loader) scale() {
	v := l.root.Get("scale")
	spans := map[string]span{}
	for _, set := range l.stimuli {
		set.widen(spans)
	}
	rescale := v.Choice("none", "range") == "range"
	for _, set := range l.stimuli {
		if !v.Exists() {
			warnOfSpreads(l.root, set.dimensions, spans)
		}
		if rescale {
			set.rescale(spans)
		}
	}
}

// rescale maps each dimension's span to 0..1.
func (set *stimulusSet) rescale(spans map[string]span) {
	for d, name := range set.dimensions {
		low, spread := spans[name].low, spans[name].high-spans[name].low
		if spread == 0 {
			spread = 1
		}
		for _, stimulus := range set.stimuli {
			stimulus.Features[d] = (stimulus.Features[d] - low) / spread
		}
	}
}

func warnOfSpreads(root tomlfile.Value, dimensions []string, spans map[string]span) {
	var narrowest, widest string
	least, most := math.Inf(1), 0.0
	for _, name := range dimensions {
		spread := spans[name].high - spans[name].low
		if spread > 0 && spread < least {
			narrowest, least = name, spread
		}
		if spread > most {
			widest, most = name, spread
		}
	}
	if most >= 10*least {
		root.Warnf(`dimension %s spans %.4g and %s only %.4g, so %s will dominate distances; set scale = "range" to map each to 0..1, or scale = "none" if this is meant`,
			widest, most, narrowest, least, widest)
	}
}

// scaleColumns does for features that are columns of the data what scale does for tables of stimuli.
//
// The range is each participant's own, so that nobody's fit depends on who else
// took part. A pooled fit depends on everybody anyway, and needs one unit for all.
func (r *trialReader) scaleColumns(l *loader) {
	sets, overall := make([][]stimulusSet, len(r.persons)), map[string]span{}
	for i, person := range r.persons {
		for _, run := range person.runs {
			if len(run.design.stimuli) == 0 {
				set := stimulusSet{dimensions: run.task.Dimensions, stimuli: run.task.Stimuli}
				set.widen(overall)
				sets[i] = append(sets[i], set)
			}
		}
	}
	v := l.root.Get("scale")
	if !v.Exists() {
		for _, design := range append([]*trialDesign{r.shared}, r.designs...) {
			if design.used && len(design.stimuli) == 0 {
				warnOfSpreads(l.root, design.dimensions, overall)
			}
		}
	}
	if v.Choice("none", "range") != "range" {
		return
	}
	narrow := make([]string, len(sets)) // for each participant, a dimension of which they saw little
	for i, own := range sets {
		spans := overall
		if !l.study.Pooled {
			spans = map[string]span{}
			for _, set := range own {
				set.widen(spans)
			}
		}
		for _, set := range own {
			for _, name := range set.dimensions {
				if spans[name].high-spans[name].low < 0.8*(overall[name].high-overall[name].low) {
					narrow[i] = name
				}
			}
			set.rescale(spans)
		}
	}
	r.warnOf(`scale = "range" stretches a range that is narrower than the others'`, "their parameters are in other units; for one unit, list the features under [stimuli]",
		func(i int, _ *ParticipantSummary) string { return narrow[i] })
}
