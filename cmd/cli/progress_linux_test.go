package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"testing"

	"golang.org/x/sys/unix"
)

// onTerminal returns what the demo command writes to a terminal on standard error.
func onTerminal(t *testing.T, args ...string) string {
	t.Helper()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip("there are no pseudo-terminals:", err)
	}
	defer screen.Close()
	fd := int(screen.Fd())
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	err = errors.Join(err, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0),
		unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 80}))
	if err != nil {
		t.Fatal(err)
	}
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	cmd, _ := demoProcess(t, args...)
	cmd.Stderr = terminal
	if err := errors.Join(cmd.Start(), terminal.Close()); err != nil {
		t.Fatal(err)
	}
	shown, _ := io.ReadAll(screen) // ends in an error when the process does
	if err := cmd.Wait(); err != nil {
		t.Fatal(err)
	}
	return string(shown)
}

func TestProgressOnATerminal(t *testing.T) {
	t.Parallel()
	if shown := onTerminal(t); shown != "warning: mind t\r\n" {
		t.Errorf("an instant job shows %q", shown)
	}
	barThenErased := regexp.MustCompile(`(?s)\d+ % \[=+>-+\] \ds left.*\x1b\[Jwarning: mind t\r\n$`)
	if shown := onTerminal(t, "--take", "1500ms"); !barThenErased.MatchString(shown) {
		t.Errorf("a longer job shows %q", shown)
	}
}
