// Package jsonl reads and writes JSON Lines, a line at a time.
package jsonl

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tczero/tczero/circuit"
)

// Each calls visit with each line that is not blank, and its number from 1. The text
// may be UTF-8 or, after a byte-order mark, UTF-16.
func Each(r io.Reader, limits circuit.Limits, visit func(number int, line []byte) error) error {
	limit := limits.OrDefault().FileBytes
	limited := &io.LimitedReader{R: r, N: max(limit, limit+1)}
	lines := bufio.NewReader(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		switch {
		case limited.N == 0:
			return &circuit.LimitError{Resource: circuit.FileBytes, Limit: limit}
		case err != nil && !errors.Is(err, io.EOF):
			return err
		}
		// Joining files leaves their byte-order marks at the starts of lines.
		if line = bytes.Trim(line, " \t\r\n\uFEFF"); len(line) > 0 {
			if err := visit(number, line); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
	}
}

// Decode reads a line that must be an object whose key "version" has the given value.
func Decode(line []byte, version int, into any) error {
	var head struct{ Version *int }
	if err := json.Unmarshal(line, &head); err != nil {
		return plain(err)
	}
	if head.Version == nil {
		return errors.New(`it has no "version"`)
	}
	if *head.Version != version {
		return fmt.Errorf("its version is %d, but this tczero reads version %d", *head.Version, version)
	}
	return plain(json.Unmarshal(line, into))
}

func plain(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field == "" {
		return fmt.Errorf("expected a JSON object, found a JSON %s", wrong.Value)
	} else if ok {
		key := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
		return fmt.Errorf("%s: unexpected JSON %s", strings.ToLower(key), wrong.Value)
	}
	if err != nil {
		return fmt.Errorf("it is not one whole JSON object: %w", err)
	}
	return nil
}

// Encode returns a value as a line, with its line feed.
func Encode(value any) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return line.Bytes(), err
}
