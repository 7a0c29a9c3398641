// Tczero builds threshold circuits, measures them, and proves them equal to
// recursive solvers, netlists and transformers. Run "tczero help" for its commands.
package main

import (
	"os"

	"github.com/tczero/tczero/internal/cli"
)

func main() { os.Exit(cli.Main()) }
