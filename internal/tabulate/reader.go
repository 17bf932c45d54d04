package tabulate

import (
	"cmp"
	"encoding/json"

	"github.com/cogsim-go/cogsim/internal/result"
)

// A Reader is a result with its resolved study, for those who show it.
type Reader struct {
	*result.Result
	Study  Study
	Labels map[string]string // of each model, by name
}

// NewReader takes a result that was just made or one that was read from JSON.
func NewReader(r *result.Result) Reader {
	reader := Reader{Result: r, Labels: map[string]string{}}
	if text, err := json.Marshal(r.Meta.Study); err == nil {
		_ = json.Unmarshal(text, &reader.Study) // the result of an engine has other fields
	}
	for _, m := range reader.Study.Models {
		reader.Labels[m.Name] = m.Label
	}
	return reader
}

// Label returns what to call a model. The baseline, which the study does not list, goes by its name.
func (r Reader) Label(model string) string { return cmp.Or(r.Labels[model], model) }
