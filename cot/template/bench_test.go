package template_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkSmallest searches 64 bits at n = 24, building included.
func BenchmarkSmallest(b *testing.B) {
	files, err := filepath.Glob("testdata/*.tc0")
	require.NoError(b, err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(b, err)
		b.Run(strings.TrimSuffix(filepath.Base(file), ".tc0"), func(b *testing.B) {
			for b.Loop() {
				keep, err := newSpace(b, string(text), 24).Smallest(b.Context())
				require.NoError(b, err)
				b.ReportMetric(float64(len(keep)), "bits")
			}
		})
	}
}

// BenchmarkCount decides the 635,376 choices that keep, or leave out, four bits among 64.
func BenchmarkCount(b *testing.B) {
	for _, c := range []struct {
		name string
		size int
	}{{"states", 4}, {"states", 60}, {"overlaps", 60}} {
		text, err := os.ReadFile("testdata/" + c.name + ".tc0")
		require.NoError(b, err)
		b.Run(c.name+"/"+strconv.Itoa(c.size), func(b *testing.B) {
			for b.Loop() {
				count, err := newSpace(b, string(text), 24).Count(b.Context(), c.size)
				require.NoError(b, err)
				b.ReportMetric(float64(count.Sufficient), "sufficient")
			}
		})
	}
}
