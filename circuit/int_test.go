package circuit

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestIntAgreesWithBigAroundEveryBoundary(t *testing.T) {
	var values []*big.Int
	for _, power := range []uint{0, 2, 31, 32, 62, 63, 64, 200} {
		for offset := int64(-1); offset <= 1; offset++ {
			x := new(big.Int).Lsh(big.NewInt(1), power)
			x.Add(x, big.NewInt(offset))
			values = append(values, x, new(big.Int).Neg(x))
		}
	}
	same := func(want *big.Int, got Int) {
		t.Helper()
		require.Equal(t, want.String(), got.String())
		require.Zero(t, got.Cmp(BigInt(want)), "one value, one representation")
	}
	for _, x := range values {
		a, ok := ParseInt(x.String())
		require.True(t, ok)
		same(new(big.Int).Abs(x), a.Abs())
		require.Equal(t, x.BitLen(), a.BitLen())
		for _, k := range []int{0, 1, 62, 63, 64, 300} {
			require.Equal(t, x.Bit(k) == 1, a.Bit(k))
		}
		for _, y := range values {
			b := BigInt(y)
			same(new(big.Int).Add(x, y), a.Add(b))
			same(new(big.Int).Sub(x, y), a.Sub(b))
			same(new(big.Int).Mul(x, y), a.Mul(b))
			require.Equal(t, x.Cmp(y), a.Cmp(b))
			if y.Sign() != 0 {
				exact := new(big.Rat).SetFrac(x, y) // its denominator is positive, so Div rounds down
				same(new(big.Int).Div(exact.Num(), exact.Denom()), a.Div(b))
				same(new(big.Int).Mod(x, y), a.Mod(b))
			}
		}
	}
}
