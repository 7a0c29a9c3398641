package river

import "slices"

// A Violation is the rule that a move breaks. Its value is a fixed name for
// programs, and its Error method words it for people.
type Violation string

// The violations, in the order in which [Banks.Play] looks for them.
const (
	EmptyBoat      Violation = "empty_boat"
	OverloadedBoat Violation = "overloaded_boat"
	UnknownPerson  Violation = "unknown_person"
	RepeatedPerson Violation = "repeated_person"
	WrongBank      Violation = "wrong_bank"
	UnsafeBoat     Violation = "unsafe_boat"
	UnsafeBank     Violation = "unsafe_bank"
)

var violationTexts = map[Violation]string{
	EmptyBoat:      "the boat cannot cross empty",
	OverloadedBoat: "the boat does not hold so many",
	UnknownPerson:  "it names someone who does not exist",
	RepeatedPerson: "it names someone twice",
	WrongBank:      "someone in it is on the other bank",
	UnsafeBoat:     "an actor is in the boat with another's agent and without their own",
	UnsafeBank:     "an actor is on a bank with another's agent and without their own",
}

func (v Violation) Error() string { return violationTexts[v] }

// Banks are a position of the puzzle. Someone who stays in the boat counts as on
// the bank where it lies.
type Banks struct {
	puzzle     Puzzle
	across     map[Person]bool // holds only those on the right bank
	boatAcross bool
}

// NewBanks returns the start, with everyone and the boat on the left.
func NewBanks(puzzle Puzzle) *Banks { return &Banks{puzzle: puzzle, across: map[Person]bool{}} }

// Play makes the move, or returns a [Violation] and changes nothing. Under
// [StayAboard], next, the move that follows, says who does not land; it is nil
// after the last move. It takes time linear in the number of pairs.
func (b *Banks) Play(move, next Move) error {
	if err := b.checkLoad(move); err != nil {
		return err
	}
	b.cross(move)
	staysAboard := func(p Person) bool {
		return b.puzzle.Rule == StayAboard && slices.Contains(move, p) && slices.Contains(next, p)
	}
	for _, right := range []bool{false, true} {
		if !b.safe(func(p Person) bool { return b.across[p] == right && !staysAboard(p) }) {
			b.cross(move)
			return UnsafeBank
		}
	}
	return nil
}

// PlayAll plays the moves up to the first that is illegal. It returns how many it
// made, and the next one's [Violation].
func (b *Banks) PlayAll(moves []Move) (made int, err error) {
	for k, move := range moves {
		var next Move
		if k+1 < len(moves) {
			next = moves[k+1]
		}
		if err := b.Play(move, next); err != nil {
			return k, err
		}
	}
	return len(moves), nil
}

func (b *Banks) checkLoad(move Move) error {
	aboard := make(map[Person]bool, len(move))
	for _, person := range move {
		aboard[person] = true
	}
	switch {
	case len(move) == 0:
		return EmptyBoat
	case len(move) > b.puzzle.Boat:
		return OverloadedBoat
	case slices.ContainsFunc(move, func(p Person) bool { return p.Pair < 1 || p.Pair > b.puzzle.Pairs }):
		return UnknownPerson
	case len(aboard) < len(move):
		return RepeatedPerson
	case slices.ContainsFunc(move, func(p Person) bool { return b.across[p] != b.boatAcross }):
		return WrongBank
	case !b.safe(func(p Person) bool { return aboard[p] }):
		return UnsafeBoat
	}
	return nil
}

// safe reports whether the group of those who are present is safe.
func (b *Banks) safe(present func(Person) bool) bool {
	anyAgent, loneActor := false, false
	for pair := 1; pair <= b.puzzle.Pairs; pair++ {
		if present(agent(pair)) {
			anyAgent = true
		} else if present(actor(pair)) {
			loneActor = true
		}
	}
	return !anyAgent || !loneActor
}

// cross takes the boat over, with no regard to the rules. Doing so twice changes nothing.
func (b *Banks) cross(move Move) {
	b.boatAcross = !b.boatAcross
	for _, person := range move {
		if b.boatAcross {
			b.across[person] = true
		} else {
			delete(b.across, person)
		}
	}
}

// Across reports whether the person is on the right bank.
func (b *Banks) Across(p Person) bool { return b.across[p] }

// BoatAcross reports whether the boat is at the right bank.
func (b *Banks) BoatAcross() bool { return b.boatAcross }

// Solved reports whether everyone is on the right bank.
func (b *Banks) Solved() bool { return len(b.across) == 2*b.puzzle.Pairs }
