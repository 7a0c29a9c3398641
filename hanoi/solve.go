package hanoi

import (
	"iter"
	"math/big"
)

// Solve returns the shortest solution for n disks, by the textbook recursion.
// It takes memory linear in n, however many moves are read.
func Solve(n, target int) iter.Seq[Move] {
	return func(yield func(Move) bool) { solve(n, 0, target, yield) }
}

// solve moves n disks from src to dst, and reports whether more moves are wanted.
func solve(n, src, dst int, yield func(Move) bool) bool {
	if n < 1 {
		return true
	}
	spare := third(src, dst)
	return solve(n-1, src, spare, yield) &&
		yield(Move{n, src, dst}) &&
		solve(n-1, spare, dst, yield)
}

// SolveAfter returns what is left of [Solve] after done moves, 0 <= done < 2^n.
// It reaches that place in n steps.
func SolveAfter(n, target int, done *big.Int) iter.Seq[Move] {
	return func(yield func(Move) bool) {
		// The calls that have yet to move their own disk return from the innermost out.
		for k, call := range callStack(n, target, done) {
			if done.Bit(k) == 0 && (!yield(call) || !solve(k, third(call.Src, call.Dst), call.Dst, yield)) {
				return
			}
		}
	}
}

// TowersAfter returns the position after done moves of [Solve], 0 <= done < 2^n.
func TowersAfter(n, target int, done *big.Int) *Towers {
	pegs := make([]int, n)
	for k, call := range callStack(n, target, done) {
		if pegs[k] = call.Src; done.Bit(k) == 1 {
			pegs[k] = call.Dst
		}
	}
	return towersOf(pegs)
}

// callStack returns the own move of each call of solve that is open after done
// moves, innermost first. Call k has made that move when bit k of done is set.
func callStack(n, target int, done *big.Int) []Move {
	stack := make([]Move, n)
	src, dst := 0, target
	for k := n - 1; k >= 0; k-- {
		stack[k] = Move{k + 1, src, dst}
		if done.Bit(k) == 0 {
			dst = third(src, dst)
		} else {
			src = third(src, dst)
		}
	}
	return stack
}
