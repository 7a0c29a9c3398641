// Package reply finds the answer in what a language model wrote. It knows spellings,
// and nothing of what is right. It runs nothing, and its time and memory are linear
// in the length of the reply.
package reply

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

var plain = strings.NewReplacer(
	"\r\n", "\n", "\r", "\n", "\uFEFF", "", "\u200B", "", "\u00A0", " ", "\u202F", " ",
	"‘", "'", "’", "'", "“", `"`, "”", `"`, `\_`, "_", `\{`, "{", `\}`, "}",
)

// Visible returns a reply without its thinking, and with plain quotes and spaces.
// The other functions take its result.
func Visible(text string) string {
	const open, closing = "<think>", "</think>"
	if end := strings.LastIndex(text, closing); end >= 0 {
		text = text[end+len(closing):]
	}
	if strings.Contains(text, open) {
		return ""
	}
	return plain.Replace(text)
}

var fenceLine = regexp.MustCompile("(?m)^[ \t]*```\\w*[ \t]*$")

// unfenced strips the code fences and the space around a text.
func unfenced(text string) string {
	return strings.Trim(fenceLine.ReplaceAllString(text, ""), " \t\n`")
}

// A scanner is a place in a text.
type scanner struct {
	text string
	at   int
}

func (s *scanner) rest() string { return s.text[s.at:] }

// span takes the longest run of characters that fit.
func (s *scanner) span(fits func(rune) bool) string {
	rest := s.rest()
	length := len(rest) - len(strings.TrimLeftFunc(rest, fits))
	s.at += length
	return rest[:length]
}

// eat takes a token, and any space before it.
func (s *scanner) eat(token string) bool {
	s.span(unicode.IsSpace)
	found := strings.HasPrefix(s.rest(), token)
	if found {
		s.at += len(token)
	}
	return found
}

// skipFiller passes over what may stand between the items of a list.
func (s *scanner) skipFiller() {
	for {
		switch {
		case s.eat(","):
		case s.eat("#"):
			comment, _, _ := strings.Cut(s.rest(), "\n")
			s.at += len(comment)
		case strings.HasPrefix(s.rest(), "/*"):
			comment, _, closed := strings.Cut(s.rest()[2:], "*/")
			if !closed {
				return
			}
			s.at += len(comment) + len("/**/")
		default:
			return
		}
	}
}

// integer reads a whole number. One that is too long becomes the nearest that fits.
func (s *scanner) integer() (int, bool) {
	sign := ""
	if s.eat("-") {
		sign = "-"
	}
	digits := s.span(func(r rune) bool { return '0' <= r && r <= '9' })
	value, _ := strconv.Atoi(sign + digits)
	return value, digits != ""
}

// quoted reads a string on one line, in either kind of quotes.
func (s *scanner) quoted() (string, bool) {
	for _, quote := range `'"` {
		if start := s.at; s.eat(string(quote)) {
			text := s.span(func(r rune) bool { return r != quote && r != '\n' })
			if strings.HasPrefix(s.rest(), string(quote)) {
				s.at++
				return text, true
			}
			s.at = start
		}
	}
	return "", false
}

// word reads a string in quotes, or else a name or a number.
func (s *scanner) word() (text string, quoted bool) {
	if text, ok := s.quoted(); ok {
		return text, true
	}
	return s.span(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }), false
}

// open takes the bracket that opens a list or a tuple, and returns the one that closes it.
func (s *scanner) open() (closing string, found bool) {
	if s.eat("[") {
		return "]", true
	}
	return ")", s.eat("(")
}
