package template_test

import (
	"os"
	"path/filepath"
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

// BenchmarkCount decides the 635,376 choices of four bits among 64.
func BenchmarkCount(b *testing.B) {
	text, err := os.ReadFile("testdata/states.tc0")
	require.NoError(b, err)
	for b.Loop() {
		count, err := newSpace(b, string(text), 24).Count(b.Context(), 4)
		require.NoError(b, err)
		b.ReportMetric(float64(count.Sufficient), "sufficient")
	}
}
