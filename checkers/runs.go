package checkers

import (
	"iter"
	"sort"
)

// A Step is a move with the cells that it joins.
type Step struct {
	Move     Move
	From, To int
}

// Length returns the number of moves in the solution for n checkers of each colour.
func Length(n int) int64 { return int64(n) * int64(n+2) }

// StepsAfter returns what is left of the solution after done moves, 0 <= done <=
// [Length]. It follows the closed form: it takes constant memory, and log n steps
// to reach that place.
func StepsAfter(n int, done int64) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		r, made := locate(n, done)
		for at := r.holeAfter(made); r.number <= 2*n+1; r.number, made = r.number+1, 0 {
			for ; made < r.length(); made++ {
				move := r.move(made)
				if !yield(Step{move, at + move.offset(), at}) {
					return
				}
				at += move.offset()
			}
		}
	}
}

// BoardAfter returns the position after done moves of the solution, 0 <= done <= [Length].
func BoardAfter(n int, done int64) *Board {
	r, made := locate(n, done)
	board := NewBoard(n)
	for cell := range board.cells {
		// The hole sweeps over cells whose colours alternate. Those further out have
		// their first colour or their last.
		distance := max(cell-n, n-cell)
		isRed := distance%2 == 0
		if distance > min(r.number-1, 2*n+1-r.number) {
			isRed = cell < n == (r.number <= n)
		}
		if board.cells[cell] = blue; isRed {
			board.cells[cell] = red
		}
	}
	board.hole = r.holeAfter(made)
	board.cells[board.hole] = hole
	return board
}

// A run is the moves that one colour makes in a row. There are 2n+1, red ones odd.
type run struct {
	n, number int
}

// locate returns the run of the last move made, or the first run, and how many of its moves are made.
func locate(n int, done int64) (r run, made int) {
	number := 1 + sort.Search(2*n, func(k int) bool { return run{n, k + 1}.end() >= done })
	return run{n, number}, int(done - run{n, number - 1}.end())
}

func (r run) length() int { return min(r.number, r.n, 2*r.n+2-r.number) }

// end returns the number of the run's last move.
func (r run) end() int64 {
	triangle := func(k int) int64 { return int64(k) * int64(k+1) / 2 }
	if r.number <= r.n {
		return triangle(r.number)
	}
	return Length(r.n) - triangle(2*r.n+1-r.number)
}

// slide returns how many moves come before the run's slide: all, if it has none.
func (r run) slide() int {
	if r.number <= r.n+1 {
		return r.number - 1
	}
	return 0
}

// move returns the move that follows the first made.
func (r run) move(made int) Move {
	slide, jump := BlueSlide, BlueJump
	if r.number%2 == 1 {
		slide, jump = RedSlide, RedJump
	}
	if made == r.slide() {
		return slide
	}
	return jump
}

func (r run) holeAfter(made int) int {
	travelled := 2*made - min(r.number-1, 2*r.n+2-r.number)
	if made > r.slide() {
		travelled--
	}
	if r.number%2 == 1 {
		return r.n - travelled
	}
	return r.n + travelled
}
