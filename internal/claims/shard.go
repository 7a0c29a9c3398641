package claims

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Shard is share K of N of the work, with K from 1.
type Shard struct{ K, N int }

// ParseShard reads K/N.
func ParseShard(text string) (Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	k, kErr := strconv.Atoi(before)
	n, nErr := strconv.Atoi(after)
	if kErr != nil || nErr != nil || k < 1 || k > n {
		return Shard{}, fmt.Errorf("expected K/N with K from 1 to N, such as 1/4, found %q", text)
	}
	return Shard{k, n}, nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.K, s.N) }

// Shard returns the claims with only the tasks of one shard, and without the claims
// that it leaves none. The split depends on the files alone, so machines agree on it.
//
// The tasks are dealt from the dearest down, each to the shard with the least so far.
func (f *File) Shard(shard Shard) *File {
	tasks := f.tasks()
	slices.SortStableFunc(tasks, func(a, b *task) int { return cmp.Compare(b.cost, a.cost) })
	loads := make([]float64, min(shard.N, len(tasks)))
	ours := map[*task]bool{}
	for _, t := range tasks {
		least := slices.Index(loads, slices.Min(loads))
		loads[least] += t.cost
		ours[t] = least+1 == shard.K
	}
	share := &File{Path: f.Path}
	for _, claim := range f.Claims {
		part := *claim
		part.tasks = slices.DeleteFunc(slices.Clone(claim.tasks), func(t *task) bool { return !ours[t] })
		if len(part.tasks) > 0 {
			share.Claims = append(share.Claims, &part)
		}
	}
	return share
}
