package river

import "iter"

// ScheduleLength returns the number of moves in the schedule for n pairs.
func ScheduleLength(n int) int { return 4*n - 3 }

// ScheduleAfter returns what is left, after done moves, of the paper's schedule for
// n pairs and a boat of two. The schedule is a shortest solution under [StayAboard].
// Under [Standard] its second move is illegal.
func ScheduleAfter(n, done int) iter.Seq[Move] { return rounds(done, ScheduleLength(n)) }

// PrintedSchedule returns the moves of the paper's Algorithm 3, whose last round
// goes on for three moves after everyone has crossed.
func PrintedSchedule(n int) iter.Seq[Move] { return rounds(0, 4*n) }

// rounds returns moves done+1 to last of the endless schedule.
func rounds(done, last int) iter.Seq[Move] {
	return func(yield func(Move) bool) {
		for made := done; made < last; made++ {
			var move Move
			switch k := made/4 + 1; made % 4 {
			case 0:
				move = Move{agent(k), actor(k)}
			case 1:
				move = Move{actor(k)}
			case 2:
				move = Move{actor(k), actor(k + 1)}
			default:
				move = Move{actor(k + 1)}
			}
			if !yield(move) {
				return
			}
		}
	}
}
