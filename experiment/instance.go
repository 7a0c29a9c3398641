// Package experiment writes the prompts of the papers' experiments on language models,
// and grades replies exactly: moves are played through a puzzle's simulator, and a
// task's result is compared with its solver's.
//
// Package run sends the prompts to a model, and package train trains a small one.
package experiment

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tczero/tczero/cot"
	"github.com/tczero/tczero/internal/suggest"
	"github.com/tczero/tczero/river"
)

// The puzzles. Every other task is one of package cot.
const (
	Hanoi    = "hanoi"
	Checkers = "checkers"
	River    = "river"
)

// hanoiTarget is the peg on which the tower must end.
const hanoiTarget = 2

// maxN bounds the memory of a simulator.
const maxN = 100_000

// Tasks returns the names of the puzzles and of the chain-of-thought tasks.
func Tasks() []string {
	names := []string{Hanoi, Checkers, River}
	for _, task := range cot.Tasks() {
		names = append(names, task.Name)
	}
	return names
}

func checkTask(name string) error {
	if !slices.Contains(Tasks(), name) {
		return fmt.Errorf("unknown task %q; %s", name, suggest.Hint(name, Tasks()))
	}
	return nil
}

// An Instance is one question, however it is worded.
type Instance struct {
	Task string `json:"task"`
	// N counts the disks, the checkers of one colour, the pairs, or the symbols of Input.
	N int `json:"n"`
	// Boat and Rule, a name that [river.ParseRule] takes, are for the river crossing only.
	Boat int    `json:"boat,omitempty"`
	Rule string `json:"rule,omitempty"`
	// Input is for the chain-of-thought tasks only.
	Input []string `json:"input,omitempty"`
}

// Variant returns the task with whatever else, besides n, sets its difficulty.
func (i Instance) Variant() string {
	if i.Task == River {
		return fmt.Sprintf("%s:boat=%d,rule=%s", i.Task, i.Boat, i.Rule)
	}
	return i.Task
}

// Check reports why the instance cannot be graded, if it cannot.
func (i Instance) Check() error {
	if err := checkTask(i.Task); err != nil {
		return err
	}
	task, hasInput := cot.Find(i.Task)
	switch {
	case hasInput && len(i.Input) != i.N:
		return fmt.Errorf("%s: n = %d, but the input has %d symbols", i.Task, i.N, len(i.Input))
	case i.N < 1 || i.N > maxN:
		return fmt.Errorf("%s: n = %d is out of range 1..%d", i.Task, i.N, maxN)
	case i.Task != River && (i.Boat != 0 || i.Rule != ""):
		return errors.New(i.Task + " has no boat and no rule")
	case hasInput:
		_, err := task.Solve(i.Input)
		return err
	case len(i.Input) > 0:
		return errors.New(i.Task + " has no input")
	case i.Task == River:
		_, err := i.crossing()
		return err
	}
	return nil
}

func (i Instance) crossing() (river.Puzzle, error) {
	rule, err := river.ParseRule(i.Rule)
	if err != nil {
		return river.Puzzle{}, err
	}
	puzzle := river.Puzzle{Pairs: i.N, Boat: i.Boat, Rule: rule}
	return puzzle, puzzle.CheckSize()
}
