// Package job makes a fit or a recovery resumable, and lets many processes share it.
//
// A job is a list of units, each with a key that covers all that can change its
// result. Every process appends the units that it finishes to a file of its
// own, and reads everybody's when it starts. Nothing is locked or overwritten,
// so a network file system will do, and a unit that is done twice does no harm.
package job

import (
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/cespare/xxhash/v2"
)

// A List is a job's units, in the order in which they are cut into shards.
type List struct {
	Program string   `json:"program"` // the executable's hash
	Models  []string `json:"models"`  // unit i fits Models[i % len(Models)]
	Keys    []Key    `json:"keys"`

	needs []Key // of the fits that the units build on
	check func() error
}

// Check reports why a model cannot do the study, without running it.
func (l *List) Check() error { return l.check() }

// ID identifies all the work in the list.
func (l *List) ID() string { return keyOf(l.Keys).String() }

func (k Key) String() string { return hex.EncodeToString(k[:]) }

// MarshalText writes a key in hexadecimal.
func (k Key) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, k[:]), nil }

// UnmarshalText is the inverse of MarshalText.
func (k *Key) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(k)) {
		return hex.ErrLength
	}
	_, err := hex.Decode(k[:], text)
	return err
}

// A Shard is part I of N of a list, counted from 1. The zero Shard is the whole.
type Shard struct {
	I int `json:"i"`
	N int `json:"n"`
}

func (s Shard) String() string {
	if s.N == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.I, s.N)
}

// span returns the shard's units. It does not depend on what is saved, since shards start at different times.
func (l *List) span(s Shard) (from, to int) {
	if s.N == 0 {
		return 0, len(l.Keys)
	}
	return (s.I - 1) * len(l.Keys) / s.N, s.I * len(l.Keys) / s.N
}

// OpenProgram opens the running executable.
func OpenProgram() (*os.File, error) {
	if runtime.GOOS == "linux" {
		return os.Open("/proc/self/exe") // still the running one if a new build has taken its name
	}
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

// Program returns a hash of the running executable, since users compile their own models into it.
func Program() (string, error) {
	sum, err := hashOf(OpenProgram())
	if err != nil {
		return "", fmt.Errorf("cannot read the program itself, whose hash marks the work that it saves: %w", err)
	}
	return sum, nil
}

// hashOf reads a newly opened file. It need only tell accidents apart, and SHA-256 would slow a short fit down.
func hashOf(file *os.File, err error) (string, error) {
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := xxhash.New()
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)), err
}
