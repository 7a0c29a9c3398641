package tc0

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
)

// A source is the text of a file, in UTF-8 with plain line ends.
type source struct {
	file string
	text string
}

var plainLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "")

func newSource(file string, src []byte) *source {
	text := string(src)
	switch {
	case bytes.HasPrefix(src, []byte{0xff, 0xfe}), len(src) > 1 && src[0] != 0 && src[1] == 0:
		text = decodeUTF16(src, encoding.LittleEndian)
	case bytes.HasPrefix(src, []byte{0xfe, 0xff}), len(src) > 1 && src[0] == 0 && src[1] != 0:
		text = decodeUTF16(src, encoding.BigEndian)
	}
	return &source{file, plainLineEnds.Replace(strings.ToValidUTF8(text, "\ufffd"))}
}

func decodeUTF16(src []byte, order encoding.Endianness) string {
	// Without a mark to expect it cannot fail: what is malformed becomes U+FFFD.
	text, _ := encoding.UTF16(order, encoding.IgnoreBOM).NewDecoder().Bytes(src)
	return string(text)
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' }

// printable puts a plain space for each character that a terminal would hide or obey.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
}

// locate returns the line and column of an offset, both from 1, and the text of the line.
func (s *source) locate(offset int) (line, column int, text string) {
	before := s.text[:offset]
	start := strings.LastIndexByte(before, '\n') + 1
	text, _, _ = strings.Cut(s.text[start:], "\n")
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[start:]) + 1, text
}

func (s *source) line(offset int) int {
	line, _, _ := s.locate(offset)
	return line
}

// quote returns a part of the text on one line, without comments.
func (s *source) quote(part span) string {
	var words []string
	for line := range strings.Lines(s.text[part.from:part.to]) {
		code, _, _ := strings.Cut(line, "#")
		words = append(words, strings.FieldsFunc(code, isSpace)...)
	}
	return strings.Join(words, " ")
}

// brief is like quote but cuts a long text short.
func (s *source) brief(part span) string { return shorten(s.quote(part)) }

func shorten(text string) string {
	const most = 60
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-3]) + "..."
	}
	return text
}

// leadingComment returns the first run of comment lines, if no statement is before it.
func (s *source) leadingComment() string {
	var lines []string
	for line := range strings.Lines(strings.TrimLeftFunc(s.text, isSpace)) {
		comment, ok := strings.CutPrefix(strings.TrimFunc(line, isSpace), "#")
		if !ok {
			break
		}
		lines = append(lines, strings.TrimPrefix(printable(comment), " "))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func (s *source) errorAt(offset int, format string, args ...any) *Error {
	e := &Error{File: s.file, Message: fmt.Sprintf(format, args...)}
	e.Line, e.Column, e.Text = s.locate(offset)
	return e
}

// fail abandons the work in hand; see [catch].
func (s *source) fail(offset int, format string, args ...any) {
	panic(s.errorAt(offset, format, args...))
}
