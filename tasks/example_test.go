package tasks_test

import (
	"fmt"
	"log"

	"github.com/cogsim-go/cogsim/tasks"
)

func ExampleLoad() {
	study, err := tasks.Load("disease")
	if err != nil {
		log.Fatal(err)
	}
	row := study.Rows[0]
	fmt.Println(study.Title, study.Tasks[0].Len(), "trials")
	fmt.Println(study.Cells[row.Cell].Stimulus, study.ResponseName(row.Response), row.Observed)
	// Output:
	// Terrigitis or Midosis? 416 trials
	// T1 Terrigitis 0.88
}

func ExampleParse() {
	_, err := tasks.Parse("mine.toml", []byte(`
dimensions = ["size"]
stimuli = { small = [1], large = [2] }
categories = { A = ["small"], B = ["lagre"] }
phases = [{ name = "training", blocks = 10 }]
`))
	fmt.Println(err)
	// Output: mine.toml:4: categories.B: unknown stimulus "lagre"; did you mean large?
}

func ExampleCheck_Judge() {
	study, err := tasks.Load("disease")
	if err != nil {
		log.Fatal(err)
	}
	var observed []float64
	for _, row := range study.Rows {
		observed = append(observed, row.Observed)
	}
	margin, holds := study.Checks[0].Judge(observed)
	fmt.Printf("%s: %v by %.2f\n", study.Checks[0].Text, holds, margin)
	// Output: N3, N4 > N1, N2: true by 0.14
}
