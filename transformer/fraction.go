package transformer

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"slices"
)

// A fraction is an exact, immutable rational number in lowest terms. It costs
// no allocation while both parts fit 32 bits. The zero value is 0.
type fraction struct {
	num     int32
	denLess int32    // the denominator less one
	big     *big.Rat // set only if the number does not fit
}

var (
	zero = fraction{}
	one  = fraction{num: 1}
)

func whole(n int) fraction { return ratio(int64(n), 1) }

// ratio returns num/den, for den > 0.
func ratio(num, den int64) fraction {
	if den != 1 {
		a, b := max(num, -num), den
		for b != 0 {
			a, b = b, a%b
		}
		num, den = num/a, den/a
	}
	if max(num, -num, den) > math.MaxInt32 {
		return fraction{big: big.NewRat(num, den)}
	}
	return fraction{num: int32(num), denLess: int32(den - 1)}
}

func fromRat(r *big.Rat) fraction {
	if r.Num().BitLen() < 32 && r.Denom().BitLen() < 32 {
		return fraction{num: int32(r.Num().Int64()), denLess: int32(r.Denom().Int64() - 1)}
	}
	return fraction{big: r}
}

func fromFloat(x float64) fraction { return fromRat(new(big.Rat).SetFloat64(x)) }

func (f fraction) den() int64 { return int64(f.denLess) + 1 }

// rat returns f as a big.Rat, which must not be changed.
func (f fraction) rat() *big.Rat {
	if f.big != nil {
		return f.big
	}
	return big.NewRat(int64(f.num), f.den())
}

func (f fraction) add(g fraction) fraction {
	switch {
	case f == zero:
		return g
	case g == zero:
		return f
	case f.big != nil || g.big != nil:
		return fromRat(new(big.Rat).Add(f.rat(), g.rat()))
	}
	return ratio(int64(f.num)*g.den()+int64(g.num)*f.den(), f.den()*g.den())
}

func (f fraction) mul(g fraction) fraction {
	switch {
	case f == zero || g == one:
		return f
	case g == zero || f == one:
		return g
	case f.big != nil || g.big != nil:
		return fromRat(new(big.Rat).Mul(f.rat(), g.rat()))
	}
	return ratio(int64(f.num)*int64(g.num), f.den()*g.den())
}

func (f fraction) neg() fraction {
	if f.big != nil {
		return fraction{big: new(big.Rat).Neg(f.big)}
	}
	return fraction{num: -f.num, denLess: f.denLess}
}

func (f fraction) sub(g fraction) fraction { return f.add(g.neg()) }

// inverse returns 1/f, for f other than 0.
func (f fraction) inverse() fraction {
	if f.big != nil {
		return fraction{big: new(big.Rat).Inv(f.big)}
	}
	return ratio(int64(f.sign())*f.den(), int64(max(f.num, -f.num)))
}

func (f fraction) sign() int {
	if f.big != nil {
		return f.big.Sign()
	}
	return cmp.Compare(f.num, 0)
}

func (f fraction) compare(g fraction) int {
	if f.big != nil || g.big != nil {
		return f.rat().Cmp(g.rat())
	}
	return cmp.Compare(int64(f.num)*g.den(), int64(g.num)*f.den())
}

func (f fraction) equal(g fraction) bool {
	return f == g || f.big != nil && g.big != nil && f.big.Cmp(g.big) == 0
}

// floats returns float64 values that enclose f.
func (f fraction) floats() (low, high float64) {
	nearest, exact := float64(f.num)/float64(f.den()), f.denLess == 0
	if f.big != nil {
		nearest, exact = f.big.Float64()
	}
	if exact {
		return nearest, nearest
	}
	return math.Nextafter(nearest, math.Inf(-1)), math.Nextafter(nearest, math.Inf(1))
}

// magnitude returns a float64 that is at least |f|.
func (f fraction) magnitude() float64 {
	low, high := f.floats()
	return max(-low, high)
}

// cost estimates the steps that one operation on f takes.
func (f fraction) cost() int {
	if f.big == nil {
		return 1
	}
	words := len(f.big.Num().Bits()) + len(f.big.Denom().Bits())
	return 50*words + words*words
}

// appendKey appends bytes that no other fraction's bytes begin with.
func (f fraction) appendKey(key []byte) []byte {
	if f.big != nil {
		return append(append(append(key, 0), f.big.String()...), 0)
	}
	return binary.AppendVarint(binary.AppendUvarint(key, uint64(f.den())), int64(f.num))
}

func (f fraction) String() string { return f.rat().RatString() }

// distinct sorts the fractions in place and drops repeats.
func distinct(values []fraction) []fraction {
	slices.SortFunc(values, fraction.compare)
	return slices.CompactFunc(values, fraction.equal)
}

func least(values []fraction) fraction    { return slices.MinFunc(values, fraction.compare) }
func greatest(values []fraction) fraction { return slices.MaxFunc(values, fraction.compare) }
