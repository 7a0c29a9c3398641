// Package version says which build of tczero is running.
package version

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
)

// String returns the module's version, which for a build from a clone holds the
// commit, and the Go version and platform.
func String() string {
	module := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		module = info.Main.Version
	}
	return module + " " + runtime.Version() + " " + runtime.GOOS + "/" + runtime.GOARCH
}

// Digest returns the SHA-256 hash of the running executable.
func Digest() (string, error) {
	// Where it exists, this name holds even if the file has been replaced since the start.
	file, err := os.Open("/proc/self/exe")
	if err != nil {
		path, err := os.Executable()
		if err != nil {
			return "", err
		}
		if file, err = os.Open(path); err != nil {
			return "", err
		}
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}
