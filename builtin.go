// Package tczero is the root of a toolkit for threshold circuits. The command is
// in cmd/tczero, and the libraries are the packages below this one: circuit, tc0,
// sat and transformer first of all.
package tczero

import "embed"

// Files holds the project's own claims, tczero.yaml, and the examples that they name.
//
//go:embed tczero.yaml examples
var Files embed.FS
