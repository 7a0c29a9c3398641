package reply

import (
	"regexp"
	"strings"

	"github.com/tczero/tczero/checkers"
)

// The paper writes the slides as S and s, and in one algorithm as M and m.
var checkerLetters = strings.NewReplacer("M", "S", "m", "s", " ", "", ",", "", "\n", "")

const checkerRun = `([SsJjMm](?:[ ,]*[SsJjMm])*)[ ,]*`

var (
	// A string of moves is followed by its closing quote, an ellipsis or the end of the line.
	labelledString = regexp.MustCompile(`(?m)(?:[mM]oves\**\s*=|["']moves["']\s*:)\s*["']?` + checkerRun + "(\\.\\.\\.|…|[\"'`]|[.*]*$)")
	stringOnItsOwn = regexp.MustCompile("(?m)^(?:[A-Za-z *]*:)?[ \t*`\"']*" + checkerRun + "(\\.\\.\\.|…|[ \t*`\"'.]*$)")
)

// Checkers returns a reply that is nothing but moves, or else its last list or string of them.
func Checkers(text string) List[checkers.Move] {
	if all := checkerLetters.Replace(unfenced(text)); all != "" && strings.Trim(all, "SsJj") == "" {
		return List[checkers.Move]{Items: []checkers.Move(all), Closed: true}
	}
	withLabel := later(lastList(text, labelled, anyCheckerMoves, anyCheckerMoves), lastString(text, labelledString))
	bare := later(lastList(text, bracket, knownCheckerMoves, anyCheckerMoves), lastString(text, stringOnItsOwn))
	return preferLabelled(withLabel, bare)
}

func later[T any](a, b List[T]) List[T] {
	if !a.Found() || b.At > a.At {
		return b
	}
	return a
}

func lastString(text string, pattern *regexp.Regexp) List[checkers.Move] {
	matches := pattern.FindAllStringSubmatchIndex(text, -1)
	if len(matches) == 0 {
		return List[checkers.Move]{}
	}
	m := matches[len(matches)-1]
	end := text[m[4]:m[5]]
	return List[checkers.Move]{[]checkers.Move(checkerLetters.Replace(text[m[2]:m[3]])), end != "..." && end != "…", m[0]}
}

func knownCheckerMoves(s *scanner) ([]checkers.Move, bool) {
	word, _ := s.word()
	word = checkerLetters.Replace(word)
	return []checkers.Move(word), word != "" && strings.Trim(word, "SsJj") == ""
}

// anyCheckerMoves also takes another letter in quotes, which is then an illegal move.
func anyCheckerMoves(s *scanner) ([]checkers.Move, bool) {
	start := *s
	if moves, ok := knownCheckerMoves(s); ok {
		return moves, true
	}
	letter, quoted := start.quoted()
	return []checkers.Move(letter), quoted && len(letter) == 1
}
