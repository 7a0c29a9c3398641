package solution

import (
	"fmt"
	"iter"
	"math/big"
	"strings"

	"github.com/tczero/tczero/checkers"
)

const maxCheckers = 1_000_000_000

// Checkers returns the solution for n checkers of each colour.
func Checkers(n int) (*Solution, error) {
	if err := checkSize(n, maxCheckers); err != nil {
		return nil, err
	}
	return &Solution{
		length: big.NewInt(checkers.Length(n)),
		moves: func(done *big.Int, style style) iter.Seq[[]byte] {
			return func(yield func([]byte) bool) {
				var fields []byte
				for step := range checkers.StepsAfter(n, done.Int64()) {
					fields = style.word(fields[:0], "move", step.Move.String())
					if fields = style.number(style.number(fields, "from", step.From), "to", step.To); !yield(fields) {
						return
					}
				}
			}
		},
		pictures: func(done *big.Int) iter.Seq[picture] {
			board := checkers.BoardAfter(n, done.Int64())
			play := func(step checkers.Step) error { return board.Play(step.Move) }
			return played(checkers.StepsAfter(n, done.Int64()), play, func(caption []byte) string {
				return fmt.Sprintf("%s    %s\n", strings.Join(strings.Split(board.String(), ""), " "), caption)
			})
		},
		pictureBytes: 4 * int64(n),
	}, nil
}
