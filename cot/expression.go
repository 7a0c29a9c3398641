package cot

import (
	"fmt"
	"strings"
)

// A reader takes the symbols of an expression in turn. Its first fault sticks.
type reader struct {
	w    []string
	next int
	err  error
}

// accept takes the next symbol if it is one of the characters of set.
func (r *reader) accept(set string) (string, bool) {
	if r.err != nil || r.next == len(r.w) || !strings.Contains(set, r.w[r.next]) {
		return "", false
	}
	r.next++
	return r.w[r.next-1], true
}

func (r *reader) expect(set, what string) string {
	symbol, ok := r.accept(set)
	if !ok {
		r.fail(what)
	}
	return symbol
}

func (r *reader) fail(expected string) {
	switch {
	case r.err != nil:
	case r.next == len(r.w):
		r.err = fmt.Errorf("expected %s after the last symbol", expected)
	default:
		r.err = fmt.Errorf("expected %s as symbol %d, found %q", expected, r.next+1, r.w[r.next])
	}
}

func (r *reader) digit() int { return strings.Index(digits, r.expect(digits, "a digit")) }

func (r *reader) more() bool { return r.err == nil && r.next < len(r.w) }

// arithmetic evaluates digits joined by + - * modulo 5, with * binding first.
func arithmetic(w []string) (Answer, error) {
	r := reader{w: w}
	total, term := 0, r.digit()
	for r.more() {
		operator := r.expect(operators, "an operator")
		if operator == "*" {
			term = apply(operator, term, r.digit())
		} else {
			total, term = reduce(total+term), apply(operator, 0, r.digit())
		}
	}
	return Answer{Number: reduce(total + term)}, r.err
}

// brackets evaluates E = d | -d | (d) | (-d) | (E op E) modulo 5.
func brackets(w []string) (Answer, error) {
	r := reader{w: w}
	value := r.expression()
	if r.more() {
		r.fail("the end")
	}
	return Answer{Number: value}, r.err
}

func (r *reader) expression() int {
	if _, minus := r.accept("-"); minus {
		return reduce(-r.digit())
	}
	if _, open := r.accept("("); !open {
		return r.digit()
	}
	left := r.expression()
	if r.w[r.next-1] != ")" {
		if _, closed := r.accept(")"); closed {
			return left
		}
	}
	operator := r.expect(operators, "an operator")
	right := r.expression()
	r.expect(")", "a closing bracket")
	return apply(operator, left, right)
}

func apply(operator string, x, y int) int {
	switch operator {
	case "+":
		return reduce(x + y)
	case "-":
		return reduce(x - y)
	}
	return reduce(x * y)
}
