package report

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// manifestName is the file that tells a report's files from the user's.
const manifestName = "tczero-report.json"

type manifest struct {
	Version int               `json:"version"`
	Files   map[string]string `json:"files"` // the SHA-256 hash of each
}

func hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// CheckDir reports why a report could not be written to dir, and leaves no trace.
func CheckDir(dir string) error {
	existing := dir
	for _, err := os.Stat(existing); err != nil && existing != filepath.Dir(existing); _, err = os.Stat(existing) {
		existing = filepath.Dir(existing)
	}
	if info, err := os.Stat(existing); err == nil && !info.IsDir() {
		return fmt.Errorf("cannot write a report to %s: %s is not a directory", dir, existing)
	}
	probe, err := os.MkdirTemp(existing, ".tczero-")
	if err != nil {
		return cannotWrite(dir, err)
	}
	return os.Remove(probe)
}

// Publish puts the files into dir, all of them or none. It removes what an earlier
// report had and this one lacks, unless that was edited. Of the files that no report
// wrote, it replaces index.html alone, and fails if another is in the way.
func (files Files) Publish(ctx context.Context, dir string) error {
	earlier, current := readManifest(dir), manifest{1, map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		current.Files[name] = hash(files[name])
		if err := checkFree(filepath.Join(dir, name), name == Index || earlier.Files[name] != "", current.Files[name]); err != nil {
			return err
		}
	}
	list, err := json.MarshalIndent(current, "", "  ")
	if err != nil {
		return err
	}
	if err := checkFree(filepath.Join(dir, manifestName), true, ""); err != nil {
		return err
	}
	all := maps.Clone(files)
	all[manifestName] = append(list, '\n')
	if err := all.replace(ctx, dir); err != nil {
		return cannotWrite(dir, err)
	}
	for name, sum := range earlier.Files {
		if path := filepath.Join(dir, name); all[name] == nil && name == filepath.Base(name) && hasHash(path, sum) {
			_ = os.Remove(path) // the new report is whole either way
		}
	}
	return nil
}

// readManifest returns no files if there is no manifest that it understands.
func readManifest(dir string) (m manifest) {
	data, err := os.ReadFile(filepath.Join(dir, manifestName))
	if err != nil || json.Unmarshal(data, &m) != nil || m.Version != 1 {
		return manifest{}
	}
	return m
}

func hasHash(path, sum string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	data, err := os.ReadFile(path)
	return err == nil && hash(data) == sum
}

func checkFree(path string, ours bool, sum string) error {
	switch info, err := os.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return cannotWrite(filepath.Dir(path), err)
	case info.IsDir():
		return fmt.Errorf("cannot write %s: it is a directory", path)
	case !ours && !hasHash(path, sum):
		return fmt.Errorf("%s is in the way, and no report wrote it; move it or choose another directory", path)
	}
	return nil
}

// replace writes every file aside first. The renames that follow take a moment, are
// not interrupted, and are undone if one fails.
func (files Files) replace(ctx context.Context, dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	stage, err := os.MkdirTemp(dir, ".tczero-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(stage) }()
	// The manifest goes first and the page last, so even a kill leaves a page whose files exist.
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return name == Index || name == manifestName })
	names = slices.Concat([]string{manifestName}, names, []string{Index})
	for _, name := range names {
		if err := errors.Join(os.WriteFile(filepath.Join(stage, name), files[name], 0o666), ctx.Err()); err != nil {
			return err
		}
	}
	return moveAll(stage, dir, names)
}

func moveAll(stage, dir string, names []string) error {
	backup := func(name string) string { return filepath.Join(stage, name+".old") }
	for k, name := range names {
		target := filepath.Join(dir, name)
		if os.Link(target, backup(name)) != nil {
			_ = os.Rename(target, backup(name)) // there are no links here, or there is no such file
		}
		if err := os.Rename(filepath.Join(stage, name), target); err != nil {
			for undone, name := range names[:k+1] {
				if os.Rename(backup(name), filepath.Join(dir, name)) != nil && undone < k {
					_ = os.Remove(filepath.Join(dir, name))
				}
			}
			return err
		}
	}
	return nil
}

func cannotWrite(dir string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write a report to %s: %w", dir, err)
}
