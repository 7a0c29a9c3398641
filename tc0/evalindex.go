package tc0

import (
	"context"
	"maps"
	"slices"

	"github.com/tczero/tczero/circuit"
)

// EvalIndex returns the value of an index expression, such as "3*n + 20", in
// which the names of args stand for their values. A fault is an [*Error] in the file "expression".
func EvalIndex(ctx context.Context, text string, args map[string]int, limits circuit.Limits) (value circuit.Int, err error) {
	defer catch(&err)
	limits = limits.OrDefault()
	f := &Family{src: newSource("expression", []byte(text)), names: map[string]*decl{}}
	c := &checker{Family: f, limits: limits, current: &decl{kind: declLet}}
	for k, name := range slices.Sorted(maps.Keys(args)) {
		f.decls = append(f.decls, &decl{kind: declParam, id: k, name: name, param: Param{Low: args[name]}})
		c.declare(f.decls[k])
	}
	p := &parser{scanner: scanner{source: f.src}, limits: limits}
	p.next()
	e := p.expr()
	if p.token.kind == tokenEnd {
		p.next()
	}
	if p.token.kind != tokenEnd {
		f.src.fail(p.token.from, "expected the end of the expression, found %v", p.token)
	}
	c.expr(e, nil)
	m := newMachine(f, newRun(ctx, limits))
	m.setParams(args)
	return m.index(e), nil
}
