package cli

import (
	"bytes"
	"io"
)

// A fatalLog is where the standard logger writes. gini reports a failed self-check
// through log.Fatal, whose status 1 would read as "refuted", so this exits first.
type fatalLog struct {
	stderr io.Writer
	exit   func(status int)
}

func (l fatalLog) Write(message []byte) (int, error) {
	written, err := l.stderr.Write(message)
	if bytes.Contains(message, []byte("internal error")) {
		l.exit(int(exitError))
	}
	return written, err
}
