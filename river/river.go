// Package river is the river crossing of actors and agents: its two sets of rules,
// the paper's schedule, a breadth-first solver, and the circuit families about them.
//
// Actors a_1 to a_n and their agents A_1 to A_n start on the left bank and must all
// reach the right. A group is safe if it has no agent, or if every actor in it has
// their own agent in it.
package river

import (
	"embed"
	"fmt"
	"strconv"
	"strings"
)

// Sources holds the families: river.move is the file move.tc0, and so on.
//
//go:embed *.tc0
var Sources embed.FS

// A Rule says who lands between two moves.
type Rule int

const (
	// Standard lands everyone after every move.
	Standard Rule = iota
	// StayAboard leaves in the boat whoever also rides in the next move. An agent who
	// stays there protects nobody on the bank, so it forbids some moves that Standard allows.
	StayAboard
)

func (r Rule) String() string { return [...]string{"standard", "stay-aboard"}[r] }

// ParseRule returns the rule with the given name.
func ParseRule(name string) (Rule, error) {
	for _, rule := range []Rule{Standard, StayAboard} {
		if name == rule.String() {
			return rule, nil
		}
	}
	return 0, fmt.Errorf("there is no rule %q; the rules are %s and %s", name, Standard, StayAboard)
}

// A Puzzle is one instance.
type Puzzle struct {
	Pairs int // actors, and as many agents
	Boat  int // the most people in one move
	Rule  Rule
}

// A Person is the actor or the agent of a pair, counted from 1.
type Person struct {
	Pair  int
	Agent bool
}

func actor(pair int) Person { return Person{Pair: pair} }
func agent(pair int) Person { return Person{Pair: pair, Agent: true} }

// String returns a_1 for the first actor and A_1 for the first agent.
func (p Person) String() string {
	if p.Agent {
		return "A_" + strconv.Itoa(p.Pair)
	}
	return "a_" + strconv.Itoa(p.Pair)
}

// A Move is the people in the boat. Odd moves go right and even ones left.
type Move []Person

func (m Move) String() string {
	names := make([]string, len(m))
	for k, person := range m {
		names[k] = person.String()
	}
	return strings.Join(names, " ")
}
