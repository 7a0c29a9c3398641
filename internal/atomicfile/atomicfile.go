// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// pending holds the names of the temporary files that exist.
var pending sync.Map

// Write replaces the file at path with what fill writes. If fill fails or ctx ends,
// an earlier file stays as it was. A link is followed, and a file keeps its
// permissions. A device or a pipe cannot be replaced, and is written directly.
func Write(ctx context.Context, path string, fill func(io.Writer) error) error {
	if err := Check(path); err != nil {
		return err
	}
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return describe(path, err)
		}
		return errors.Join(stream(ctx, path, file, fill), describe(path, file.Close()))
	}
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	name := filepath.Join(filepath.Dir(target), ".tczero-"+rand.Text()+".tmp")
	pending.Store(name, nil)
	defer discard(name)
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return describe(path, err)
	}
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	if err := stream(ctx, path, file, fill); err != nil {
		_ = file.Close()
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return describe(path, err)
	}
	return describe(path, os.Rename(name, target))
}

// WriteBytes is [Write] for contents that are at hand.
func WriteBytes(ctx context.Context, path string, data []byte) error {
	return Write(ctx, path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Scratch writes a temporary file with the given extension, lends it to use, and removes it.
func Scratch(ctx context.Context, extension string, fill func(io.Writer) error, use func(path string) error) error {
	file, err := os.CreateTemp("", "tczero-*"+extension)
	if err != nil {
		return err
	}
	pending.Store(file.Name(), nil)
	defer discard(file.Name())
	if err := errors.Join(stream(ctx, file.Name(), file, fill), file.Close()); err != nil {
		return err
	}
	return use(file.Name())
}

// Check reports the common reasons why path cannot be written, so that a command
// can fail before its long work and not after.
func Check(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("cannot write %s: it is a directory", path)
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("cannot write %s: there is no directory %s", path, filepath.Dir(path))
	}
	return nil
}

// Abandon removes the temporary files of the writes in progress. A process calls
// it before it exits without waiting for them.
func Abandon() {
	for name := range pending.Range {
		discard(name.(string))
	}
}

func discard(name string) {
	_ = os.Remove(name) // already gone after the rename
	pending.Delete(name)
}

func stream(ctx context.Context, path string, file *os.File, fill func(io.Writer) error) error {
	out := bufio.NewWriterSize(sink{ctx, path, file}, 1<<16)
	if err := fill(out); err != nil {
		return err
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return ctx.Err()
}

// A sink fails once its context ends, and calls the file by the user's name for it.
type sink struct {
	ctx  context.Context
	path string
	file *os.File
}

func (s sink) Write(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := s.file.Write(p)
	return n, describe(s.path, err)
}

func describe(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
