package reply

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tczero/tczero/hanoi"
)

// Hanoi returns the last "moves = [" list of triples. Failing that it takes a reply
// that is nothing but a list, and then the rows of a table.
// A list among prose needs the label, since previews and peg states look the same.
func Hanoi(text string) List[hanoi.Move] {
	if list := lastList(text, labelled, triple, triple); list.Found() {
		return list
	}
	if s := (&scanner{text: unfenced(text)}); s.eat("[") {
		if list := readList(s, triple); list.Found() && strings.Trim(s.rest(), " \n.…,]") == "" {
			return list
		}
	}
	return rows(text)
}

func triple(s *scanner) ([]hanoi.Move, bool) {
	closing, ok := s.open()
	var move hanoi.Move
	for k, field := range []*int{&move.Disk, &move.Src, &move.Dst} {
		if !ok || k > 0 && !s.eat(",") {
			return nil, false
		}
		*field, ok = s.integer()
	}
	s.eat(",")
	return []hanoi.Move{move}, ok && s.eat(closing)
}

var finalPath = regexp.MustCompile(`FINAL_PATH[*\s]*[:=][*\s]*\[`)

// Path returns the vertices of the last "FINAL_PATH: [".
func Path(text string) List[int] { return lastList(text, finalPath, vertex, vertex) }

func vertex(s *scanner) ([]int, bool) {
	if text, ok := s.quoted(); ok {
		value, err := strconv.Atoi(text)
		return []int{value}, err == nil
	}
	value, ok := s.integer()
	return []int{value}, ok
}
