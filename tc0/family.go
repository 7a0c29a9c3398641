// Package tc0 reads the .tc0 language, in which a circuit family is a fixed list
// of gate blocks indexed by ranges that depend on parameters.
//
// [Parse] turns a text into a [Family]. [Family.Build] makes the circuit for given
// parameters, and [Family.Shows] decides from the text alone, for all parameters
// at once, whether the family is in uniform TC0. The language is described in
// docs/language.md.
//
// Faults in a text are reported as an [*Error]. Work is bounded by [circuit.Limits].
package tc0

import (
	"context"
	"fmt"
	"strings"

	"github.com/tczero/tczero/circuit"
)

// Options control [Parse].
type Options struct {
	Limits circuit.Limits
	// Resolve finds the text of the family that the file from names in a use
	// statement. It must give one text the same file name each time.
	// If it is nil, a use statement is an error.
	Resolve func(name, from string) (file string, src []byte, err error)
}

// A Family is a checked text. It never changes and is safe for concurrent use.
type Family struct {
	src        *source
	decls      []*decl // as written
	order      []*decl // each after those that it reads
	names      map[string]*decl
	slots      int   // parameters and index variables
	recurrence *decl // a block that reads itself, or nil
}

// A Param is an integer parameter of a family.
type Param struct {
	Name       string
	Low, High  int
	Bounded    bool // whether High applies
	Default    int
	HasDefault bool
}

// Range returns the values of p as the language writes them: "1.." or "1..2".
func (p Param) Range() string {
	if p.Bounded {
		return fmt.Sprintf("%d..%d", p.Low, p.High)
	}
	return fmt.Sprintf("%d..", p.Low)
}

func (p Param) admits(value int) bool { return p.Low <= value && (!p.Bounded || value <= p.High) }

// Parse reads and checks a family, and the families that it uses. The text is in
// UTF-8 or UTF-16. The file name is for messages and for [Options.Resolve].
func Parse(file string, src []byte, opts Options) (f *Family, err error) {
	defer catch(&err)
	l := &loader{limits: opts.Limits.OrDefault(), resolve: opts.Resolve, loaded: map[string]*Family{}}
	return l.load(file, src), nil
}

// File returns the name that was given to [Parse].
func (f *Family) File() string { return f.src.file }

// Source returns the text, in UTF-8 with plain line ends.
func (f *Family) Source() string { return f.src.text }

// Doc returns the comment that opens the text, without the # signs.
func (f *Family) Doc() string { return f.src.leadingComment() }

// Summary returns the first sentence of [Family.Doc], on one line.
func (f *Family) Summary() string {
	paragraph, _, _ := strings.Cut(f.Doc(), "\n\n")
	words := strings.Fields(paragraph)
	for k, word := range words {
		stem := strings.TrimRight(word, ".?!")
		if stem != word && !strings.HasSuffix(word, "..") && word != "e.g." && word != "i.e." {
			return strings.Join(words[:k+1], " ")
		}
	}
	return strings.Join(words, " ")
}

// Params returns the parameters in the order of their declaration.
func (f *Family) Params() []Param {
	var params []Param
	for _, d := range f.ofKind(declParam) {
		params = append(params, d.param)
	}
	return params
}

// Build returns the family's circuit for the given values of its parameters.
// Those with a default may be left out.
//
// Inputs are numbered in the order of their declaration. Each block follows the
// blocks that it reads, and is built by rising index where its recurrence allows.
func (f *Family) Build(ctx context.Context, args map[string]int, limits circuit.Limits) (c *circuit.Circuit, err error) {
	defer catch(&err)
	m := newMachine(f, newRun(ctx, limits))
	m.setParams(args)
	m.build()
	return m.finish(), nil
}

func (f *Family) ofKind(kind declKind) (decls []*decl) {
	for _, d := range f.decls {
		if d.kind == kind {
			decls = append(decls, d)
		}
	}
	return decls
}

func (f *Family) namesOf(kind declKind) (names []string) {
	for _, d := range f.ofKind(kind) {
		names = append(names, d.name)
	}
	return names
}
