package rasp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/tczero/tczero/circuit"
)

// Work is counted in Starlark instructions, which bounds memory as well as time.
const (
	stepsPerInstruction = 20 // what an instruction counts against the limit on steps
	operatorSteps       = 6  // an operator, beyond its instructions
	elementSteps        = 2  // an element of a new list
	entrySteps          = 8  // an entry of a table
	roundSteps          = 48 // a round of a while loop
	expressionSteps     = 64 // a new sequence or selector
	pollSteps           = 1 << 12
	deepestCall         = 1000
)

// A session runs the Starlark code of one program.
type session struct {
	ctx       context.Context
	file      string
	home      syntax.Position // for what has no place of its own, such as rasp.tokens
	limits    circuit.Limits
	thread    *starlark.Thread
	functions []starlark.Value // those that expressions hold
	locked    bool             // whether the values that they share can no longer change
	// fatal ends the work. Any other error of a function may lie at a value that no input gives.
	fatal error
}

func newSession(ctx context.Context, script *Script) *session {
	s := &session{file: script.name, home: script.positionOf("program"), limits: script.limits}
	s.begin(ctx)
	return s
}

// begin starts a piece of work, with all its steps before it.
func (s *session) begin(ctx context.Context) {
	s.ctx, s.fatal = ctx, nil
	s.thread = &starlark.Thread{
		Print:      func(*starlark.Thread, string) {},
		OnMaxSteps: func(*starlark.Thread) { s.poll(s.here()) },
		Load: func(_ *starlark.Thread, module string) (starlark.StringDict, error) {
			if module != "rasp" {
				return nil, errors.New("a program is one file")
			}
			return starlark.StringDict{"rasp": s.module()}, nil
		},
	}
	s.poll(s.home)
}

func (s *session) poll(position syntax.Position) {
	budget := uint64(s.limits.Steps / stepsPerInstruction)
	switch {
	case s.ctx.Err() != nil:
		s.stop(s.ctx.Err())
	case s.thread.Steps > budget:
		s.stop(fmt.Errorf("%s: %w", position, &circuit.LimitError{Resource: circuit.Steps, Limit: s.limits.Steps}))
	case s.thread.CallStackDepth() > deepestCall:
		s.stop(fmt.Errorf("%s: calls nest more than %d deep; is the recursion endless?", position, deepestCall))
	}
	s.thread.SetMaxExecutionSteps(min(s.thread.Steps+pollSteps, budget+1))
}

// stop records the first fatal error, and ends the running code at its next instruction.
func (s *session) stop(err error) {
	if s.fatal == nil {
		s.fatal = err
		s.thread.Cancel("stopped")
	}
}

// misuse stops at a mistake that no input can excuse.
func (s *session) misuse(format string, args ...any) error {
	s.stop(fmt.Errorf("%s: %w", s.here(), fmt.Errorf(format, args...)))
	return s.fatal
}

// charge counts so many things that the running code is about to make.
func (s *session) charge(count, each int) error {
	if s.add(count, each) {
		s.poll(s.here())
	}
	return s.fatal
}

// spendAt is like charge, for work on behalf of an expression.
func (s *session) spendAt(position syntax.Position, count, each int) error {
	if s.add(count, each) {
		s.poll(position)
	}
	return s.fatal
}

// add reports whether it is time to poll.
func (s *session) add(count, each int) bool {
	before := s.thread.Steps
	s.thread.Steps += uint64(min(float64(count)*float64(each), 1<<60))
	return before/pollSteps != s.thread.Steps/pollSteps
}

// here returns the place in the script that is running.
func (s *session) here() syntax.Position {
	for depth := range s.thread.CallStackDepth() {
		if position := s.thread.CallFrame(depth).Pos; position.Filename() == s.file {
			return position
		}
	}
	return s.home
}

func (s *session) call(function starlark.Callable, args ...starlark.Value) (starlark.Value, error) {
	value, err := starlark.Call(s.thread, function, args, nil)
	return value, s.explain(err)
}

// A placedError is an error of the script's own code.
type placedError struct {
	position syntax.Position
	message  string
}

func (e *placedError) Error() string { return e.position.String() + ": " + e.message }

// explain returns the error that running code ended with, at its innermost place in the script.
func (s *session) explain(err error) error {
	if s.fatal != nil {
		return s.fatal
	}
	if failure, ok := errors.AsType[*starlark.EvalError](err); ok {
		if s.locked && strings.HasSuffix(failure.Msg, "during iteration") {
			failure.Msg += ", nor, once program has returned, change one that the function did not make"
		}
		for _, frame := range slices.Backward(failure.CallStack) {
			if frame.Pos.Filename() == s.file {
				return &placedError{frame.Pos, failure.Msg}
			}
		}
	}
	return err
}

// placed gives an error the position unless it has its own.
func (s *session) placed(position syntax.Position, err error) error {
	if _, ok := errors.AsType[*placedError](err); ok || err == nil || s.fatal != nil {
		return err
	}
	return &placedError{position, err.Error()}
}
