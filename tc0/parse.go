package tc0

import (
	"slices"

	"github.com/tczero/tczero/circuit"
)

// A parser reads statements by recursive descent, with one token of look-ahead.
type parser struct {
	scanner
	limits      circuit.Limits
	token, last token
	depth       int64
}

func parseStatements(src *source, limits circuit.Limits) []*decl {
	p := &parser{scanner: scanner{source: src}, limits: limits}
	var decls []*decl
	for p.next(); p.token.kind != tokenEnd; p.next() {
		d := p.statement()
		d.id = len(decls)
		decls = append(decls, d)
	}
	return decls
}

// next returns the present token and moves on.
func (p *parser) next() token {
	p.last, p.token = p.token, p.scan()
	return p.last
}

func (p *parser) sees(symbol string) bool {
	return p.token.kind == tokenSymbol && p.token.text == symbol
}

func (p *parser) accept(symbol string) bool {
	if !p.sees(symbol) {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		p.expected(`"` + symbol + `"`)
	}
}

func (p *parser) take(kind tokenKind, what string) token {
	if p.token.kind != kind {
		p.expected(what)
	}
	return p.next()
}

func (p *parser) expected(what string) {
	hint := ""
	switch {
	case p.token.kind == tokenEnd && p.offset < len(p.text):
		hint = "; a line continues the one above only if it is indented"
	case p.token.kind == tokenName && slices.Contains(declWords, p.token.text):
		hint = "; a statement starts in the first column"
	case p.sees("="):
		hint = "; write == to compare"
	case p.sees("[") && p.last.text == "]":
		hint = "; write subscripts as x[i, j]"
	}
	if p.last.kind == tokenEnd {
		p.fail(p.token.from, "expected %s, found %v", what, p.token)
	}
	p.fail(p.token.from, "expected %s after %v, found %v%s", what, p.last, p.token, hint)
}

// list reads items between commas, and the symbol that closes them.
func (p *parser) list(closer string, item func()) {
	for item(); p.accept(",") && !p.sees(closer); {
		item()
	}
	p.expect(closer)
}

func (p *parser) statement() *decl {
	word := p.token
	kind := slices.Index(declWords, word.text)
	switch {
	case word.kind != tokenName:
		p.fail(word.from, "a statement cannot start with %v; a line continues the one above only if it is indented", word)
	case kind < 0:
		p.fail(word.from, "unknown statement %v%s", word, suggest(word.text, declWords))
	}
	p.next()
	d := &decl{kind: declKind(kind), at: word.from}
	if d.kind != declAssume {
		name := p.take(tokenName, "a name")
		d.name, d.at = name.text, name.from
	}
	switch d.kind {
	case declParam:
		p.param(d)
	case declAssume:
		d.body = p.expr()
	case declUse:
		p.use(d)
	case declFeed:
		p.feed(d)
	default:
		p.block(d)
	}
	if p.token.kind != tokenEnd {
		p.expected("the end of the statement")
	}
	d.span = span{word.from, p.last.to}
	return d
}

func (p *parser) param(d *decl) {
	p.expect("in")
	if p.sees("..") {
		p.fail(p.token.from, "a parameter needs a lower end, as in 1..")
	}
	d.low = p.additive()
	p.expect("..")
	if p.token.kind != tokenEnd && !p.sees("=") {
		d.high = p.additive()
	}
	if p.accept("=") {
		d.preset = p.additive()
	}
}

func (p *parser) block(d *decl) {
	d.ranges = p.bracketedRanges(p.namedRange)
	if p.token.kind == tokenName && !slices.Contains(declWords, p.token.text) {
		p.coding(d)
	}
	if d.kind != declInput {
		p.expect("=")
		d.body = p.expr()
	}
}

func (p *parser) coding(d *decl) {
	word := p.next()
	switch {
	case d.kind != declInput && d.kind != declOutput:
		p.fail(word.from, `expected "=", found %v; only an input or an output has a coding`, word)
	case word.text == "binary":
		d.coding = circuit.Binary
	case word.text == "onehot":
		d.coding = circuit.OneHot
	default:
		p.fail(word.from, "unknown coding %v%s", word, suggest(word.text, []string{"binary", "onehot"}))
	}
	if len(d.ranges) == 0 {
		p.fail(word.from, "the coding %s needs a range, as in %s[k in 0..3]", word.text, d.name)
	}
	if d.coding != circuit.OneHot || !p.accept("(") {
		return
	}
	seen := map[string]bool{}
	p.list(")", func() {
		from := p.token.from
		label := p.label()
		if seen[label] {
			p.fail(from, "the label %q is given twice", label)
		}
		seen[label] = true
		d.labels = append(d.labels, label)
	})
}

func (p *parser) label() string {
	switch {
	case p.accept("-"):
		return p.integer(p.take(tokenNumber, "a number")).Neg().String()
	case p.token.kind == tokenNumber:
		return p.next().text
	case p.token.kind == tokenName, p.token.kind == tokenSymbol && reserved[p.token.text]:
		return p.next().text
	}
	return p.take(tokenString, "a label").text
}

func (p *parser) use(d *decl) {
	d.ranges = p.bracketedRanges(p.namedRange)
	p.expect("=")
	d.source = p.take(tokenString, "a family's name or file in quotes")
	if !p.accept("(") || p.accept(")") {
		return
	}
	p.list(")", func() {
		name := p.take(tokenName, "a parameter's name")
		p.expect("=")
		d.arguments = append(d.arguments, argument{name, p.expr()})
	})
}

func (p *parser) feed(d *decl) {
	d.ranges = p.bracketedRanges(p.rangeOrSubscript)
	p.expect(".")
	d.port = p.take(tokenName, "an input's name")
	ofPort := p.bracketedRanges(p.rangeOrSubscript)
	d.ranges, d.portArgs = append(d.ranges, ofPort...), len(ofPort)
	p.expect("=")
	d.body = p.expr()
}

func (p *parser) bracketedRanges(one func(end func() *expr) *variable) (ranges []*variable) {
	if p.accept("[") {
		p.list("]", func() { ranges = append(ranges, one(p.expr)) })
	}
	return ranges
}

// namedRange reads "a in LOW..HIGH", each end by the given rule.
func (p *parser) namedRange(end func() *expr) *variable {
	name := p.take(tokenName, "a range such as k in 1..n")
	p.expect("in")
	v := &variable{name: name.text, at: name.from, low: end()}
	p.expect("..")
	v.high = end()
	return v
}

// rangeOrSubscript also takes a single subscript, as a range of one value.
func (p *parser) rangeOrSubscript(end func() *expr) *variable {
	if ahead := p.scanner; p.token.kind == tokenName && ahead.scan().text == "in" {
		return p.namedRange(end)
	}
	only := end()
	return &variable{at: only.from, low: only, high: only}
}
