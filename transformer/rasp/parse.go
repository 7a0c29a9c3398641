package rasp

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/tczero/tczero/circuit"
)

// longestScript keeps a syntax tree, which is walked by recursion, within the stack.
const longestScript = 1 << 20

// dialect allows what Python does, since steps are capped anyway.
var dialect = &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}

// pythonisms give, for a line that Starlark cannot parse, the spelling to use.
var pythonisms = []struct{ pattern, advice string }{
	{`^\s*(import|from)\b`, "Starlark has no import; rasp and math are already defined"},
	{`\bis\b`, "write == None for is None, and != None for is not None"},
	{`[\w)]\s*\*\*`, "write pow(x, y) for x ** y"},
	{`^\s*(assert|raise)\b`, `write if not ok: fail("why")`},
	{`^\s*def\b.*(->|\w\s*:\s*\w.*\)\s*:|,\s*/)`, "leave out type annotations and /"},
	{`\bf["']`, `write "%s" % x for an f-string`},
	{`[<>]=?\s*[\w.]+\s*[<>]`, "write a < b and b < c for a < b < c"},
	{`\([^\[\]]*\bfor\b`, "put a generator in square brackets, as in sum([x for x in xs])"},
	{`\{[^:]*(,|\}|\bfor\b)`, "write a list, [a, b], or set([a, b])"},
}

func (s *Script) parse(data []byte) error {
	switch before, _, hasNUL := bytes.Cut(data, []byte{0}); {
	case int64(len(data)) > s.limits.FileBytes:
		return fmt.Errorf("%s: %w", s.name, &circuit.LimitError{Resource: circuit.FileBytes, Limit: s.limits.FileBytes})
	case len(data) > longestScript:
		return fmt.Errorf("%s: a script may be at most %d bytes long", s.name, longestScript)
	case hasNUL: // which Starlark would take for the end of the file
		return fmt.Errorf("%s:%d:1: the line holds a NUL byte; save the file as UTF-8 text", s.name, 1+bytes.Count(before, []byte("\n")))
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(data), "\ufeff"))
	file, err := dialect.Parse(s.name, text, 0)
	if fault, ok := errors.AsType[syntax.Error](err); ok {
		return withAdvice(fault, text)
	} else if err != nil {
		return err
	}
	s.summary, s.defined = summaryOf(text), definitions(file)
	if err := rewrite(file); err != nil {
		return err
	}
	s.code, err = starlark.FileProgram(file, new(session).predeclared().Has)
	if faults, ok := errors.AsType[resolve.ErrorList](err); ok {
		if name, _ := strings.CutPrefix(faults[0].Msg, "undefined: "); new(session).module().Members.Has(name) {
			return fmt.Errorf("%w; write rasp.%s", err, name)
		}
	}
	return err
}

func withAdvice(fault syntax.Error, text string) error {
	lines := strings.Split(text, "\n")
	number := min(max(int(fault.Pos.Line), 1), len(lines))
	if fault.Pos.Col == 1 && number > 1 && strings.Contains(fault.Msg, "got newline") {
		number--
	}
	line, _, _ := strings.Cut(lines[number-1], "#")
	for _, p := range pythonisms {
		if regexp.MustCompile(p.pattern).MatchString(line) {
			return fmt.Errorf("%w; %s", fault, p.advice)
		}
	}
	return fault
}

func definitions(file *syntax.File) map[string]syntax.Position {
	defined := map[string]syntax.Position{}
	for _, statement := range file.Stmts {
		switch statement := statement.(type) {
		case *syntax.DefStmt:
			defined[statement.Name.Name] = statement.Def
		case *syntax.AssignStmt:
			if name, ok := statement.LHS.(*syntax.Ident); ok {
				defined[name.Name] = name.NamePos
			}
		}
	}
	return defined
}

// positionOf returns where a global is defined, or else the start of the file.
func (s *Script) positionOf(name string) syntax.Position {
	if position, ok := s.defined[name]; ok {
		return position
	}
	return syntax.MakePosition(&s.name, 1, 1)
}

// rewrite turns each operator into a call, for Starlark lets no value of ours
// take part in a comparison with another type, nor charge for a long result.
// A node cannot be replaced during a walk, so x < y becomes 1 and <(x, y).
func rewrite(file *syntax.File) (err error) {
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.BinaryExpr:
			if node.Op != syntax.EQ && node.Op != syntax.AND && node.Op != syntax.OR {
				one := &syntax.Literal{Token: syntax.INT, TokenPos: node.OpPos, Raw: "1", Value: int64(1)}
				node.X, node.Op, node.Y = one, syntax.AND, callAt(node.OpPos, node.Op.String(), node.X, node.Y)
			}
		case *syntax.WhileStmt: // only a call records its line, which an endless loop needs
			node.Cond = callAt(node.While, condition, node.Cond)
		case *syntax.DotExpr:
			node.X = callAt(node.Dot, dotted, node.X)
		case *syntax.SliceExpr:
			node.X = callAt(node.Lbrack, sliced, node.X)
		case *syntax.IndexExpr:
			node.Y = callAt(node.Lbrack, subscript, node.Y)
		case *syntax.DictEntry:
			node.Key = callAt(node.Colon, subscript, node.Key)
		case *syntax.AssignStmt:
			err = errors.Join(err, rewriteAssignment(node))
		}
		return err == nil
	})
	return err
}

func rewriteAssignment(node *syntax.AssignStmt) error {
	name, isName := node.LHS.(*syntax.Ident)
	switch operator := node.Op - syntax.PLUS_EQ + syntax.PLUS; {
	case node.Op == syntax.EQ:
	case node.Op == syntax.PLUS_EQ: // which must extend a list in place
		node.RHS = callAt(node.OpPos, addend, node.RHS)
	case isName:
		node.Op, node.RHS = syntax.EQ, callAt(node.OpPos, operator.String(), &syntax.Ident{NamePos: name.NamePos, Name: name.Name}, node.RHS)
	case node.Op == syntax.STAR_EQ || node.Op == syntax.LTLT_EQ:
		return fmt.Errorf("%s: write a[k] = a[k] %s x for a[k] %s x", node.OpPos, operator, node.Op)
	}
	return nil
}

func callAt(position syntax.Position, name string, args ...syntax.Expr) syntax.Expr {
	return &syntax.CallExpr{Fn: &syntax.Ident{NamePos: position, Name: name}, Lparen: position, Args: args, Rparen: position}
}
