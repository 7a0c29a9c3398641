//go:build !(darwin || dragonfly || freebsd || linux || netbsd || openbsd)

package run

import "os"

// heldByAnother cannot tell on a system without flock.
func heldByAnother(*os.File) bool { return false }
