package circuit

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// An Int is an exact, immutable integer that costs no allocation while it fits
// a machine word. The zero value is 0. Compare with [Int.Cmp], not with ==.
type Int struct {
	small int64    // never math.MinInt64, so negation cannot overflow
	large *big.Int // nil whenever small can hold the value
}

// NewInt returns x as an Int.
func NewInt[T ~int | ~int64](x T) Int {
	if int64(x) == math.MinInt64 {
		return Int{large: big.NewInt(int64(x))}
	}
	return Int{small: int64(x)}
}

// BigInt returns x as an Int. The caller must not change x afterwards.
func BigInt(x *big.Int) Int {
	if x.IsInt64() {
		return NewInt(x.Int64())
	}
	return Int{large: x}
}

// ParseInt reads a decimal integer with an optional sign.
func ParseInt(text string) (Int, bool) {
	if x, err := strconv.ParseInt(text, 10, 64); err == nil {
		return NewInt(x), true
	}
	x, ok := new(big.Int).SetString(text, 10)
	if !ok {
		return Int{}, false
	}
	return BigInt(x), true
}

// PowerOfTwo returns 2 to the power k, for k >= 0.
func PowerOfTwo(k int) Int {
	if k < 63 {
		return Int{small: 1 << k}
	}
	return Int{large: new(big.Int).Lsh(big.NewInt(1), uint(k))}
}

// Int64 returns x, or false if its magnitude needs more than 63 bits.
func (x Int) Int64() (int64, bool) { return x.small, x.large == nil }

// Big returns x as a big.Int, which the caller must not change.
func (x Int) Big() *big.Int {
	if x.large != nil {
		return x.large
	}
	return big.NewInt(x.small)
}

// Add returns x + y.
func (x Int) Add(y Int) Int {
	if x.large == nil && y.large == nil {
		if sum := x.small + y.small; (sum > x.small) == (y.small > 0) {
			return NewInt(sum)
		}
	}
	return BigInt(new(big.Int).Add(x.Big(), y.Big()))
}

// Sub returns x - y.
func (x Int) Sub(y Int) Int { return x.Add(y.Neg()) }

// Neg returns -x.
func (x Int) Neg() Int {
	if x.large == nil {
		return Int{small: -x.small}
	}
	return Int{large: new(big.Int).Neg(x.large)}
}

// Abs returns the magnitude of x.
func (x Int) Abs() Int {
	if x.Sign() < 0 {
		return x.Neg()
	}
	return x
}

// Mul returns x * y.
func (x Int) Mul(y Int) Int {
	if x.large == nil && y.large == nil {
		high, low := bits.Mul64(magnitude(x.small), magnitude(y.small))
		if high == 0 && low <= math.MaxInt64 {
			return Int{small: x.small * y.small}
		}
	}
	return BigInt(new(big.Int).Mul(x.Big(), y.Big()))
}

// Div returns x / y rounded down. It panics if y is 0.
func (x Int) Div(y Int) Int {
	if x.large == nil && y.large == nil {
		quotient := x.small / y.small
		if x.small%y.small != 0 && (x.small < 0) != (y.small < 0) {
			quotient--
		}
		return Int{small: quotient}
	}
	if y.Sign() < 0 {
		x, y = x.Neg(), y.Neg()
	}
	return BigInt(new(big.Int).Div(x.Big(), y.Big()))
}

// Mod returns the remainder of x modulo y, which is never negative. It panics if y is 0.
func (x Int) Mod(y Int) Int {
	if x.large == nil && y.large == nil {
		rest := x.small % y.small
		if rest < 0 {
			rest += int64(magnitude(y.small))
		}
		return Int{small: rest}
	}
	return BigInt(new(big.Int).Mod(x.Big(), y.Big()))
}

// Cmp returns -1, 0 or 1 as x is less than, equal to or greater than y.
func (x Int) Cmp(y Int) int {
	switch {
	case x.large == nil && y.large == nil:
		return cmp.Compare(x.small, y.small)
	case x.large == nil:
		return -y.large.Sign()
	case y.large == nil:
		return x.large.Sign()
	}
	return x.large.Cmp(y.large)
}

// Sign returns -1, 0 or 1 as x is negative, zero or positive.
func (x Int) Sign() int {
	if x.large != nil {
		return x.large.Sign()
	}
	return cmp.Compare(x.small, 0)
}

// BitLen returns the length of the magnitude of x in binary; it is 0 for 0.
func (x Int) BitLen() int {
	if x.large != nil {
		return x.large.BitLen()
	}
	return bits.Len64(magnitude(x.small))
}

// Bit returns bit k of x in two's complement.
func (x Int) Bit(k int) bool {
	if x.large != nil {
		return x.large.Bit(k) == 1
	}
	return x.small>>min(k, 63)&1 == 1
}

// String returns x in decimal.
func (x Int) String() string {
	if x.large != nil {
		return x.large.String()
	}
	return strconv.FormatInt(x.small, 10)
}

// words returns the memory that x takes, in machine words.
func (x Int) words() int {
	if x.large != nil {
		return len(x.large.Bits())
	}
	return 1
}

func (x Int) hash() uint64 {
	if x.large == nil {
		return uint64(x.small)
	}
	h := uint64(x.large.Sign())
	for _, word := range x.large.Bits() {
		h = mix(h, uint64(word))
	}
	return h
}

func magnitude(x int64) uint64 { return uint64(max(x, -x)) }

func mix(h, x uint64) uint64 {
	h = (h ^ x) * 0x9e3779b97f4a7c15
	return h ^ h>>29 + 0x632be59bd9b4e019
}
