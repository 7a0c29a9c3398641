package tc0

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tczero/tczero/circuit"
)

// A loader parses a family and those that it uses, each once.
type loader struct {
	limits  circuit.Limits
	resolve func(name, from string) (file string, src []byte, err error)
	loaded  map[string]*Family
	open    []string // the files being loaded, outermost first
}

func (l *loader) load(file string, src []byte) *Family {
	if int64(len(src)) > l.limits.FileBytes {
		panic(newSource(file, nil).errorAt(0, "the file is too large").because(overLimit(circuit.FileBytes, l.limits.FileBytes)))
	}
	f := &Family{src: newSource(file, src), names: map[string]*decl{}}
	f.decls = parseStatements(f.src, l.limits)
	l.open = append(l.open, file)
	f.check(l)
	l.open = l.open[:len(l.open)-1]
	l.loaded[file] = f
	return f
}

// used returns the family that a use statement of f names.
func (l *loader) used(f *Family, d *decl) *Family {
	name, at := d.source.text, d.source.from
	if l.resolve == nil {
		f.src.fail(at, "cannot use %q: no other family is available here", name)
	}
	file, src, err := l.resolve(name, f.src.file)
	if err != nil {
		panic(f.src.errorAt(at, "cannot use %q", name).because(err))
	}
	if k := slices.Index(l.open, file); k >= 0 {
		f.src.fail(at, "a family cannot use itself: %s uses %s", strings.Join(l.open[k:], " uses "), file)
	}
	if int64(len(l.open)) >= l.limits.Nesting {
		panic(f.src.errorAt(at, "the chain of used families is too long").because(overLimit(circuit.Nesting, l.limits.Nesting)))
	}
	if l.loaded[file] == nil {
		defer annotate(func() string { return fmt.Sprintf("used at %s:%d", f.src.file, f.src.line(at)) })
		l.load(file, src)
	}
	return l.loaded[file]
}

// annotate, when deferred, adds a note to an *Error on its way out.
func annotate(note func() string) {
	fault := recover()
	if e, ok := fault.(*Error); ok {
		e.Notes = append(e.Notes, note())
	}
	if fault != nil {
		panic(fault)
	}
}

func (c *checker) use(d *decl, scope *variable) {
	given := map[string]bool{}
	for _, arg := range d.arguments {
		name := arg.name.text
		if param := d.family.names[name]; param == nil || param.kind != declParam {
			c.src.fail(arg.name.from, "%s has no parameter %s%s", d.source.text, name, suggest(name, d.family.namesOf(declParam)))
		}
		if given[name] {
			c.src.fail(arg.name.from, "the parameter %s is given twice", name)
		}
		given[name] = true
		c.index(arg.value, scope, "a parameter")
	}
	for _, param := range d.family.Params() {
		if !given[param.Name] && !param.HasDefault {
			c.src.fail(d.source.from, "%s needs a value for its parameter %s", d.source.text, param.Name)
		}
	}
}

func (c *checker) feed(d *decl) {
	use := c.names[d.name]
	if use == nil || use.kind != declUse {
		c.src.fail(d.at, "%s is not a used family%s", d.name, suggest(d.name, c.namesOf(declUse)))
	}
	c.countSubscripts(d.at, use, len(d.ranges)-d.portArgs)
	d.fed = c.usedPort(d.port.from, use, declInput, d.port.text, d.portArgs)
	use.feeds, use.reads = append(use.feeds, d), append(use.reads, d)
}

// usedPort returns an input or output of a used family.
func (c *checker) usedPort(at int, use *decl, kind declKind, name string, subscripts int) *decl {
	port := use.family.names[name]
	switch {
	case name == "":
		c.src.fail(at, "%s is a used family; name one of its outputs, as in %[1]s.%s", use.name, use.family.namesOf(kind)[0])
	case port == nil || port.kind != kind:
		c.src.fail(at, "%s has no %v %s%s", use.source.text, kind, name, suggest(name, use.family.namesOf(kind)))
	}
	c.countSubscripts(at, port, subscripts)
	return port
}
