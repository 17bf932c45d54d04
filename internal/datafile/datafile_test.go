package datafile

import (
	"fmt"
	"strings"
	"testing"
)

// show reads the columns id and x as "label=number ...".
func show(content string, opts Options) (string, error) {
	opts.Need = []string{"id", "x"}
	r, err := New("f", []byte(content), opts)
	if err != nil {
		return "", err
	}
	id, x := r.Find("id"), r.Find("x")
	var rows []string
	for r.Next() {
		value, err := r.Number(x)
		if err != nil {
			return "", err
		}
		rows = append(rows, fmt.Sprintf("%s=%v", r.Label(id), value))
	}
	return strings.Join(rows, " "), r.Err()
}

func TestLayouts(t *testing.T) {
	for name, content := range map[string]string{
		"plain":            "id,x\né,1.507\n2,0.5\n",
		"case and spaces":  " ID , X \n é , 1.507\n2.0, .5",
		"decomposed":       "id,x\ne\u0301,1.507\n2,0.5\n",
		"tabs":             "id\tnote\tx\né\t\t1.507\n2\ta \"b\"\t0.5\n",
		"decimal commas":   "id;x\né;1,507\n2,0;0,5\n",
		"quoted commas":    "id,x\né,\"1,507\"\n2,\"0,5\"\n",
		"aligned":          "  id      x \n   é  1.507 \n   2\t0.5\n",
		"numpy":            "# id x\né 1.507\n2 5.0e-01\n",
		"row names":        "\"id\" \"x\"\n\"1\" \"é\" 1.507\n\"2\" 2 0.5\n",
		"titles":           "Study x, by id\n\nid\n,,\nid,x\n\né,1.507\n,\n2,0.5\nEND OF FILE\n",
		"sep line":         "sep=:\nid:x\né:1.507\n2:0.5\n",
		"carriage returns": "id,x\ré,1.507\r2,0.5\r",
		"byte-order mark":  "\ufeffid,x\r\né,1.507\r\n2,0.5\r\n",
		"joined files":     "\ufeffid,x\né,1.507\n\ufeffid,x\n2,0.5\n",
		"trailing commas":  "id,x\né,1.507,\n2,0.5,\n",
		"short rows":       "id,x,note\né,1.507\n2,0.5,a\n",
		"equal twins":      "id,x,x\né,1.507,1.507\n2,0.5,0.5\n",
		"twins by case":    "id,X,x\né,7,1.507\n2,7,0.5\n",
		"qualtrics":        "id,x\nWho?,\"How\nmuch?\"\n\"{\"\"ImportId\"\":\"\"a\"\"}\",b\né,1.507\n2,0.5\n",
		"json":             `[{"id": "\u00e9", "x": 1.507, "log": [{"t": 1}]}, {"x": "0.5", "id": 2}]`,
		"json lines":       "{\"id\": \"é\", \"x\": 1.507}\n[{\"id\": 2, \"x\": 0.5}]\n",
		"json wrapped":     `{"log": [{"t": 1}], "trials": [{"id": "é", "x": 1.507}, {"id": 2, "x": 0.5}]}`,
		"json by person":   `[{"id": "é", "trials": [{"x": 1.507}]}, {"id": 2, "trials": [{"x": 0.5}]}]`,
	} {
		if got, err := show(content, Options{}); err != nil || got != "é=1.507 2=0.5" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}
