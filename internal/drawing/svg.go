package drawing

import (
	"fmt"
	"html"
	"strings"
	"unicode/utf8"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/internal/table"
)

const (
	letterWidth = 7.3 // of a monospaced font at 12 pixels
	longestName = 24
	plainInk    = "#5b6b7c"
	negatedInk  = "#d55e00"
)

// SVG returns the drawing as an element for an HTML page. A gate is marked ∧, ∨ or
// with its threshold. A dashed wire is negated, and a number on a wire is its weight.
func (d *Drawing) SVG() string {
	if d.Outputs == 0 {
		return ""
	}
	l := d.layout()
	last := len(l.columns) - 1
	pitch := min(170, max(84, 560/float64(last)))
	x := func(column int) float64 {
		return widest(l.columns[0]) + 2 + pitch*min(float64(column), float64(last)-0.35)
	}
	var wires, shapes strings.Builder
	for c, column := range l.columns {
		for _, v := range column {
			for _, e := range v.edges {
				e.draw(&wires, &shapes, x(c-1), x(c), v)
			}
			v.draw(&shapes, x(c))
		}
	}
	return fmt.Sprintf(`<svg role="img" aria-label="A drawing of the circuit" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f" `+
		`font-family="ui-monospace,Menlo,Consolas,monospace" font-size="12" text-anchor="middle">`+
		`<g fill="none" stroke="%s" stroke-opacity=".8">%s</g>%s</svg>`,
		x(last)+widest(l.columns[last])+2, l.height(), plainInk, &wires, &shapes)
}

func (v *vertex) text() string {
	runes := []rune(table.OneLine(v.label))
	if len(runes) > longestName {
		return string(runes[:longestName/2]) + "…" + string(runes[len(runes)-longestName/2+1:])
	}
	return string(runes)
}

func (v *vertex) width() float64 {
	if v.role == lane {
		return 0
	}
	return max(24, letterWidth*float64(utf8.RuneCountInString(v.text()))+10)
}

func widest(column []*vertex) (width float64) {
	for _, v := range column {
		width = max(width, v.width())
	}
	return width
}

// left returns where a vertex starts: leaves end at their column, outputs start there, and gates straddle it.
func (v *vertex) left(x float64) float64 {
	switch v.role {
	case leaf:
		return x - v.width()
	case sink:
		return x
	}
	return x - v.width()/2
}

func (v *vertex) draw(out *strings.Builder, x float64) {
	if v.role == lane {
		return
	}
	look := map[role]string{
		leaf: `rx="3" fill="#f3f5f7" stroke="#8794a1"`,
		gate: `rx="12" fill="#fff" stroke="#1c2733"`,
		sink: `rx="3" fill="#e3f0f9" stroke="#0072b2"`,
	}[v.role]
	fmt.Fprintf(out, `<rect x="%.1f" y="%.1f" width="%.1f" height="24" %s/><text x="%.1f" y="%.1f">%s</text>`,
		v.left(x), v.y-12, v.width(), look, v.left(x)+v.width()/2, v.y+4, html.EscapeString(v.text()))
}

func (e edge) draw(wires, labels *strings.Builder, fromX, toX float64, to *vertex) {
	x1, y1, x2, y2 := e.from.left(fromX)+e.from.width(), e.from.y, to.left(toX), to.y
	look := ""
	if e.negated {
		look = ` stroke="` + negatedInk + `" stroke-dasharray="4 3"`
	}
	// A wire is level where it meets a lane, and aims straight at a gate, so that its weight stands clear.
	middle, aim := (x1+x2)/2, y2
	if to.role == gate {
		aim = (y1 + y2) / 2
	}
	fmt.Fprintf(wires, `<path d="M%.1f %.1fC%.1f %.1f %.1f %.1f %.1f %.1f"%s/>`, x1, y1, (x1+middle)/2, y1, middle, aim, x2, y2, look)
	if e.weight.Cmp(one) != 0 {
		along := func(a, b, c, d float64) float64 { return (a + 6*b + 12*c + 8*d) / 27 } // two thirds of the curve
		fmt.Fprintf(labels, `<text x="%.1f" y="%.1f" font-size="10" stroke="#fff" stroke-width="3" paint-order="stroke">%s</text>`,
			along(x1, (x1+middle)/2, middle, x2), along(y1, y1, aim, y2)+3, brief(e.weight))
	}
}

func brief(number circuit.Int) string {
	const longest = 6
	digits := number.String()
	if len(digits) <= longest {
		return digits
	}
	mantissa, exponent := table.Scientific(digits)
	return fmt.Sprintf("%se%d", mantissa, exponent)
}
