package sat

import "github.com/tczero/tczero/sat/internal/encode"

// tuning switches steps off, so that tests can hold each to the same answers.
type tuning struct {
	encode.Options
	noSampling  bool // nothing is refuted by random inputs, so the engines must do it
	noSweeping  bool
	noWindows   bool
	noProbing   bool
	noImitation bool
	alwaysCut   bool // try the tops of cones first, however small they are
	splitFirst  bool // split cases alone, whatever the problem looks like, and sweep only if that gives up
}
