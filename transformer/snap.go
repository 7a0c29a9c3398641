package transformer

import (
	"math"
	"math/big"
)

// snap returns the fraction with the least denominator that rounds to w in
// float32. A whole number stays as it is. This defines the hard model's weights.
func snap(w float32) *big.Rat {
	if w < 0 {
		r := snap(-w)
		return r.Neg(r)
	}
	if float64(w) == math.Trunc(float64(w)) {
		return new(big.Rat).SetFloat64(float64(w))
	}
	// The ends need no care: w lies between them and is simpler than both.
	halfwayTo := func(neighbour float32) *big.Rat {
		return new(big.Rat).SetFloat64((float64(w) + float64(neighbour)) / 2)
	}
	return simplest(halfwayTo(math.Nextafter32(w, 0)), halfwayTo(math.Nextafter32(w, math.MaxFloat32)))
}

// simplest returns the fraction with the least denominator in [low, high], for
// 0 < low < high. It follows their continued fractions until these part.
func simplest(low, high *big.Rat) *big.Rat {
	if low.IsInt() {
		return low
	}
	floor := new(big.Rat).SetInt(new(big.Int).Quo(low.Num(), low.Denom()))
	if next := new(big.Rat).Add(floor, big.NewRat(1, 1)); next.Cmp(high) <= 0 {
		return next
	}
	low.Inv(low.Sub(low, floor))
	high.Inv(high.Sub(high, floor))
	rest := simplest(high, low)
	return rest.Add(floor, rest.Inv(rest))
}
