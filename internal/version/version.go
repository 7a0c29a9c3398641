// Package version says which build of tczero is running.
package version

import (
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
