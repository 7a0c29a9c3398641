// Package sink gives the writers of netlists their output and their names.
package sink

import (
	"bufio"
	"context"
	"io"
	"strings"
)

// A Writer buffers a file. Its first failure sticks, and the end of its context is one.
type Writer struct{ *bufio.Writer }

// New returns a writer to w.
func New(ctx context.Context, w io.Writer) Writer {
	return Writer{bufio.NewWriterSize(interruptible{ctx, w}, 1<<16)}
}

type interruptible struct {
	ctx context.Context
	w   io.Writer
}

func (i interruptible) Write(data []byte) (int, error) {
	if err := i.ctx.Err(); err != nil {
		return 0, err
	}
	return i.w.Write(data)
}

// Print writes the parts with nothing between them.
func (w Writer) Print(parts ...string) {
	for _, part := range parts {
		w.WriteString(part)
	}
}

// Failed reports whether there is no use in writing more. Flush returns the cause.
func (w Writer) Failed() bool {
	_, err := w.Write(nil)
	return err != nil
}

// ModelName returns a name that every format takes, made of the letters and digits of name.
func ModelName(name string) string {
	name = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
	if name == "" || name[0] <= '9' {
		return "circuit" + name
	}
	return name
}
