package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

// TestReadmeFigureIsCurrent draws the README's figure. UPDATE_DOCS=1 rewrites it.
func TestReadmeFigureIsCurrent(t *testing.T) {
	t.Parallel()
	const shown = "../../docs/choices.svg"
	dir := t.TempDir()
	stdout(t, "fit", "disease", "--out", dir)
	drawn, err := os.ReadFile(filepath.Join(dir, "figures", "choices.svg"))
	succeed(t, err)
	if os.Getenv("UPDATE_DOCS") != "" {
		succeed(t, os.WriteFile(shown, drawn, 0o644))
	}
	if stored, _ := os.ReadFile(shown); !bytes.Equal(stored, drawn) {
		t.Errorf("%s is out of date; run the test with UPDATE_DOCS=1", shown)
	}
}
