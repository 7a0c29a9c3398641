package tc0_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/tc0"
)

func example(t testing.TB, name string) *tc0.Family {
	t.Helper()
	src, err := os.ReadFile("testdata/families/" + name + ".tc0")
	if err != nil {
		t.Fatal(err)
	}
	f, err := tc0.Parse(name+".tc0", src, tc0.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func BenchmarkBuild(b *testing.B) {
	for _, c := range []struct {
		family string
		n      int
	}{{"hanoi_move", 256}, {"hanoi_move", 4096}, {"iterated_addition", 64}, {"parity", 7}, {"parity_scan", 1_000_000}} {
		b.Run(fmt.Sprint(c.family, "/", c.n), func(b *testing.B) {
			f := example(b, c.family)
			var built *circuit.Circuit
			for b.Loop() {
				var err error
				if built, err = f.Build(b.Context(), map[string]int{"n": c.n}, circuit.Limits{}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(built.Measure().Gates), "gates")
			b.ReportMetric(float64(built.Measure().Depth), "layers")
		})
	}
}
