package hanoi_test

import (
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tczero/tczero/hanoi"
)

// forSizes calls f for both targets and 1 to most disks.
func forSizes(most int, f func(n, target int)) {
	for n := 1; n <= most; n++ {
		f(n, 1)
		f(n, 2)
	}
}

func TestSolveIsLegalAndShortest(t *testing.T) {
	forSizes(10, func(n, target int) {
		towers, count := hanoi.NewTowers(n), 0
		for move := range hanoi.Solve(n, target) {
			require.False(t, towers.Solved(target))
			require.NoError(t, towers.Play(move))
			count++
		}
		assert.True(t, towers.Solved(target))
		assert.Equal(t, 1<<n-1, count)
	})
}

func TestJumpingAheadEqualsPlaying(t *testing.T) {
	forSizes(7, func(n, target int) {
		moves, towers := slices.Collect(hanoi.Solve(n, target)), hanoi.NewTowers(n)
		for done := range len(moves) + 1 {
			place := big.NewInt(int64(done))
			require.True(t, slices.Equal(moves[done:], slices.Collect(hanoi.SolveAfter(n, target, place))))
			require.Equal(t, towers.Pegs(), hanoi.TowersAfter(n, target, place).Pegs())
			if done < len(moves) {
				require.NoError(t, towers.Play(moves[done]))
			}
		}
	})
}

func TestPlayNamesTheFirstBrokenRule(t *testing.T) {
	towers := hanoi.NewTowers(3)
	require.NoError(t, towers.Play(hanoi.Move{Disk: 1, Src: 0, Dst: 2}))
	for move, want := range map[hanoi.Move]hanoi.Violation{
		{2, 0, 3}:  hanoi.BadPeg,
		{2, -1, 1}: hanoi.BadPeg,
		{9, 1, 1}:  hanoi.BadPeg,
		{9, 1, 0}:  hanoi.EmptySource,
		{3, 0, 2}:  hanoi.NotTopDisk,
		{0, 0, 1}:  hanoi.NotTopDisk,
		{2, 0, 2}:  hanoi.LargerOnSmaller,
	} {
		assert.Equal(t, want, towers.Play(move), move)
		assert.NotEmpty(t, want.Error())
		assert.Equal(t, []int{2, 0, 0}, towers.Pegs())
	}
}
