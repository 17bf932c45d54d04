// Package saved writes and reads trained maps and networks as versioned JSON.
package saved

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// A Header says what a file holds. Embed it in the struct that is stored.
type Header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// Write stores v, whose numbers read back exactly.
func Write(w io.Writer, v any) error { return json.NewEncoder(w).Encode(v) }

// Read fills v from a file of the wanted format, in any version up to the
// wanted one. Unknown keys and nulls are errors.
func Read(r io.Reader, want Header, v any) error {
	text, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	var got Header
	switch err := json.Unmarshal(text, &got); {
	case err != nil:
		return fmt.Errorf("not a whole %s file: %w", want.Format, err)
	case got.Format != want.Format:
		return fmt.Errorf("not a %s file: its format is %.40q", want.Format, got.Format)
	case got.Version < 1:
		return Damaged(want, errors.New("it has no version"))
	case got.Version > want.Version:
		return fmt.Errorf("this %s file has version %d, and this release reads up to %d: use a newer cogsim",
			want.Format, got.Version, want.Version)
	case hasNull(text):
		return Damaged(want, errors.New("a value is null"))
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(v); err != nil {
		return Damaged(want, err)
	}
	return nil
}

// Damaged words a fault found in a file's contents.
func Damaged(h Header, fault error) error {
	return fmt.Errorf("damaged %s file: %w", h.Format, fault)
}

// hasNull is needed because encoding/json reads null as the number 0.
func hasNull(text []byte) bool {
	if !bytes.Contains(text, []byte("null")) {
		return false
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	for {
		if token, err := decoder.Token(); token == nil {
			return err == nil
		}
	}
}
