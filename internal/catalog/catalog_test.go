package catalog

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func files(texts map[string]string) Catalog {
	memory := fstest.MapFS{}
	for name, text := range texts {
		memory[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return Catalog{FS: memory}
}

func TestEveryBuiltinBuilds(t *testing.T) {
	for _, name := range Builtins() {
		spec, err := Catalog{}.Open(t.Context(), name)
		require.NoError(t, err, name)
		assert.NotEmpty(t, spec.Summary, name)
		instance, err := spec.Sample().Build(t.Context())
		require.NoError(t, err, name)
		assert.NotEmpty(t, instance.Circuit.Outputs(), name)
	}
}

func TestSplit(t *testing.T) {
	c := files(map[string]string{"a:n=1.tc0": "", "d:e/f.tc0": ""})
	for text, want := range map[string][2]string{
		"hanoi.move":           {"hanoi.move", ""},
		"hanoi.move:n=3":       {"hanoi.move", "n=3"},
		"hanoi.move:n=3:k=1":   {"hanoi.move", "n=3:k=1"},
		"a:n=1.tc0":            {"a:n=1.tc0", ""},
		"a:n=1.tc0:n=2":        {"a:n=1.tc0", "n=2"},
		"d:e/f.tc0:n":          {"d:e/f.tc0", "n"},
		`C:\absent.tc0`:        {`C:\absent.tc0`, ""},
		`C:\absent.tc0:n=1,k=`: {`C:\absent.tc0`, "n=1,k="},
	} {
		name, options := c.split(text)
		assert.Equal(t, want, [2]string{name, options}, text)
	}
}

func TestUsedFilesAreRelativeAndPartOfTheDigest(t *testing.T) {
	open := func(inner string) *Spec {
		spec, err := files(map[string]string{
			"dir/outer.tc0":     "input x\nuse u = \"lib/inner.tc0\"()\nfeed u.x = x\noutput y = u.y\n",
			"dir/lib/inner.tc0": inner,
		}).Open(t.Context(), "dir/outer.tc0")
		require.NoError(t, err)
		return spec
	}
	assert.Equal(t, open("input x\noutput y = x\n").Digest(), open("input x\noutput y = x\n").Digest())
	assert.NotEqual(t, open("input x\noutput y = x\n").Digest(), open("input x\noutput y = not x\n").Digest())
}

func TestBindGivesNOnlyWhereItIsOpen(t *testing.T) {
	specs, err := Catalog{}.OpenAll(t.Context(), []string{"hanoi.move:n=2", "hanoi.move"})
	require.NoError(t, err)
	bound, err := Bind(specs, []int{5, 6})
	require.NoError(t, err)
	assert.Equal(t, []int{2, 5, 2, 6}, []int{*bound[0][0].N(), *bound[0][1].N(), *bound[1][0].N(), *bound[1][1].N()})
	assert.Equal(t, 6, *SharedN(bound[1]...))
	assert.Nil(t, specs[1].N())
}

func FuzzOpen(f *testing.F) {
	for _, seed := range []string{"hanoi.move:n=3,target=1", "a.tc0:", ":=,", "hanoi.trace:n=-1"} {
		f.Add(seed)
	}
	c := files(map[string]string{"a.tc0": "param n in 1..\ninput x\noutput y = x\n"})
	f.Fuzz(func(t *testing.T, text string) {
		spec, err := c.Open(t.Context(), text)
		if err != nil {
			return
		}
		args, err := spec.Sample().Args()
		require.NoError(t, err)
		for _, param := range spec.Params {
			require.NoError(t, param.check(args[param.Name]))
		}
	})
}
