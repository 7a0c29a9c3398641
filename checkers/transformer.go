package checkers

import _ "embed" // for the program

// MoveProgram is a RASP program, for package rasp, from the bits of i to move i.
//
//go:embed transformer.star
var MoveProgram string
