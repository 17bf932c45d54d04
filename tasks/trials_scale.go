package tasks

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
