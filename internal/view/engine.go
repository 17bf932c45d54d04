package view

import (
	"fmt"

	"github.com/cogsim-go/cogsim/internal/render"
	"github.com/cogsim-go/cogsim/internal/result"
)

// Engine shows how well a network or a map fits, and its first answers.
func Engine(r *result.Result) render.View {
	var view render.View
	if quality := r.Table("quality"); quality != nil {
		view = append(view, render.Section{Heading: "Quality", Table: showQuality(quality)})
	}
	if units := r.Table("units"); units.Column("hits") != nil && units.Column("setting") == nil {
		view = append(view, latticeSection(units)...)
	}
	for name, heading := range map[string]string{"predictions": "Predictions", "winners": "Winners"} {
		if t := r.Table(name); t != nil { // it has only one of them
			view = append(view, firstRows(heading, t))
		}
	}
	return view
}

func showQuality(t *result.Table) *render.Display {
	return render.Show(t).Decimals(3, "accuracy", "error_rate", "r2", "topographic_error").
		Significant(4, "rmse", "quantization_error")
}

// latticeSection lays out the units' labels, or else their hits, if the map fits a screen.
func latticeSection(units *result.Table) render.View {
	const mostCols, mostRows = 20, 40
	last := units.Len() - 1
	if units.Column("lattice_col").Int(last) > mostCols || units.Column("lattice_row").Int(last) > mostRows {
		return nil
	}
	heading, value := "Rows won by each unit", "hits"
	if units.Column("label") != nil {
		heading, value = "Each unit's commonest label", "label"
	}
	table := render.Pivot(units, "lattice_col", value, "lattice_row").Headings(map[string]string{"lattice_row": "Row"})
	return render.View{{Heading: heading, Table: table}}
}

func firstRows(heading string, t *result.Table) render.Section {
	const most, first = 30, 10
	section := render.Section{Heading: heading}
	if t.Len() > most {
		section.Lines = []string{fmt.Sprintf("These are the first %d of %d; --table %s or --format csv gives all.", first, t.Len(), t.Name())}
		rows := make([]int, first)
		for i := range rows {
			rows[i] = i
		}
		t = t.Rows(rows)
	}
	section.Table = render.Show(t)
	return section
}
